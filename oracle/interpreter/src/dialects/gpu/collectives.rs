//! The ops that threads run together. Only a barrier orders memory, and most ops that a subgroup does once.

use mlir_hunt_ir::Value;
use mlir_hunt_ops::{OpExt, Trait, gpu};

use super::WARP_SIZE;
use super::block::{Thread, absorb, restart};
use super::ids::{Sizes, subgroup_position};
use super::reductions::{all_reduce, subgroup_reduce};
use super::shuffles::{broadcast, rotate, shuffle};
use crate::datum::Datum;
use crate::dialect::{Handler, Table};
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (gpu::Barrier::NAME, barrier),
    (gpu::AllReduce::NAME, |step| exchange(step, Group::Workgroup, all_reduce)),
    (gpu::Shuffle::NAME, |step| exchange(step, Group::Subgroup, shuffle)),
    (gpu::Rotate::NAME, |step| exchange(step, Group::Subgroup, rotate)),
    (gpu::SubgroupReduce::NAME, |step| exchange(step, Group::Subgroup, subgroup_reduce)),
    (gpu::SubgroupBroadcast::NAME, |step| exchange(step, Group::Subgroup, broadcast)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Subgroup,
    /// Four subgroups.
    Warpgroup,
    Workgroup,
}

/// What one thread has for the op's operands.
pub struct Operands(Vec<(Value, Datum)>);

/// For each thread of the group, its operands if it has come.
pub type Arrivals = [Option<Operands>];

/// The results for each thread, or `None` if some that must come have not. The step is one of those that have.
pub type Results = Checked<Option<Vec<Vec<Datum>>>>;
type Compute = fn(&mut Step, &Arrivals) -> Results;

#[derive(Clone, Copy)]
pub enum Meeting {
    Barrier,
    /// Of values. It orders no memory.
    Exchange(Group, Compute),
    /// All of a whole group come, and the first acts for them. In a subgroup that is after all that they have
    /// done and before all that they will do. The subgroups of a warpgroup do not wait for each other.
    Joint(Group, Joint),
    /// A thread waits by itself until this holds.
    Until(fn(&mut Step) -> Checked<bool>),
}

#[derive(Clone, Copy)]
pub enum Joint {
    /// All have the same operands, and get the same results.
    Uniform(Handler),
    Distributed(Compute),
}

impl Group {
    pub fn size(self, sizes: Sizes) -> usize {
        (match self {
            Self::Subgroup => sizes.subgroup,
            Self::Warpgroup => 4 * WARP_SIZE,
            Self::Workgroup => sizes.block.iter().product(),
        }) as usize
    }
}

impl Operands {
    pub fn get(&self, operand: Value) -> Checked<&Datum> {
        self.0.iter().find(|(value, _)| *value == operand).map(|(_, datum)| datum).or_unsupported()
    }

    fn are_same_as(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|((_, own), (_, other))| own.is_same_as(other))
    }
}

impl Meeting {
    fn group(self) -> Option<Group> {
        match self {
            Self::Barrier => Some(Group::Workgroup),
            Self::Exchange(group, _) | Self::Joint(group, _) => Some(group),
            Self::Until(_) => None,
        }
    }
}

pub fn barrier<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    meet(step, Meeting::Barrier)
}

pub fn exchange<'m>(step: &mut Step<'_, 'm>, group: Group, compute: Compute) -> Next<'m> {
    meet(step, Meeting::Exchange(group, compute))
}

/// `handler` gives results and does nothing else with the flow.
pub fn once<'m>(step: &mut Step<'_, 'm>, group: Group, handler: Handler) -> Next<'m> {
    meet(step, Meeting::Joint(group, Joint::Uniform(handler)))
}

pub fn meet<'m>(step: &mut Step<'_, 'm>, meeting: Meeting) -> Next<'m> {
    if step.task.state.gpu.is_none() || step.task.parallel_depth > 0 {
        let message = format!("`{}` runs outside a kernel, or in a parallel loop", step.op.name);
        // A pass may have hoisted a pure op out of a kernel in which all lanes ran it.
        let may_be_hoisted =
            step.op.has(Trait::Pure) && step.world.module.ops().any(|op| gpu::Kernel::of(op).is_some());
        return if may_be_hoisted {
            unspecified(message)
        } else {
            failed_meeting(step, FaultKind::Unspecified, message)
        };
    } else if meeting.group().is_some_and(|group| group != Group::Workgroup) {
        subgroup_position(step)?;
    }
    step.world.state.gpu.meeting = Some(meeting);
    Ok(Flow::Pause)
}

/// Lets some threads of a block go on, when none can run and no subgroup can meet. Fails if there are none.
pub fn release_some<'m>(step: &mut Step<'_, 'm>, threads: &mut [Thread<'m>], sizes: Sizes) -> Checked<()> {
    for thread in &mut *threads {
        if let Some(Meeting::Until(holds)) = thread.meeting
            && thread.act(step, holds)?
        {
            thread.resume(Vec::new());
        }
    }
    for group in [Group::Warpgroup, Group::Workgroup] {
        threads.chunks_mut(group.size(sizes)).try_for_each(|members| rendezvous(step, members, group))?;
    }
    if threads.iter().any(|thread| thread.next.is_some()) {
        return Ok(());
    }
    // The smallest group is the cause: a larger one waits for its members.
    let stuck = threads.iter_mut().filter_map(|thread| Some((thread.meeting?.group(), thread)));
    let order = |(group, thread): &(Option<Group>, &mut Thread)| (group.map(|it| it as u8), progress(thread));
    let (group, thread) = stuck.min_by_key(order).or_unsupported()?;
    thread.act(step, |step| match group {
        Some(group) => diverged(step, group),
        None => fault(FaultKind::Deadlock, format!("`{}` waits for ever", step.op.name)),
    })
}

