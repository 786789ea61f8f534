//! `acc.loop`. An iteration's work leaves it through the elements that it owns, a reduction, or an atomic.

use std::ops::Range;

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::acc::{Clauses, CombinedConstructsType, Level};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::{acc, arith};

use super::levels::{add_levels, add_tile_or_collapse, choose_levels};
use super::places::{Place, Role};
use super::privates::{choose_privates, choose_reduction, enter_copies};
use super::{ACC_BRANCHING_BODIES, ACC_DESCENDING_LOOPS, ACC_INCLUSIVE_BOUNDS, ACC_LOOP_NESTS, ANY_DEVICE};
use crate::Generator;
use crate::base::Arithmetic;
use crate::dialects::cf::{jump, jump_if};
use crate::feature::{CORE_EMPTY_RANGES, CORE_STRIDED_RANGES};
use crate::operands::MAX_REPETITIONS;
use crate::ordering::Mode;

/// The clause that says whether the iterations may run in parallel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parallelism {
    Independent,
    Seq,
    Auto,
}

/// One induction variable.
struct Axis {
    /// The first value, the bound and the step.
    bounds: [Value; 3],
    is_inclusive: bool,
    /// What it exceeds the index that it stands for by, as in a language that counts from 1.
    origin: i64,
    ty: Type,
}

impl Generator<'_, '_> {
    fn loop_number(&mut self, number: i64, ty: &Type) -> Value {
        let literal = self.literal(number, ty);
        let Some(zero) = self.scope.of.acc.hidden_zero.filter(|_| self.one_in(3)) else { return literal };
        let zero = self.resize(zero, ty, true);
        self.compute(arith::AddI::NAME, &[zero, literal])
    }

    /// An axis that stays among these indices. It charges the context for the repetitions.
    fn axis(&mut self, indices: &Range<i64>, ty: Type) -> Axis {
        let step = if self.tries(CORE_STRIDED_RANGES, 3) { self.within(2..=3) } else { 1 };
        let start = if self.one_in(4) { self.within(indices.start..=indices.end - 1) } else { indices.start };
        let longest = (MAX_REPETITIONS / self.context.repetitions).max(1) * step;
        let length = if self.tries(CORE_EMPTY_RANGES, 10) {
            -self.within(0..=2)
        } else {
            (indices.end - start).min(longest)
        };
        self.context.repetitions *= ((length + step - 1) / step).max(1);
        let (origin, is_inclusive) = (self.pick(&[0, 1, 0, -3]), self.tries(ACC_INCLUSIVE_BOUNDS, 2));
        let (first, direction) =
            if self.tries(ACC_DESCENDING_LOOPS, 3) { (start + length.max(1) - 1, -1) } else { (start, 1) };
        let bound = first + direction * (length - i64::from(is_inclusive));
        let bounds =
            [first + origin, bound + origin, direction * step].map(|number| self.loop_number(number, &ty));
        Axis { bounds, is_inclusive, origin, ty }
    }

    pub(super) fn add_scratch(&mut self, value: Value, dims: Vec<Range<i64>>) {
        self.fill_elements(value, &dims);
        let place = self.new_place(value, dims, Role::Mutable);
        self.scope.of.acc.places.push(Place { is_observed: false, ..place });
    }
}

pub fn any_loop(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.of.acc.team.is_some_and(|team| !team.is_nested))?;
    one_loop(g, None);
    Some(())
}

