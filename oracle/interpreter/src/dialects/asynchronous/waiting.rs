//! Making tokens, values and groups ready, and waiting for them.

use super::Role;
use super::objects::{Kind, Object, add_references, drop_references, is_value, payload, touch};
use crate::clock::Clock;
use crate::combiner::Combiner;
use crate::outcome::{Checked, Fault, FaultKind, OrUnsupported, fault, undefined};
use crate::race::{Commuting, Mode};
use crate::step::{Step, actor};
use crate::task::{Flow, Next, Parked};
use crate::world::World;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Available,
    Error,
}

/// Makes a token or value ready, and drops its producer's reference.
pub fn complete(step: &mut Step, object: usize, status: Status) -> Checked<()> {
    if touch(step, object)?.pending == 0 {
        return undefined("a token or value is made ready twice");
    }
    if status == Status::Error && is_value(step, object) {
        payload(step, object, Mode::Write)?;
    }
    let mut clock = Clock::default();
    step.world.timeline.release(&mut step.task.strand, &mut clock);
    count_down(step, object, status == Status::Error, &clock);
    for group in std::mem::take(&mut step.world.state.asynchronous.objects[object].groups) {
        count_down(step, group, status == Status::Error, &clock);
        drop_references(step, group, 1)?;
    }
    drop_references(step, object, 1)
}

fn count_down(step: &mut Step, object: usize, is_error: bool, after: &Clock) {
    let object = &mut step.world.state.asynchronous.objects[object];
    step.world.timeline.join(&mut object.ready, after);
    object.has_error |= is_error;
    object.pending -= 1;
    if object.pending == 0 {
        step.world.runnable.extend(object.waiters.drain(..));
        step.world.state.asynchronous.ready_count += 1;
        object.ready_as = step.world.state.asynchronous.ready_count;
    }
}

/// Returns the member's rank, which depends on the order of the additions.
pub fn add_member(step: &mut Step, member: usize, group: usize, rank_is_used: bool) -> Checked<i64> {
    touch(step, member)?;
    touch(step, group)?;
    let object = &mut step.world.state.asynchronous.objects[group];
    let Kind::Group { size, added } = &mut object.kind else { return None.or_unsupported() };
    let rank = std::mem::replace(added, *added + 1);
    if rank >= *size {
        return undefined("more is added to a group than its size");
    }
    object.history.record(
        actor!(step),
        Mode::Atomic((!rank_is_used).then_some(Commuting::Update(Combiner::Add))),
        "the ranks in a group",
    )?;
    step.world.timeline.release(&mut step.task.strand, &mut object.ready);
    let member = &mut step.world.state.asynchronous.objects[member];
    if member.pending == 0 {
        let (is_error, after) = (member.has_error, member.ready.clone());
        count_down(step, group, is_error, &after);
    } else {
        member.groups.push(group);
        add_references(step, group, 1)?;
    }
    Ok(rank)
}

/// Goes on once the object is ready, ordered after what made it so.
pub fn after_ready<'m>(
    step: &mut Step<'_, 'm>,
    object: usize,
    then: impl FnOnce(&mut Step<'_, 'm>) -> Next<'m> + 'm,
) -> Next<'m> {
    let is_ready = step.world.state.asynchronous.objects.get(object).or_unsupported()?.pending == 0;
    let resume = move |step: &mut Step<'_, 'm>, _| {
        step.world
            .timeline
            .acquire(&mut step.task.strand, &step.world.state.asynchronous.objects[object].ready);
        then(step)
    };
    let then = Box::new(resume);
    if is_ready {
        return Ok(Flow::Then(then));
    }
    Ok(Flow::Suspend(Box::new(move |world, task, op| {
        world.state.asynchronous.objects[object].waiters.push(Parked { task, op, then });
    })))
}

/// Like [`after_ready`], for a waiter that uses the object until it wakes, and may block its thread.
pub fn wait_for<'m>(
    step: &mut Step<'_, 'm>,
    object: usize,
    blocks: bool,
    then: impl FnOnce(&mut Step<'_, 'm>) -> Next<'m> + 'm,
) -> Next<'m> {
    let &mut Object { pending, ready_as, .. } = touch(step, object)?;
    let (state, blocks_task) = (&mut step.world.state.asynchronous, blocks && !step.task.is_main);
    state.blocked_in_task |= blocks_task;
    // To run `async.execute` in sequence is legal, and so is any order of a parallel loop's iterations.
    let waits_for_later_code = pending > 0
        && (blocks_task || matches!(step.task.state.asynchronous, Role::Producer { is_function: false, .. }));
    if waits_for_later_code
        || state.loops.iter().any(|&(existing, ready)| object < existing && ready_as > ready)
    {
        let fault = Fault::new(
            FaultKind::Unspecified,
            "what is awaited here would never be ready in some legal order of the tasks",
        );
        state
            .backward_wait
            .get_or_insert_with(|| Fault { position: step.world.module.position(step.op), ..fault });
    }
    after_ready(step, object, move |step| touch(step, object).map(drop).and_then(|()| then(step)))
}

pub fn is_error(step: &mut Step, object: usize) -> Checked<bool> {
    touch(step, object)?;
    let object = &step.world.state.asynchronous.objects[object];
    if object.pending > 0 || !step.world.timeline.has_seen_all(&step.task.strand, &object.ready) {
        return fault(
            FaultKind::Schedule,
            "the result may depend on the schedule: an error state is read before an await",
        );
    }
    Ok(object.has_error)
}

pub fn before_parallel_loop(world: &mut World) {
    let state = &mut world.state.asynchronous;
    state.loops.push((state.objects.len(), state.ready_count));
}

pub fn after_parallel_loop(world: &mut World) {
    world.state.asynchronous.loops.pop();
}

/// Fails if a task still waits, or could have been left waiting.
pub fn check_for_deadlock(world: &mut World) -> Checked<()> {
    let (module, state) = (world.module, &mut world.state.asynchronous);
    let deadlock = state.objects.iter().find_map(|object| {
        let waiter = object.waiters.first()?;
        let message = format!("deadlock: the awaited {} never becomes ready", object.noun());
        Some(Fault {
            position: module.position(waiter.op),
            other_position: module.position(object.creator),
            ..Fault::new(FaultKind::Deadlock, message)
        })
    });
    deadlock.or(state.backward_wait.take()).map_or(Ok(()), |fault| Err(Box::new(fault)))
}
