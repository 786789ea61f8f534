//! Activity queues. Each is a strand, ordered after what the host had done when it was last given work.

use std::collections::BTreeMap;

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::acc::{Clauses, DeviceType, Group};
use mlir_hunt_ops::{OpExt, acc};

use super::has_device;
use crate::clock::{Clock, Strand};
use crate::outcome::{Checked, unspecified, unsupported};
use crate::race::Mode;
use crate::step::{Step, actor};
use crate::task::{Flow, Next};

/// `None` is synchronous.
pub type Queue = Option<i64>;

/// The queue of a bare `async` until another is set. No number names it.
const INITIAL_DEFAULT: i64 = -1;

#[derive(Default)]
pub struct Queues {
    strands: BTreeMap<i64, Strand>,
    default: Option<i64>,
}

impl Queues {
    pub fn are_used(&self) -> bool {
        !self.strands.is_empty()
    }
}

fn number(step: &Step, operand: Value) -> Checked<i64> {
    match step.signed(operand)? {
        ..0 => unspecified("a queue has a negative number, whose meaning each implementation chooses"),
        number => Ok(number),
    }
}

pub fn queue_of(step: &Step, op: &Op) -> Checked<Queue> {
    match op.clause(Group::Async) {
        None => Ok(None),
        Some([]) => Ok(Some(step.world.state.acc.queues.default.unwrap_or(INITIAL_DEFAULT))),
        Some([operand, ..]) => number(step, *operand).map(Some),
    }
}

pub fn on_queue<'m, T>(
    step: &mut Step<'_, 'm>,
    queue: Queue,
    work: impl FnOnce(&mut Step<'_, 'm>) -> Checked<T>,
) -> Checked<T> {
    step.world.state.acc.history.record(actor!(step), Mode::Write, "the state of OpenACC's runtime")?;
    let Some(queue) = queue else { return work(step) };
    let (timeline, mut host) = (&mut step.world.timeline, Clock::default());
    timeline.release(&mut step.task.strand, &mut host);
    let mut strand = step
        .world
        .state
        .acc
        .queues
        .strands
        .remove(&queue)
        .unwrap_or_else(|| timeline.start(Clock::default()));
    timeline.acquire(&mut strand, &host);
    let host = std::mem::replace(&mut step.task.strand, strand);
    // What the queue does to the runtime's state was decided when the host asked for it.
    let history = std::mem::take(&mut step.world.state.acc.history);
    let done = work(step);
    step.world.state.acc.history = history;
    step.world.state.acc.queues.strands.insert(queue, std::mem::replace(&mut step.task.strand, host));
    done
}

/// Orders `queue` after the queues that these operands name, or with none after all.
pub fn wait_for(step: &mut Step, operands: &[Value], queue: Queue) -> Checked<()> {
    let numbers: Vec<i64> = operands.iter().map(|&operand| number(step, operand)).collect::<Checked<_>>()?;
    let mut done = Clock::default();
    for (number, strand) in &mut step.world.state.acc.queues.strands {
        if numbers.is_empty() || numbers.contains(number) {
            step.world.timeline.release(strand, &mut done);
        }
    }
    on_queue(step, queue, |step| {
        step.world.timeline.acquire(&mut step.task.strand, &done);
        Ok(())
    })
}

/// Whether the op's `if` clause, if it has one, is true.
fn is_enabled(step: &Step) -> Checked<bool> {
    step.op.first(Group::If).map_or(Ok(true), |condition| Ok(step.get(condition)?.observed()? == 1))
}

/// Does the current op's `wait` clause and returns its queue. `None` if it has nothing to do for a device.
pub fn enqueue(step: &mut Step) -> Checked<Option<Queue>> {
    if !has_device(step) || !is_enabled(step)? {
        return Ok(None);
    }
    if let Some(device) = step.op.first(Group::DeviceNum)
        && step.signed(device)? != 0
    {
        return unsupported("more than one device");
    }
    let queue = queue_of(step, step.op)?;
    if let Some(waited) = step.op.clause(Group::Wait).or(step.op.isa::<acc::Wait>().then_some(&[])) {
        wait_for(step, waited, queue)?;
    }
    Ok(Some(queue))
}

pub fn wait<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    enqueue(step).and(Flow::DONE)
}

pub fn set<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: acc::Set = step.view()?;
    if enqueue(step)?.is_none() {
        return Flow::DONE;
    } else if !matches!(
        op.device_type(),
        None | Some(DeviceType::Nvidia | DeviceType::Default | DeviceType::None)
    ) {
        return unsupported("a change of the device type");
    }
    if let Some(queue) = op.default_async() {
        step.world.state.acc.queues.default = Some(number(step, queue)?);
    }
    on_queue(step, None, |_| Flow::DONE)
}
