//! Data regions, unstructured lifetimes and updates.

use mlir_hunt_ir::{Op, Region, Type, Value};
use mlir_hunt_ops::acc::{ClauseDefaultValue, Clauses, DataClause, DeviceType, Group};
use mlir_hunt_ops::{acc, func};

use super::directives::{Clause, Condition, Directive, results_of};
use super::variables::{Name, Rows, Side};
use super::{ACC_DECLARE, ACC_DEFAULTS, DEVICE_DISCARDS, DEVICE_ZEROS};
use crate::Generator;
use crate::dialects::func::{call_op, declare};

impl Generator<'_, '_> {
    /// Copies rows that are present to one side.
    pub(super) fn update(&mut self, name: &Name, rows: &Rows, side: Side, condition: Condition) {
        let mut directive = self.conditional_directive(condition);
        self.schedule(&mut directive, std::slice::from_ref(name), true);
        let kind = if side == Side::Host {
            self.pick(&[DataClause::UpdateHost, DataClause::UpdateSelf])
        } else {
            DataClause::UpdateDevice
        };
        let (clause, is_absent) =
            (self.open(name, rows, kind, false, &directive), self.variable(name).present.is_empty());
        let is_optional = is_absent || self.one_in(4);
        self.emit(directive.op(acc::Update::build().if_present(is_optional), &[clause.result]), &[]);
        self.close(&[clause], &directive);
        if directive.is_enabled && !is_absent {
            self.variable(name).set_newer(rows, None);
        }
    }

    /// One time in `count`.
    pub(super) fn default_clause(&mut self, count: usize) -> Option<ClauseDefaultValue> {
        self.tries(ACC_DEFAULTS, count)
            .then(|| self.pick(&[ClauseDefaultValue::Present, ClauseDefaultValue::None]))
    }

    /// Notes the entry action of a clause.
    pub(super) fn acquire(&mut self, clause: &Clause) {
        let newer = match clause.kind {
            DataClause::Copy | DataClause::Copyin | DataClause::CopyinReadonly => None,
            DataClause::CreateZero | DataClause::CopyoutZero => Some(Side::Device),
            _ => Some(Side::Host),
        };
        self.variable(&clause.name).acquire(&clause.rows, clause.is_structured, newer);
    }

    /// Before the last reference goes: no stale row must be copied out, and mostly nothing newer be lost.
    pub(super) fn prepare_release(
        &mut self,
        name: &Name,
        copied: &Rows,
        is_structured: bool,
        is_final: bool,
    ) {
        let variable = self.variable(name);
        let present = variable.present.clone();
        if variable.counts_after(is_structured, is_final) != [0, 0] || present.is_empty() {
            return;
        }
        self.make_valid(name, copied, Side::Device);
        let lost = if copied.is_empty() {
            [present, 0..0]
        } else {
            [present.start..copied.start, copied.end..present.end]
        };
        for rows in lost {
            if self.variable(name).first_newer(&rows, Side::Device).is_some()
                && !self.tries(DEVICE_DISCARDS, 2)
            {
                self.make_valid(name, &rows, Side::Host);
            }
        }
    }

    /// A clause for a region that may use the variable in any way, or not at all.
    pub(super) fn region_clause(&mut self, name: &Name) -> DataClause {
        if !self.variable(name).present.is_empty() && self.one_in(2) {
            self.pick(&[DataClause::Present, DataClause::Present, DataClause::NoCreate])
        } else if self.tries(DEVICE_ZEROS, 4) {
            self.pick(&[DataClause::CreateZero, DataClause::CopyoutZero])
        } else {
            self.pick(&[
                DataClause::Copy,
                DataClause::Copy,
                DataClause::Copyin,
                DataClause::Copyout,
                DataClause::Create,
            ])
        }
    }

    /// For the end of the region that these clauses belong to.
    pub(super) fn release_all(&mut self, clauses: &[Clause], directive: &Directive) {
        for Clause { name, rows, kind, .. } in clauses {
            let copied = if matches!(kind, DataClause::Copy | DataClause::Copyout | DataClause::CopyoutZero) {
                rows.clone()
            } else {
                0..0
            };
            self.prepare_release(name, &copied, true, false);
            self.order_before(name, directive.queue);
            self.variable(name).release(true, false);
        }
        // The exit actions come after every wait above.
        clauses.iter().for_each(|clause| self.variable(&clause.name).queue = directive.queue);
    }

    pub(super) fn exit_data(&mut self, names: &[Name], condition: Condition) {
        let (mut directive, is_final) = (self.conditional_directive(condition), self.one_in(3));
        let mut planned = Vec::new();
        for name in names {
            let (rows, kind) = (
                self.some_rows(name),
                self.pick(&[DataClause::Copyout, DataClause::Copyout, DataClause::Delete]),
            );
            if directive.is_enabled {
                self.prepare_release(
                    name,
                    &if kind == DataClause::Copyout { rows.clone() } else { 0..0 },
                    false,
                    is_final,
                );
            }
            planned.push((name, rows, kind));
        }
        self.schedule(&mut directive, names, false);
        let clauses: Vec<_> = planned
            .iter()
            .map(|(name, rows, kind)| self.open(name, rows, *kind, false, &directive))
            .collect();
        self.emit(directive.op(acc::ExitData::build().finalize(is_final), &results_of(&clauses)), &[]);
        self.close(&clauses, &directive);
        names
            .iter()
            .filter(|_| directive.is_enabled)
            .for_each(|name| self.variable(name).release(false, is_final));
    }

