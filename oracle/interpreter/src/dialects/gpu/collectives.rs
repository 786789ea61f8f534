//! The ops that threads run together. Only a barrier orders memory.

use mlir_hunt_ir::Value;
use mlir_hunt_ops::{OpExt, gpu};

use super::block::{Thread, synchronise};
use super::reductions::{all_reduce, subgroup_reduce};
use super::shuffles::{broadcast, rotate, shuffle};
use crate::datum::Datum;
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (gpu::Barrier::NAME, arrive),
    (gpu::AllReduce::NAME, arrive),
    (gpu::Shuffle::NAME, arrive),
    (gpu::Rotate::NAME, arrive),
    (gpu::SubgroupReduce::NAME, arrive),
    (gpu::SubgroupBroadcast::NAME, arrive),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Subgroup,
    Workgroup,
}

/// What one thread has for the op's operands.
pub struct Operands(Vec<(Value, Datum)>);

impl Operands {
    pub fn get(&self, operand: Value) -> Checked<&Datum> {
        self.0.iter().find(|(value, _)| *value == operand).map(|(_, datum)| datum).or_unsupported()
    }
}

/// For each thread of the group, its operands if it has come.
pub type Arrivals = [Option<Operands>];
/// The results for each thread, or `None` if some that must come have not. The step is one of those that have.
pub type Results = Checked<Option<Vec<Vec<Datum>>>>;

type Compute = fn(&mut Step, &Arrivals) -> Results;

const COLLECTIVES: [(&str, Group, Compute); 6] = [
    (gpu::Barrier::NAME, Group::Workgroup, |_, arrivals| {
        Ok(arrivals.iter().all(Option::is_some).then(|| vec![Vec::new(); arrivals.len()]))
    }),
    (gpu::AllReduce::NAME, Group::Workgroup, all_reduce),
    (gpu::Shuffle::NAME, Group::Subgroup, shuffle),
    (gpu::Rotate::NAME, Group::Subgroup, rotate),
    (gpu::SubgroupReduce::NAME, Group::Subgroup, subgroup_reduce),
    (gpu::SubgroupBroadcast::NAME, Group::Subgroup, broadcast),
];

fn arrive<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if step.task.state.gpu.is_some() && step.task.parallel_depth == 0 {
        Ok(Flow::Pause)
    } else {
        unspecified(format!("`{}` runs outside a kernel, or in a parallel loop", step.op.name))
    }
}

/// Lets some of the waiting threads go on, if any of them waits for others of this group. None can run.
pub fn rendezvous<'m>(step: &mut Step<'_, 'm>, threads: &mut [Thread<'m>], group: Group) -> Checked<()> {
    let mut leaders: Vec<usize> = Vec::new();
    for (rank, thread) in threads.iter().enumerate().filter(|(_, thread)| thread.is_waiting()) {
        let is_of_group = COLLECTIVES.iter().any(|&(name, of, _)| of == group && thread.op.is(name));
        if is_of_group && !leaders.iter().any(|&leader| thread.is_with(&threads[leader])) {
            leaders.push(rank);
        }
    }
    // Those that are furthest behind go first, since the others may be waiting for them.
    let progress = |thread: &Thread| -> Vec<_> {
        thread.task.frames.iter().map(|frame| (frame.round, frame.block, frame.next_op)).collect()
    };
    leaders.sort_by_cached_key(|&leader| progress(&threads[leader]));
    for &leader in &leaders {
        if complete(step, threads, leader)? {
            return Ok(());
        }
    }
    leaders.first().map_or(Ok(()), |&leader| threads[leader].act(step, |step| diverged(step, group)))
}

fn complete<'m>(step: &mut Step<'_, 'm>, threads: &mut [Thread<'m>], leader: usize) -> Checked<bool> {
    let op = threads[leader].op;
    let operands = |thread: &Thread| {
        let bound = |&value| Some((value, thread.task.environment.get(&value)?.clone()));
        op.operands.iter().map(bound).collect::<Option<_>>().map(Operands)
    };
    let arrivals: Vec<Option<Operands>> = threads
        .iter()
        .map(|thread| thread.is_with(&threads[leader]).then(|| operands(thread)).flatten())
        .collect();
    let (.., compute) = COLLECTIVES.iter().find(|(name, ..)| op.is(name)).or_unsupported()?;
    let Some(results) = threads[leader].act(step, |step| compute(step, &arrivals))? else { return Ok(false) };
    if op.isa::<gpu::Barrier>() {
        synchronise(step, threads);
    }
    for ((thread, results), _) in
        threads.iter_mut().zip(results).zip(arrivals).filter(|(_, come)| come.is_some())
    {
        thread.next = Some(Flow::Results(results));
    }
    step.world.consume_fuel(threads.len() as u64).and(Ok(true))
}

fn diverged(step: &Step, group: Group) -> Checked<()> {
    let (name, all) = (
        &step.op.name,
        if group == Group::Workgroup { "threads of the block" } else { "lanes that it needs" },
    );
    let message = format!("`{name}` is divergent: not all {all} run it together");
    let promises_uniformity =
        step.op.view().map(gpu::AllReduce::uniform).or(step.op.view().map(gpu::SubgroupReduce::uniform));
    if promises_uniformity == Some(false) { unspecified(message) } else { undefined(message) }
}

/// What each thread has for the operand, if all have come.
pub fn values(arrivals: &Arrivals, operand: Value) -> Option<Vec<Datum>> {
    arrivals.iter().map(|operands| operands.as_ref()?.get(operand).ok().cloned()).collect()
}