/// `combined` is the construct of which it is the other half.
pub fn one_loop(g: &mut Generator, combined: Option<CombinedConstructsType>) {
    let mode = if g.is_redundant() && combined.is_some() {
        Parallelism::Independent
    } else {
        g.pick(&[
            Parallelism::Independent,
            Parallelism::Independent,
            Parallelism::Seq,
            Parallelism::Independent,
            Parallelism::Auto,
        ])
    };
    let is_independent = mode == Parallelism::Independent;
    let is_among_gangs = is_independent && g.is_redundant();
    let levels = if is_independent || mode == Parallelism::Auto && !g.is_redundant() {
        choose_levels(g)
    } else {
        Vec::new()
    };
    let target = g.place_where(|g, place| match place.role {
        Role::Mutable if place.dims.is_empty() => false,
        // Gangs cannot wait for each other, so nothing may come before this or after it.
        Role::Mutable if is_among_gangs => {
            place.is_shared && !g.is_accessed(place.root) && place.repetitions == g.context.repetitions
        }
        Role::Mutable => g.may_write(place),
        _ => false,
    });
    let reduction = choose_reduction(g, is_among_gangs, target.as_ref());
    let mut privatised =
        choose_privates(g, &[target.as_ref(), reduction.as_ref().and_then(|it| it.original.as_ref().ok())]);
    privatised.extend(reduction);
    let most = target.as_ref().map_or(2, |target| target.dims.len());
    let rank = if g.tries(ACC_LOOP_NESTS, 2) { most } else { 1 };

    let op = g.in_context(|g| {
        let first_type = g.pick(&[Type::I32, Type::Index, Type::I32, Type::I64]);
        let axis = |position: usize| {
            let indices = target
                .as_ref()
                .map_or_else(|| 0..g.pick(&[4, 2, 7, 11]), |target| target.dims[position].clone());
            let ty = if g.one_in(6) { Type::I64 } else { first_type.clone() };
            g.axis(&indices, ty)
        };
        let axes: Vec<Axis> = (0..rank).map(axis).collect();
        let [lower, upper, step] =
            [0, 1, 2].map(|position| axes.iter().map(|axis| axis.bounds[position]).collect::<Vec<_>>());
        let flags: Vec<i64> = axes.iter().map(|axis| axis.is_inclusive.into()).collect();
        let op = acc::Loop::build()
            .lower_bound(&lower)
            .upper_bound(&upper)
            .step(&step)
            .inclusive_upperbound(flags.contains(&1).then_some(flags))
            .combined(combined);
        let op = match mode {
            Parallelism::Independent => op.independent(ANY_DEVICE),
            Parallelism::Seq => op.seq(ANY_DEVICE),
            Parallelism::Auto => op.auto(ANY_DEVICE),
        };
        let op = privatised.iter().fold(op.finish(), |op, it| op.with(it.recipe.group(), &[it.result]));
        let op = add_levels(g, op, &levels);
        let op = add_tile_or_collapse(g, op, rank, is_independent || rank == 1);
        let (counters, may_branch) = (
            g.fresh(&axes.iter().map(|axis| axis.ty.clone()).collect::<Vec<_>>()),
            g.tries(ACC_BRANCHING_BODIES, 2),
        );
        acc::with_body(
            op,
            g.region(&counters, may_branch, |g| {
                g.nested(|g| {
                    if let Some(team) = &mut g.context.of.acc.team {
                        let implied = (is_independent && !team.is_in_routine).then_some(Level::Gang(0));
                        team.level =
                            [levels.last().copied(), implied.filter(|_| levels.is_empty()), team.level]
                                .into_iter()
                                .flatten()
                                .min();
                        team.redundant_dimensions -= usize::from(is_among_gangs);
                    }
                    if is_independent {
                        g.replicate();
                    }
                    if let Some(target) = &target {
                        own_elements(g, target, &axes, &counters);
                    }
                    enter_copies(g, privatised);
                    g.define_all(&counters);
                    g.fill();
                    g.store_digest();
                    g.effect(acc::Yield::NAME, &[]);
                })
            }),
        )
    });
    g.emit(op, &[]);
}

/// Gives an iteration the part of `target` at its own indices, and keeps it from the rest.
fn own_elements(g: &mut Generator, target: &Place, axes: &[Axis], counters: &[Value]) {
    g.record_access(target.root, Mode::Write);
    g.scope.of.acc.places.retain(|place| place.root != target.root);
    let mut own = Place { root: g.new_root(), repetitions: g.context.repetitions, ..target.clone() };
    for (axis, &counter) in axes.iter().zip(counters) {
        let index = g.resize(counter, &Type::Index, true);
        own.prefix.push(if axis.origin == 0 {
            index
        } else {
            g.compute_with(arith::SubI::NAME, index, axis.origin)
        });
        own.dims.remove(0);
    }
    g.scope.of.acc.places.push(own);
    g.share_places();
}

/// A loop with an early exit, which a front end writes with branches in place of induction variables.
pub fn unstructured(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.of.acc.team.is_some_and(|team| !team.is_nested))?;
    let body = g.region(&[], false, |g| {
        g.nested(|g| {
            let (range, counter) = (g.range(true), g.fresh(&[Type::I32]));
            let [first, end] = [range.first, range.end].map(|bound| g.loop_number(bound, &Type::I32));
            let [header, body, exit] = [g.add_block(&counter), g.add_block(&[]), g.add_block(&[])];
            jump(g, header, &[first]);
            g.go_to_block(header);
            let goes_on = g.compare(CmpIPredicate::Slt, counter[0], end);
            jump_if(g, goes_on, [body, exit], &[]);
            g.go_to_block(body);
            g.define_all(&counter);
            g.fill();
            let (stays, next) = (g.condition(), g.compute_with(arith::AddI::NAME, counter[0], range.step));
            g.store_digest();
            jump_if(g, stays, [header, exit], &[next]);
            g.go_to_block(exit);
            g.effect(acc::Yield::NAME, &[]);
        })
    });
    g.emit(acc::Loop::build().seq(ANY_DEVICE).unstructured(true).body(body), &[]);
    Some(())
}
