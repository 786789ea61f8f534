//! Nests of loops for passes to map to a GPU. Their bodies have only what a kernel can run.

use mlir_hunt_ir::AffineExpr::{Constant, Dim, Symbol};
use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::AtomicRMWKind;
use mlir_hunt_ops::{affine, arith};

use super::{OFFLOAD_EFFECTS_BETWEEN_LEVELS, OFFLOAD_REDUCTIONS, OFFLOAD_TRIANGLES};
use crate::Generator;
use crate::buffer::Buffer;
use crate::dialects::affine::map;
use crate::dialects::scf::{parallel_op, reduce_op};
use crate::operands::Range;
use crate::ordering::Mode;

const MAX_SLOTS: i64 = 200;

/// One `scf.parallel`.
struct Level {
    ranges: Vec<Range>,
    /// The lower bounds, the upper bounds and the steps.
    bounds: [Vec<Value>; 3],
    /// Where its iterations leave their work: an element for each, or else one to add to.
    output: Option<Buffer>,
    reduces: bool,
}

fn output_for(g: &mut Generator, ranges: &[Range]) -> Buffer {
    let sizes: Vec<i64> = ranges.iter().map(|range| range.end.max(1)).collect();
    let has_slots = ranges.iter().all(|range| range.first >= 0) && sizes.iter().product::<i64>() <= MAX_SLOTS;
    if has_slots && !g.one_in(3) {
        g.new_buffer(&sizes, &g.palette[0].clone())
    } else {
        g.new_buffer(&[], &Type::I32)
    }
}

/// Inside a nest, a write commutes with nothing, and so keeps all other code away.
fn reserve(g: &mut Generator, output: &Buffer) {
    g.record_access(output.root, Mode::Write);
}

/// `counters` are those of all enclosing levels.
fn store_work(g: &mut Generator, output: &Buffer, counters: &[Value], is_affine: bool) {
    // Most of the counters should show, however little else there is.
    g.scope
        .unused
        .extend(counters.iter().filter(|counter| !g.scope.unused.contains(counter)).collect::<Vec<_>>());
    let digest = g.choose_results(std::slice::from_ref(&output.element))[0];
    if output.sizes.is_empty() {
        g.atomic_rmw(AtomicRMWKind::Addi, digest, output.value, &[]);
    } else if is_affine {
        let identity = map(counters.len(), 0, (0..counters.len()).map(Dim).collect());
        g.emit(
            affine::Store::build().value(digest).memref(output.value).indices(counters).map(identity),
            &[],
        );
    } else {
        g.store(digest, output.value, counters);
    }
}

/// The outermost level becomes the grid, the next the block, and the rest stay loops.
pub fn parallel_nest(g: &mut Generator) -> Option<()> {
    g.may_use_device()?;
    let depth = g.pick(&[2, 1, 2, 2, 3]);
    let (all_ranges, repetitions) = g.in_context(|g| {
        let level = |g: &mut Generator| (0..g.pick(&[1, 1, 1, 2, 2, 3, 4])).map(|_| g.range(true)).collect();
        ((0..depth).map(|_| level(g)).collect::<Vec<Vec<Range>>>(), g.context.repetitions)
    });
    let first_reducing = (1..depth).find(|_| g.tries(OFFLOAD_REDUCTIONS, 3)).unwrap_or(depth);
    let mut levels = Vec::new();
    for (position, ranges) in all_ranges.iter().enumerate() {
        let parts: [fn(&Range) -> i64; 3] = [|range| range.first, |range| range.end, |range| range.step];
        let bounds =
            parts.map(|part| ranges.iter().map(|range| g.known(part(range), &Type::Index)).collect());
        let reduces = position >= first_reducing;
        let has_output = position + 1 == first_reducing || g.tries(OFFLOAD_EFFECTS_BETWEEN_LEVELS, 3);
        let output = has_output.then(|| output_for(g, &all_ranges[..=position].concat()));
        levels.push(Level { ranges: ranges.clone(), bounds, output, reduces });
    }
    g.on_device(|g| {
        (g.context.repetitions, g.context.is_in_parallel_loop) = (repetitions, true);
        levels.iter().flat_map(|level| &level.output).for_each(|output| reserve(g, output));
        parallel_level(g, &levels, &[]);
    });
    Some(())
}

