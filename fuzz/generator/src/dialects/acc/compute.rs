//! Compute constructs, and how each variable comes into one.

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::acc;
use mlir_hunt_ops::acc::{
    ClauseDefaultValue, Clauses, CombinedConstructsType, DataClause, DeviceType, Group,
};

use super::directives::{Clause, Condition, Directive, results_of};
use super::places::{Place, Role};
use super::recipes::{Recipe, has_recipes};
use super::variables::{Name, Rows, Side};
use super::{
    ACC_BRANCHING_BODIES, ACC_CONDITIONS, ACC_DEVICE_TYPES, ACC_GANG_GRIDS, ACC_HOST_NAMES,
    ACC_IMPLICIT_DATA, ACC_PLAIN_BODIES, ACC_PRIVATES, ACC_REDUCTIONS, DEVICE_DISCARDS,
    DEVICE_PRIVATE_WRITES, DEVICE_ZEROS, EXPLICIT_REDUCTIONS, Team,
};
use crate::Generator;
use crate::builder::is_float;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Clause(DataClause),
    /// By the implicit rules: onto the device, or as a firstprivate scalar.
    Mapped,
    ByValue,
    Privatised(Recipe),
}

struct Use {
    name: Name,
    rows: Rows,
    passing: Passing,
    role: Role,
}

struct Construct {
    op: &'static str,
    directive: Directive,
    is_offloaded: bool,
    is_combined: bool,
    default: Option<ClauseDefaultValue>,
    /// Empty leaves their number open.
    gangs: Vec<i64>,
}

impl Construct {
    fn team(&self) -> Team {
        let dimensions = match self.gangs[..] {
            _ if self.op != acc::Parallel::NAME => 0,
            [1] => 0,
            _ => self.gangs.len().max(1),
        };
        let is_in_kernels = self.op == acc::Kernels::NAME;
        Team {
            redundant_dimensions: dimensions,
            is_offloaded: self.is_offloaded,
            is_in_kernels,
            ..Team::default()
        }
    }

    fn combined(&self) -> Option<CombinedConstructsType> {
        self.is_combined.then_some(match self.op {
            acc::Kernels::NAME => CombinedConstructsType::KernelsLoop,
            acc::Serial::NAME => CombinedConstructsType::SerialLoop,
            _ => CombinedConstructsType::ParallelLoop,
        })
    }

    fn choose_use(&self, g: &mut Generator, name: Name, is_written: bool) -> Use {
        let variable = g.variable(&name);
        let (all, present, is_scalar) =
            (variable.all_rows(), variable.present.clone(), variable.sizes.is_empty());
        let (is_integer, is_flat) = (!is_float(&variable.element), variable.sizes.len() == 1);
        let role = if is_written { Role::Mutable } else { Role::Input };
        let may_privatise = self.op != acc::Kernels::NAME && has_recipes(&g.type_of(name.value));
        // A copy that is written shows whether it is private, which only a device promises.
        let copy_role = |g: &mut Generator| {
            if self.is_offloaded && g.tries(DEVICE_PRIVATE_WRITES, 2) { Role::Mutable } else { Role::Input }
        };
        let is_whole = present.is_empty() || present == all;
        if may_privatise
            && is_written
            && is_integer
            && is_whole
            && self.gangs.len() < 2
            && g.tries(ACC_REDUCTIONS, 4)
        {
            let operator = g.some_operator();
            return Use {
                name,
                rows: all,
                passing: Passing::Privatised(Recipe::Reduction(operator)),
                role: Role::Accumulator(operator),
            };
        } else if may_privatise && !is_written && g.tries(ACC_PRIVATES, 2) {
            let (role, rows) = (copy_role(g), if is_flat { g.some_rows(&name) } else { all });
            let recipe =
                if role == Role::Mutable && g.one_in(3) { Recipe::Private } else { Recipe::Firstprivate };
            return Use { name, rows, passing: Passing::Privatised(recipe), role };
        }
        let default = self.default.or(g.scope.of.acc.default);
        let is_mapped = if is_scalar {
            self.op == acc::Kernels::NAME
        } else {
            is_whole && (default.is_none() || present == all)
        };
        let implicit = match name.visible.clone() {
            Some(rows) => (!rows.is_empty()).then_some((rows, Passing::Mapped, role)),
            None if default == Some(ClauseDefaultValue::None) => None,
            None if is_mapped => Some((all, Passing::Mapped, role)),
            None if is_scalar && !is_written => Some((all, Passing::ByValue, copy_role(g))),
            None if is_scalar && is_integer && self.is_combined => {
                Some((all, Passing::Mapped, Role::Reduced))
            }
            None => None,
        };
        if let Some((rows, passing, role)) = implicit.filter(|_| g.has(ACC_IMPLICIT_DATA) && !g.one_in(4)) {
            g.used.insert(ACC_IMPLICIT_DATA);
            return Use { name, rows, passing, role };
        }
        let kind = match (present.is_empty(), is_written) {
            (false, _) => g.region_clause(&name),
            (_, false) => g.pick(&[DataClause::Copyin, DataClause::CopyinReadonly, DataClause::Copy]),
            _ if g.tries(DEVICE_DISCARDS, 6) => DataClause::Copyin,
            _ if g.tries(DEVICE_ZEROS, 3) => DataClause::CopyoutZero,
            _ if self.team().redundant_dimensions == 0 && g.one_in(3) => DataClause::Copyout,
            _ => DataClause::Copy,
        };
        Use { rows: g.some_rows(&name), name, passing: Passing::Clause(kind), role }
    }