    /// The variables in sight, once these clauses are visible too.
    pub(super) fn names_under(&self, clauses: &[Clause], is_enabled: bool) -> Vec<Name> {
        let mut names = self.scope.of.acc.names.clone();
        for name in &mut names {
            let clause = clauses.iter().find(|clause| clause.name.id == name.id);
            name.visible = clause
                .map(|clause| if is_enabled { clause.rows.clone() } else { 0..0 })
                .or(name.visible.take());
        }
        names
    }

    /// The body of a data construct. `finish` comes last in it.
    pub(super) fn data_body(
        &mut self,
        names: Vec<Name>,
        start: impl FnOnce(&mut Self),
        finish: impl FnOnce(&mut Self),
    ) -> Region {
        self.region(&[], false, |g| {
            g.run_once(names, |g| {
                start(g);
                super::compute::construct(g);
                g.fill();
                finish(g);
                g.choose_results(&[]);
                g.effect(acc::Terminator::NAME, &[]);
            })
        })
    }
}

pub fn region(g: &mut Generator) -> Option<()> {
    g.may_use_device().and(g.may_nest())?;
    let (names, mut directive) = (g.some_variables(3), g.conditional_directive(Condition::Any));
    g.schedule(&mut directive, &names, true);
    let open = |name: &Name| {
        let (rows, kind) = (g.some_rows(name), g.region_clause(name));
        g.open(name, &rows, kind, true, &directive)
    };
    let clauses: Vec<Clause> = names.iter().map(open).collect();
    let active = if directive.is_enabled { &clauses[..] } else { &[] };
    active.iter().for_each(|clause| g.acquire(clause));
    let default = g.default_clause(3);
    let body = g.data_body(
        g.names_under(&clauses, directive.is_enabled),
        |g| g.scope.of.acc.default = default.or(g.scope.of.acc.default),
        |g| g.release_all(active, &directive),
    );
    g.emit(directive.op(acc::Data::build().default_attr(default).body(body), &results_of(&clauses)), &[]);
    g.close(&clauses, &directive);
    Some(())
}

pub fn enter(g: &mut Generator) -> Option<()> {
    g.may_use_device()?;
    let (names, mut directive) = (g.some_variables(2), g.conditional_directive(Condition::Any));
    g.schedule(&mut directive, &names, false);
    let open = |name: &Name| {
        let kind = if g.tries(DEVICE_ZEROS, 4) {
            DataClause::CreateZero
        } else {
            g.pick(&[DataClause::Copyin, DataClause::Copyin, DataClause::Create])
        };
        let rows = g.some_rows(name);
        g.open(name, &rows, kind, false, &directive)
    };
    let clauses: Vec<Clause> = names.iter().map(open).collect();
    g.emit(directive.op(acc::EnterData::build(), &results_of(&clauses)), &[]);
    clauses.iter().filter(|_| directive.is_enabled).for_each(|clause| g.acquire(clause));
    Some(())
}

pub fn exit(g: &mut Generator) -> Option<()> {
    g.scope.of.acc.names.last()?;
    let names = g.some_variables(2);
    g.exit_data(&names, Condition::Any);
    Some(())
}

/// An update that nothing needs yet: of rows that are alike already, under a false `if`, or of what is absent.
pub fn spare_update(g: &mut Generator) -> Option<()> {
    let name = g.pick_recent(g.scope.of.acc.names.clone())?;
    let (rows, side) = (g.some_rows(&name), g.pick(&[Side::Host, Side::Device]));
    let would_lose_work =
        !g.variable(&name).present.is_empty() && g.variable(&name).first_newer(&rows, side).is_some();
    (!would_lose_work).then(|| g.update(&name, &rows, side, Condition::Any))
}

/// A function that goes on with the caller's variables, whose clauses it cannot see.
pub fn call(g: &mut Generator) -> Option<()> {
    g.may_use_device().and(g.may_nest())?;
    let (mut names, function) = (g.some_variables(3), g.fresh_symbol("procedure"));
    // A global would have a second name there.
    names.retain(|name| g.state.acc.variables[name.id].global.is_none());
    let arguments: Vec<Value> = names.iter().map(|name| name.value).collect();
    let parameters = g.fresh(&g.types_of(&arguments));

    let names: Vec<Name> = names
        .iter()
        .zip(&parameters)
        .map(|(name, &value)| Name { id: name.id, value, visible: None })
        .collect();
    let body = g.region(&parameters, true, |g| {
        g.isolated(|g| {
            (g.scope.of.acc.first_own, g.scope.of.acc.names) = (names.len(), names);
            g.fill_and_yield(&[]);
            g.effect(func::Return::NAME, &[]);
        })
    });
    declare(g, &function, body, &[]);
    g.emit(call_op(&function, &arguments), &[]);
    Some(())
}

/// `init`, and `set` with a new default queue.
pub fn runtime_directive(g: &mut Generator) -> Option<()> {
    (g.context.depth == 0).then_some(())?;
    let (directive, device) = (g.conditional_directive(Condition::Any), g.clause_number(0));
    let is_idle =
        g.state.acc.variables.iter().all(|variable| variable.present.is_empty() && variable.queue.is_none());
    let op: Op = match g.below(3) {
        0 if is_idle && !g.has(ACC_DECLARE) => acc::Shutdown::build().finish(),
        0 | 1 => acc::Init::build().device_num(Some(device)).device_types(&[DeviceType::Nvidia][..]).finish(),
        _ => {
            let queue = g.within(0..=2);
            g.state.acc.default_queue = directive.is_enabled.then_some(queue).or(g.state.acc.default_queue);
            acc::Set::build().default_async(Some(g.known(queue, &Type::I32))).finish()
        }
    };
    g.emit(op.with(Group::If, directive.condition.as_slice()), &[]);
    Some(())
}
