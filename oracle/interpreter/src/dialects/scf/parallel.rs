//! Parallel loops. The iterations run one after another, but each on a strand of its own that is ordered with
//! none of the others, so that the race detector sees them as concurrent.

use mlir_hunt_ir::Region;
use mlir_hunt_ops::scf;

use super::Range;
use super::reduction::reduce_by_region;
use crate::clock::{Clock, Strand};
use crate::datum::Datum;
use crate::descriptor::delinearise;
use crate::dialect::Table;
use crate::dialects::tensor::shared;
use crate::handlers::leave;
use crate::outcome::{Checked, OrUnsupported};
use crate::registry::hooks;
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    (scf::Parallel::NAME, parallel),
    (scf::Reduce::NAME, leave),
    (scf::ReduceReturn::NAME, leave),
    (scf::Forall::NAME, forall),
    (scf::InParallel::NAME, in_parallel),
];

/// Makes the loop's results from what the iterations yielded: one list for each result.
type Finish = for<'m> fn(&mut Step<'_, 'm>, Vec<Vec<Datum>>) -> Checked<Vec<Datum>>;

struct ParallelLoop<'m> {
    body: &'m Region,
    ranges: Vec<Range>,
    /// The arguments that follow the indices.
    shared: Vec<Datum>,
    counts: Vec<i64>,
    next: u64,
    total: u64,
    /// The strand that waits for the loop, and what it had done when the loop began.
    parent: Strand,
    start: Clock,
    yielded: Vec<Vec<Datum>>,
    finish: Finish,
}

pub fn run_in_parallel<'m>(
    step: &mut Step<'_, 'm>,
    body: &'m Region,
    bounds: [Vec<i64>; 3],
    finish: Finish,
) -> Next<'m> {
    run_sharing(step, body, bounds, Vec::new(), finish)
}

fn run_sharing<'m>(
    step: &mut Step<'_, 'm>,
    body: &'m Region,
    bounds: [Vec<i64>; 3],
    shared: Vec<Datum>,
    finish: Finish,
) -> Next<'m> {
    let [firsts, ends, strides] = bounds;
    let ranges = itertools::izip!(firsts, ends, strides)
        .map(|(first, end, stride)| Range::of_indices(first, end, stride));
    let ranges: Vec<Range> = ranges.collect::<Checked<_>>()?;
    let total = ranges.iter().map(|range| range.count).fold(1, u64::saturating_mul);
    // Compiled, it is a nest, whose outer loops run though an inner one is empty.
    step.world.consume_fuel(ranges.iter().map(|range| range.count.max(1)).fold(1, u64::saturating_mul))?;
    let (parent, start) = fork(step);
    let counts = ranges.iter().map(|range| range.count as i64).collect();
    let yielded = vec![Vec::new(); step.op.results.len()];
    ParallelLoop { body, ranges, shared, counts, next: 0, total, parent, start, yielded, finish }
        .iterate(step)
}

/// Begins a loop. Returns the strand that waits for it, and what that has done.
fn fork(step: &mut Step) -> (Strand, Clock) {
    let (mut parent, mut start) = (std::mem::take(&mut step.task.strand), Clock::default());
    step.world.timeline.release(&mut parent, &mut start);
    step.task.parallel_depth += 1;
    hooks(|it| it.before_parallel_loop).for_each(|hook| hook(step.world));
    (parent, start)
}

fn join(step: &mut Step, parent: Strand) {
    step.task.strand = parent;
    step.task.parallel_depth -= 1;
    hooks(|it| it.after_parallel_loop).for_each(|hook| hook(step.world));
}

/// A parallel loop whose iterations never give way to other tasks.
pub fn for_each_concurrently<'m>(
    step: &mut Step<'_, 'm>,
    count: usize,
    mut iteration: impl FnMut(&mut Step<'_, 'm>, usize) -> Checked<()>,
) -> Checked<()> {
    let (mut parent, start) = fork(step);
    for nth in 0..count {
        step.task.strand = step.world.timeline.start(start.clone());
        iteration(step, nth)?;
        step.world.timeline.absorb(&step.task.strand, &mut parent);
    }
    join(step, parent);
    Ok(())
}

impl<'m> ParallelLoop<'m> {
    fn iterate(mut self, step: &mut Step<'_, 'm>) -> Next<'m> {
        if self.next == self.total {
            join(step, self.parent);
            return (self.finish)(step, self.yielded).map(Flow::Results);
        }
        let position = delinearise(self.next, &self.counts).into_iter().zip(&self.ranges);
        let indices = position
            .map(|(nth, range)| Datum::index((range.first + i128::from(nth) * range.stride) as i64))
            .chain(self.shared.iter().cloned())
            .collect();
        self.next += 1;
        step.task.strand = step.world.timeline.start(self.start.clone());
        Flow::enter(self.body, indices, Scope::Allocation, move |step, yielded| {
            step.world.timeline.absorb(&step.task.strand, &mut self.parent);
            self.yielded.iter_mut().zip(yielded).for_each(|(list, datum)| list.push(datum));
            self.iterate(step)
        })
    }
}

fn parallel<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: scf::Parallel = step.view()?;
    let bounds = [step.indices(op.lower_bound())?, step.indices(op.upper_bound())?, step.indices(op.step())?];
    run_in_parallel(step, op.body(), bounds, |step, yielded| {
        let op: scf::Parallel = step.view()?;
        let regions = op.reduce().map_or(&[][..], scf::Reduce::reductions);
        let reductions = itertools::izip!(op.init_vals(), regions, yielded);
        reductions
            .map(|(&initial, region, mut terms)| {
                terms.insert(0, step.get(initial)?.clone());
                reduce_by_region(step, region, step.type_of(initial), &terms)
            })
            .collect()
    })
}

fn forall<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: scf::Forall = step.view()?;
    let bounds = [
        step.mixed_indices(op.static_lower_bound(), op.dynamic_lower_bound())?,
        step.mixed_indices(op.static_upper_bound(), op.dynamic_upper_bound())?,
        step.mixed_indices(op.static_step(), op.dynamic_step())?,
    ];
    shared::share(step, op.body(), op.outputs())?;
    let outputs = step.take_all(op.outputs())?;
    run_sharing(step, op.body(), bounds, outputs, |step, _| shared::end_loop(step, step.op.results.len()))
}

fn in_parallel<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let shared_count = step.task.frames.last().or_unsupported()?.owner.results.len();
    Flow::enter(step.view::<scf::InParallel>()?.body(), Vec::new(), Scope::Plain, move |step, _| {
        shared::end_iteration(step, shared_count);
        Ok(Flow::Leave(Vec::new()))
    })
}