    /// The op, with `num_gangs`, `num_workers`, `vector_length` and the rest that need no data op.
    fn op(&self, g: &mut Generator, data: &[Value]) -> Op {
        let op =
            mlir_hunt_ops::acc::Compute::build(self.op).combined(self.is_combined).default_attr(self.default);
        let mut op = self.directive.op(op, data);
        if !self.gangs.is_empty() {
            let (counts, device): (Vec<Value>, _) =
                (self.gangs.iter().map(|&count| g.clause_number(count)).collect(), g.own_device_type());
            op = op.with_for(device, Group::NumGangs, &counts);
        }
        for (group, sizes) in [(Group::NumWorkers, [1, 2, 4]), (Group::VectorLength, [1, 32, 3])] {
            if self.op != acc::Serial::NAME && g.one_in(4) {
                let (size, device) = (
                    g.pick(&sizes),
                    if g.tries(ACC_DEVICE_TYPES, 2) { DeviceType::Radeon } else { DeviceType::None },
                );
                op = op.with_for(device, group, &[g.clause_number(size)]);
            }
        }
        op
    }
}

impl Use {
    /// Whether the construct works on the device's copy of the variable itself.
    fn is_mapped(&self) -> bool {
        matches!(
            self.passing,
            Passing::Clause(_) | Passing::Mapped | Passing::Privatised(Recipe::Reduction(_))
        )
    }
}

pub fn construct(g: &mut Generator) -> Option<()> {
    g.may_use_device()?;
    let names = g.some_variables(3);
    let op = g.pick(&[acc::Parallel::NAME, acc::Parallel::NAME, acc::Serial::NAME, acc::Kernels::NAME]);
    let gangs = match op {
        acc::Parallel::NAME if g.tries(ACC_GANG_GRIDS, 3) => vec![2, g.pick(&[2, 3])],
        acc::Parallel::NAME | acc::Kernels::NAME if g.one_in(2) => vec![g.pick(&[1, 1, 2, 5])],
        _ => Vec::new(),
    };
    let mut directive = g.conditional_directive(Condition::Any);
    let on_self = g.tries(ACC_CONDITIONS, 10).then(|| g.one_in(2));
    let is_offloaded = directive.is_enabled && on_self != Some(true);
    let default = g.default_clause(4);
    directive.is_enabled = is_offloaded;
    let mut construct = Construct { op, directive, is_offloaded, is_combined: g.one_in(3), default, gangs };
    let uses: Vec<Use> = (names.into_iter().enumerate())
        .map(|(position, name)| {
            let is_written = position == 0 || g.one_in(3);
            construct.choose_use(g, name, is_written)
        })
        .collect();

    let mut mapped = Vec::new();
    for Use { name, rows, .. } in uses.iter().filter(|it| !is_offloaded || !it.is_mapped()) {
        g.make_valid(name, rows, Side::Host);
    }
    for Use { name, rows, .. } in uses.iter().filter(|it| is_offloaded && it.is_mapped()) {
        if !g.variable(name).present.is_empty() {
            g.make_valid(name, rows, Side::Device);
        }
        mapped.push(name.clone());
    }
    g.schedule(&mut construct.directive, &mapped, true);
    let (op, clauses) = emit_clauses_and_body(g, &construct, &uses, |g, op| match on_self {
        Some(true) if g.one_in(2) => op.with(Group::OnSelf, &[]),
        Some(on_self) => op.with(Group::OnSelf, &[g.known(on_self.into(), &Type::I1)]),
        None => op,
    });
    g.emit(op, &[]);
    g.close(&clauses, &construct.directive);
    for Use { name, rows, .. } in uses.iter().filter(|it| it.is_mapped() && it.role != Role::Input) {
        let is_on_device = is_offloaded && !g.variable(name).present.is_empty();
        g.variable(name).set_newer(rows, Some(if is_on_device { Side::Device } else { Side::Host }));
    }
    Some(())
}

