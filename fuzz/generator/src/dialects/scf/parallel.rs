//! Parallel loops. An iteration's work leaves it through a reduction, its own element of a buffer, or an atomic.

use mlir_hunt_ir::{DYNAMIC, Op, Region, Type, Value};
use mlir_hunt_ops::{arith, scf};

use super::{
    PARALLEL_FORALL, PARALLEL_NESTS, PARALLEL_REDUCTIONS, PARALLEL_SEVERAL_DIMENSIONS, PARALLEL_SIBLINGS,
    parallel_op,
};
use crate::Generator;
use crate::buffer::Buffer;
use crate::builder::is_float;
use crate::dialect::Boundary;
use crate::dialects::arith::COMMUTATIVE;
use crate::dialects::memref::MEMREF_BUFFERS;
use crate::operands::Range;
use crate::ordering::Mode;

/// The most elements in a buffer that the iterations index directly.
const MAX_SLOTS: i64 = 48;

/// What sibling loops share.
struct Space {
    ranges: Vec<Range>,
    /// The lower bounds, the upper bounds and the steps.
    bounds: [Vec<Value>; 3],
    repetitions: i64,
}

/// One loop, or two in a row over one space, which passes may fuse.
pub fn loops(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.is_in_kernel() || !g.context.is_on_device)?;
    (!g.context.is_in_parallel_loop || g.tries(PARALLEL_NESTS, 1)).then_some(())?;
    let rank = if g.tries(PARALLEL_SEVERAL_DIMENSIONS, 2) { g.within(2..=3) } else { 1 };
    let (ranges, repetitions) =
        g.in_context(|g| ((0..rank).map(|_| g.range(true)).collect::<Vec<_>>(), g.context.repetitions));
    let parts: [fn(&Range) -> i64; 3] = [|range| range.first, |range| range.end, |range| range.step];
    let bounds = parts.map(|part| ranges.iter().map(|range| g.known(part(range), &Type::Index)).collect());
    let space = Space { ranges, bounds, repetitions };

    let sizes: Vec<i64> = space.ranges.iter().map(|range| range.end.max(1)).collect();
    let has_slots = g.has(MEMREF_BUFFERS)
        && g.may_allocate().is_some()
        && space.ranges.iter().all(|range| range.first >= 0)
        && sizes.iter().product::<i64>() <= MAX_SLOTS;
    let count = 1 + usize::from(g.tries(PARALLEL_SIBLINGS, 2));
    let slots: Vec<Option<Buffer>> = (0..count)
        .map(|_| (has_slots && !g.one_in(3)).then(|| g.new_buffer(&sizes, &g.palette[0].clone())))
        .collect();
    for (position, own) in slots.iter().enumerate() {
        one_loop(g, &space, own.as_ref(), slots[..position].last().and_then(Option::as_ref));
    }
    Some(())
}

fn one_loop(g: &mut Generator, space: &Space, slots: Option<&Buffer>, earlier: Option<&Buffer>) {
    let must_reduce = slots.is_none() && !g.can_sink();
    let is_forall = !must_reduce && g.tries(PARALLEL_FORALL, 3);
    let mut reduced = Vec::new();
    if must_reduce || !is_forall && g.tries(PARALLEL_REDUCTIONS, 2) {
        reduced.extend(g.one_in(2).then(|| g.any_type()));
        reduced.push(g.palette[0].clone());
    }
    let (initial, counters) = (g.values(&reduced), g.fresh(&vec![Type::Index; space.ranges.len()]));
    let body = g.region(&counters, false, |g| {
        g.controlled(true, |g| {
            enter_iteration(g, space, &counters);
            // A write that commutes with nothing keeps the rest of the body away from the slots.
            slots.iter().for_each(|slots| g.record_access(slots.root, Mode::Write));
            if let Some(earlier) = earlier.filter(|earlier| g.claim(earlier.root, Mode::Read).is_some()) {
                let loaded = g.load(earlier.value, &counters);
                g.define(loaded);
            }
            let mut yielded = g.fill_and_yield(
                &reduced.iter().chain(slots.map(|slots| &slots.element)).cloned().collect::<Vec<_>>(),
            );
            if let Some((slots, own)) = slots.and_then(|slots| Some((slots, yielded.pop()?))) {
                g.store(own, slots.value, &counters);
            }
            let terminator = if is_forall {
                scf::InParallel::build().body(g.region(&[], false, |_| {})).finish()
            } else {
                reduce_op(g, &yielded)
            };
            g.emit(terminator, &[]);
        })
    });
    let op = if is_forall { forall(g, space, body) } else { parallel_op(&space.bounds, &initial, body) };
    let results = g.emit(op, &reduced);
    g.define_all(&results);
}

fn enter_iteration(g: &mut Generator, space: &Space, counters: &[Value]) {
    g.replicate();
    (g.context.repetitions, g.context.is_in_parallel_loop) = (space.repetitions, true);
    g.cross(Boundary::ParallelIteration);
    counters.iter().zip(&space.ranges).for_each(|(&counter, &range)| g.define_counter(counter, range));
}

/// The terminator of a parallel loop, with a combiner for each term.
pub fn reduce_op(g: &mut Generator, terms: &[Value]) -> Op {
    scf::Reduce::build()
        .arguments(terms)
        .reductions(g.types_of(terms).iter().map(|ty| combiner(g, ty)))
        .finish()
}

fn combiner(g: &mut Generator, ty: &Type) -> Region {
    let sides = g.fresh(&[ty.clone(), ty.clone()]);
    let name = if is_float(ty) {
        g.pick(&[arith::MaximumF::NAME, arith::MinimumF::NAME])
    } else if g.one_in(2) {
        g.pick(&COMMUTATIVE)
    } else {
        arith::AddI::NAME
    };
    g.region(&sides, false, |g| {
        let combined = g.compute(name, &sides);
        g.effect(scf::ReduceReturn::NAME, &[combined]);
    })
}

fn forall(g: &mut Generator, space: &Space, body: Region) -> Op {
    let is_dynamic = g.one_in(2);
    let [firsts, ends, steps] =
        space.bounds.each_ref().map(|bounds| if is_dynamic { &bounds[..] } else { &[] });
    let fixed = |part: fn(&Range) -> i64| -> Vec<i64> {
        space.ranges.iter().map(|range| if is_dynamic { DYNAMIC } else { part(range) }).collect()
    };
    scf::Forall::build()
        .dynamic_lower_bound(firsts)
        .dynamic_upper_bound(ends)
        .dynamic_step(steps)
        .static_lower_bound(fixed(|range| range.first))
        .static_upper_bound(fixed(|range| range.end))
        .static_step(fixed(|range| range.step))
        .body(body)
        .finish()
}