fn progress(thread: &Thread) -> Vec<(u64, usize, usize)> {
    thread.task.frames.iter().map(|frame| (frame.round, frame.block, frame.next_op)).collect()
}

/// Lets some of the waiting threads go on, if enough of this group have come to one op.
pub fn rendezvous<'m>(step: &mut Step<'_, 'm>, threads: &mut [Thread<'m>], group: Group) -> Checked<()> {
    let mut leaders: Vec<usize> = Vec::new();
    for (rank, thread) in threads.iter().enumerate() {
        let is_of_group = thread.meeting.and_then(Meeting::group) == Some(group);
        if is_of_group && !leaders.iter().any(|&leader| thread.is_with(&threads[leader])) {
            leaders.push(rank);
        }
    }
    // Those that are furthest behind go first, since the others may be waiting for them.
    leaders.sort_by_cached_key(|&leader| progress(&threads[leader]));
    for leader in leaders {
        if complete(step, threads, leader)? {
            break;
        }
    }
    Ok(())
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
    let results = match threads[leader].meeting.or_unsupported()? {
        Meeting::Exchange(_, compute) => threads[leader].act(step, |step| compute(step, &arrivals))?,
        _ if arrivals.iter().any(Option::is_none) => None,
        Meeting::Joint(group, joint) => act_jointly(step, threads, group, joint, &arrivals)?,
        _ => {
            absorb(&mut step.world.timeline, threads, &mut step.task.strand);
            restart(&mut step.world.timeline, threads, &mut step.task.strand);
            Some(vec![Vec::new(); threads.len()])
        }
    };
    let Some(results) = results else { return Ok(false) };
    for ((thread, results), _) in
        threads.iter_mut().zip(results).zip(arrivals).filter(|(_, come)| come.is_some())
    {
        thread.resume(results);
    }
    step.world.consume_fuel(threads.len() as u64).and(Ok(true))
}

fn act_jointly<'m>(
    host: &mut Step<'_, 'm>,
    threads: &mut [Thread<'m>],
    group: Group,
    joint: Joint,
    arrivals: &Arrivals,
) -> Results {
    let (first, others) = threads.split_first_mut().or_unsupported()?;
    // A pure op on opaque matrices may become no instruction at all. At one on fragments, the lanes wait for each other.
    let is_ordered =
        group == Group::Subgroup && !(first.op.has(Trait::Pure) && matches!(joint, Joint::Uniform(_)));
    if is_ordered {
        absorb(&mut host.world.timeline, others, &mut first.task.strand);
    }
    let results = first.act(host, |step| {
        let (name, own) = (&step.op.name, arrivals[0].as_ref().or_unsupported()?);
        if step.task.state.gpu.is_none_or(|position| group.size(position.sizes) != arrivals.len()) {
            let message = format!("`{name}` runs in a group that lacks some of its threads");
            return failed_meeting(step, FaultKind::Unspecified, message);
        }
        match joint {
            Joint::Distributed(compute) => compute(step, arrivals),
            Joint::Uniform(_) if !arrivals.iter().flatten().all(|other| own.are_same_as(other)) => {
                let message = format!("the threads of `{name}` differ in its operands");
                failed_meeting(step, FaultKind::Unspecified, message)
            }
            Joint::Uniform(handler) => match handler(step)? {
                Flow::Result(result) => Ok(Some(vec![vec![result]; arrivals.len()])),
                Flow::Results(results) => Ok(Some(vec![results; arrivals.len()])),
                _ => None.or_unsupported(),
            },
        }
    })?;
    if is_ordered {
        restart(&mut host.world.timeline, others, &mut first.task.strand);
    } else if let (Group::Warpgroup, Joint::Uniform(handler), Some(last)) = (group, joint, others.last_mut())
    {
        // Each subgroup accesses the memory itself, so it is not enough that the first thread is ordered with others.
        last.act(host, handler)?;
    }
    Ok(results)
}

fn diverged(step: &mut Step, group: Group) -> Checked<()> {
    let (name, all) = (
        &step.op.name,
        if group == Group::Workgroup { "threads of the block" } else { "lanes that it needs" },
    );
    let message = format!("`{name}` is divergent: not all {all} run it together");
    let promises_uniformity =
        step.op.view().map(gpu::AllReduce::uniform).or(step.op.view().map(gpu::SubgroupReduce::uniform));
    let kind = if promises_uniformity == Some(false) { FaultKind::Unspecified } else { FaultKind::Undefined };
    failed_meeting(step, kind, message)
}

fn failed_meeting<T>(step: &mut Step, kind: FaultKind, message: String) -> Checked<T> {
    step.world.state.gpu.has_failed_meeting = true;
    fault(kind, message)
}

/// What each thread has for the operand, if all have come.
pub fn values(arrivals: &Arrivals, operand: Value) -> Option<Vec<Datum>> {
    arrivals.iter().map(|operands| operands.as_ref()?.get(operand).ok().cloned()).collect()
}