fn emit_clauses_and_body(
    g: &mut Generator,
    construct: &Construct,
    uses: &[Use],
    more: impl FnOnce(&mut Generator, Op) -> Op,
) -> (Op, Vec<Clause>) {
    let (mut clauses, mut privatised, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for Use { name, rows, passing, .. } in uses {
        values.push(match *passing {
            Passing::Clause(kind) => {
                clauses.push(g.open(name, rows, kind, true, &construct.directive));
                Some(if g.tries(ACC_HOST_NAMES, 2) { name.value } else { clauses[clauses.len() - 1].result })
            }
            Passing::Privatised(recipe) => {
                let bounds =
                    if *rows == g.variable(name).all_rows() { Vec::new() } else { g.bounds(name, rows) };
                let mut variable = name.value;
                if matches!(recipe, Recipe::Reduction(_)) && g.tries(EXPLICIT_REDUCTIONS, 1) {
                    clauses.push(g.open(name, rows, DataClause::Copy, true, &construct.directive));
                    variable = clauses[clauses.len() - 1].result;
                }
                privatised.push((recipe.group(), g.privatise(recipe, variable, &bounds)));
                privatised.last().map(|&(_, result)| result)
            }
            Passing::Mapped | Passing::ByValue => None,
        });
    }
    let scratch = (construct.op != acc::Kernels::NAME && g.tries(ACC_PRIVATES, 3)).then(|| {
        let (variable, dims) = g.scratch();
        privatised.push((Group::Private, g.privatise(Recipe::Private, variable, &[])));
        (privatised[privatised.len() - 1].1, dims)
    });
    let op = construct.op(g, &results_of(&clauses));
    let op = privatised.into_iter().fold(more(g, op), |op, (group, result)| op.with(group, &[result]));
    let may_branch = g.tries(ACC_BRANCHING_BODIES, 4);
    let body = g.for_team(construct.team(), |g| {
        g.region(&[], may_branch, |g| {
            for is_shared in [true, false] {
                for (it, value) in uses.iter().zip(&values) {
                    if is_shared == matches!(it.passing, Passing::Clause(_) | Passing::Mapped) {
                        add_place(g, it, *value, is_shared);
                    }
                }
                if is_shared {
                    g.share_places();
                }
            }
            if let Some((value, dims)) = scratch {
                g.add_scratch(value, dims);
            }
            if construct.is_combined {
                super::loops::one_loop(g, construct.combined());
            } else if !g.is_redundant() && g.tries(ACC_PLAIN_BODIES, 2) {
                (0..g.within(1..=2)).for_each(|_| _ = super::places::assign(g));
            } else {
                if !g.one_in(4) {
                    super::loops::one_loop(g, construct.combined());
                }
                g.fill();
                g.store_digest();
            }
            g.effect(
                if construct.op == acc::Kernels::NAME { acc::Terminator::NAME } else { acc::Yield::NAME },
                &[],
            );
        })
    });
    (acc::with_body(op, body), clauses)
}

fn add_place(g: &mut Generator, it: &Use, value: Option<Value>, is_shared: bool) {
    // It is by its value that a variable is known to be in a visible clause, unless that declares a global.
    let has_any_name = it.name.visible.is_none() || g.variable(&it.name).is_declared;
    let value = value.unwrap_or_else(|| if has_any_name { g.value_of(&it.name) } else { it.name.value });
    let (dims, is_absent) = (g.variable(&it.name).dims(&it.rows), g.variable(&it.name).present.is_empty());
    if it.passing == Passing::Privatised(Recipe::Private)
        || it.passing == Passing::Clause(DataClause::Copyout) && is_absent
    {
        g.fill_elements(value, &dims);
    }
    let place = g.new_place(value, dims, it.role);
    g.scope.of.acc.places.push(Place {
        is_shared,
        is_by_value: it.passing == Passing::ByValue,
        is_observed: place.is_observed && it.is_mapped(),
        ..place
    });
}