fn parallel_level(g: &mut Generator, levels: &[Level], outer: &[Value]) {
    let Some((level, inner)) = levels.split_first() else { return };
    let [firsts, mut ends, steps] = level.bounds.clone();
    if let Some(&counter) = outer.last().filter(|_| g.tries(OFFLOAD_TRIANGLES, 3)) {
        let reach = g.compute_with(arith::AddI::NAME, counter, 2);
        ends[0] = g.compute(arith::MinSI::NAME, &[ends[0], reach]);
    }
    let reduced = Vec::from_iter(level.reduces.then_some(Type::I32));
    let (initial, own) = (g.values(&reduced), g.fresh(&vec![Type::Index; level.ranges.len()]));
    let counters = [outer, &own].concat();
    let body = g.region(&own, false, |g| {
        g.nested(|g| {
            own.iter().zip(&level.ranges).for_each(|(&counter, &range)| g.define_counter(counter, range));
            let is_output_first = !inner.first().is_some_and(|next| next.reduces) && g.one_in(2);
            if inner.is_empty() || g.tries(OFFLOAD_EFFECTS_BETWEEN_LEVELS, 3) {
                g.fill();
            }
            if !is_output_first {
                parallel_level(g, inner, &counters);
            }
            let yielded = if level.reduces { g.choose_results(&reduced) } else { Vec::new() };
            level.output.iter().for_each(|output| store_work(g, output, &counters, false));
            if is_output_first {
                parallel_level(g, inner, &counters);
            }
            let terminator = reduce_op(g, &yielded);
            g.emit(terminator, &[]);
        })
    });
    let results = g.emit(parallel_op(&[firsts, ends, steps], &initial, body), &reduced);
    g.scope.values.extend(&results);
    g.scope.unused.extend(results);
}

/// A perfect nest whose iterations are independent. Only those directly in a function are mapped.
pub fn affine_nest(g: &mut Generator) -> Option<()> {
    g.may_use_device().filter(|()| g.context.depth == 0)?;
    let (ranges, repetitions) = g.in_context(|g| {
        ((0..g.pick(&[2, 3, 3, 1])).map(|_| g.range(true)).collect::<Vec<_>>(), g.context.repetitions)
    });
    let output = output_for(g, &ranges);
    let ends: Vec<Option<Value>> =
        ranges.iter().map(|range| g.one_in(3).then(|| g.known(range.end, &Type::Index))).collect();
    g.on_device(|g| {
        (g.context.repetitions, g.context.is_in_parallel_loop) = (repetitions, true);
        reserve(g, &output);
        let counters = g.fresh(&vec![Type::Index; ranges.len()]);
        affine_level(g, &ranges, &ends, &counters, &output);
    });
    Some(())
}

/// `ranges` and `ends` are those of the levels that are left.
fn affine_level(
    g: &mut Generator,
    ranges: &[Range],
    ends: &[Option<Value>],
    counters: &[Value],
    output: &Buffer,
) {
    let (range, end, counter) = (ranges[0], ends[0], counters[counters.len() - ranges.len()]);
    let body = g.region(&[counter], false, |g| {
        g.scope.counters.push((counter, range));
        if ranges.len() > 1 {
            affine_level(g, &ranges[1..], &ends[1..], counters, output);
        } else {
            g.nested(|g| {
                g.define_all(counters);
                g.fill();
                store_work(g, output, counters, true);
            });
        }
        g.scope.counters.pop();
        g.effect(affine::Yield::NAME, &[]);
    });
    let op = affine::For::build()
        .lower_bound_map(map(0, 0, vec![Constant(range.first)]))
        .upper_bound_map(map(0, end.as_slice().len(), vec![end.map_or(Constant(range.end), |_| Symbol(0))]))
        .upper_bound_operands(end.as_slice())
        .step(range.step);
    g.emit(op.body(body), &[]);
}
