//! Runs the threads of a block, and brings them together at collective ops.
//!
//! Threads meet only at the same dynamic instance of an op: through the same calls, and in the same round of each
//! enclosing region. A loop that is made of blocks has no rounds, so there the op alone counts.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::gpu;

use super::collectives::{self, Group, Meeting};
use super::ids::ThreadPosition;
use super::launch::Launch;
use super::shared;
use crate::clock::{Clock, Strand, Timeline};
use crate::datum::Datum;
use crate::dialects::memref::new_buffer;
use crate::memory::{AccessibleFrom, Storage};
use crate::outcome::{Checked, host_only};
use crate::race::Side;
use crate::step::Step;
use crate::task::{Flow, Frame, Scope, Task};

pub struct Thread<'m> {
    pub task: Task<'m>,
    /// Where it waits, unless it has ended.
    pub op: &'m Op,
    /// How it goes on, if it can.
    pub next: Option<Flow<'m>>,
    /// What it waits for, if it cannot and has not ended.
    pub meeting: Option<Meeting>,
}

impl<'m> Thread<'m> {
    /// Acts as this thread. After a fault, `host` is at the thread's op.
    pub fn act<T>(
        &mut self,
        host: &mut Step<'_, 'm>,
        act: impl FnOnce(&mut Step<'_, 'm>) -> Checked<T>,
    ) -> Checked<T> {
        let mut step = Step { world: host.world, task: &mut self.task, op: self.op };
        let result = act(&mut step);
        self.op = step.op;
        result.inspect_err(|_| host.op = self.op)
    }

    pub fn is_waiting(&self) -> bool {
        self.meeting.is_some()
    }

    pub fn is_with(&self, other: &Self) -> bool {
        let instance = |frame: &Frame<'m>| (std::ptr::from_ref(frame.owner), frame.round);
        self.is_waiting()
            && std::ptr::eq(self.op, other.op)
            && self.task.frames.iter().map(instance).eq(other.task.frames.iter().map(instance))
    }

    fn run(&mut self, host: &mut Step<'_, 'm>) -> Checked<()> {
        let Some(flow) = self.next.take() else { return Ok(()) };
        self.meeting = self.act(host, |step| match step.run(flow, None)? {
            Flow::Pause | Flow::Exit => Ok(step.world.state.gpu.meeting.take()),
            _ => host_only(format_args!("runs `{}`", step.op.name)),
        })?;
        Ok(())
    }

    pub fn resume(&mut self, results: Vec<Datum>) {
        (self.next, self.meeting) = (Some(Flow::Results(results)), None);
    }
}

/// `step` is the launch, on the block's strand.
pub fn run_block<'m>(
    step: &mut Step<'_, 'm>,
    launch: &Launch<'_, 'm>,
    position: ThreadPosition,
) -> Checked<()> {
    let mut threads = start_threads(step, launch, position)?;
    loop {
        for subgroup in threads.chunks_mut(Group::Subgroup.size(position.sizes)) {
            while subgroup.iter().any(|thread| thread.next.is_some()) {
                subgroup.iter_mut().try_for_each(|thread| thread.run(step))?;
                collectives::rendezvous(step, subgroup, Group::Subgroup)?;
            }
        }
        if !threads.iter().any(Thread::is_waiting) {
            absorb(&mut step.world.timeline, &threads, &mut step.task.strand);
            return Ok(());
        }
        collectives::release_some(step, &mut threads, position.sizes)?;
    }
}

fn start_threads<'m>(
    step: &mut Step<'_, 'm>,
    launch: &Launch<'_, 'm>,
    position: ThreadPosition,
) -> Checked<Vec<Thread<'m>>> {
    let gpu::Kernel { body, workgroup, private, .. } = launch.code;
    let shared: Vec<Datum> = workgroup
        .iter()
        .map(|&value| shared::allocate(step, step.type_of(value), &[]).map(Datum::MemRef))
        .collect::<Checked<_>>()?;
    let mut start = Clock::default();
    step.world.timeline.release(&mut step.task.strand, &mut start);

    let start_thread = |rank| {
        let position = ThreadPosition { rank, ..position };
        let (mut arguments, mut own) = ([(launch.arguments)(&position), shared.clone()].concat(), Vec::new());
        for &value in private {
            let view =
                new_buffer(step, (Storage::Stack, AccessibleFrom::Device), step.type_of(value), &[], None)?;
            own.push(view.allocation);
            arguments.push(Datum::MemRef(view));
        }
        let body = Flow::enter(body, arguments, Scope::Allocation, |step, _| {
            own.into_iter().try_for_each(|allocation| step.free(allocation)).and(Ok(Flow::Exit))
        })?;
        let mut task =
            Task::new(Side::Kernel, step.world.timeline.start(start.clone()), launch.captures.clone());
        task.state.gpu = Some(position);
        Ok(Thread { task, op: launch.op, next: Some(body), meeting: None })
    };
    (0..position.sizes.block.iter().product()).map(start_thread).collect()
}

/// Orders all that the threads have done before what `strand` does next.
pub fn absorb(timeline: &mut Timeline, threads: &[Thread], strand: &mut Strand) {
    threads.iter().for_each(|thread| timeline.absorb(&thread.task.strand, strand));
}

/// Orders all that `strand` has done before all that the threads will do. It has absorbed them.
pub fn restart(timeline: &mut Timeline, threads: &mut [Thread], strand: &mut Strand) {
    let mut all = Clock::default();
    timeline.release(strand, &mut all);
    threads.iter_mut().for_each(|thread| thread.task.strand = timeline.start(all.clone()));
}
