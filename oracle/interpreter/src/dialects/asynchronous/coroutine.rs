//! `async.coro`: the form in which reference counts are inserted, so that those passes can be judged one by one.
//!
//! `async.coro.suspend` splits the function in two. The present activation takes the suspend edge and returns. A
//! new task, with a copy of its values, takes the resume edge when the runtime was asked to resume it.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::asynchronous;

use super::Role;
use super::objects::add_references;
use super::waiting::after_ready;
use crate::clock::Strand;
use crate::datum::Datum;
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, undefined, unsupported};
use crate::step::Step;
use crate::task::{Flow, Frame, Next, Parked, Scope};

pub const OPS: Table = &[
    (asynchronous::CoroId::NAME, |_| Ok(Flow::Result(Datum::bits(0)))),
    (asynchronous::CoroBegin::NAME, begin),
    (asynchronous::CoroSave::NAME, |step| {
        step.get(step.view::<asynchronous::CoroSave>()?.handle()).cloned().map(Flow::Result)
    }),
    (asynchronous::CoroSuspend::NAME, suspend),
    (asynchronous::CoroFree::NAME, free),
    (asynchronous::CoroEnd::NAME, end),
    (asynchronous::RuntimeResume::NAME, |step| {
        request_resumption(step, step.view::<asynchronous::RuntimeResume>()?.handle(), None)
    }),
    (asynchronous::RuntimeAwaitAndResume::NAME, await_and_resume),
];

pub struct Coroutine<'m> {
    /// The op that allocated the frame, until it is freed.
    pub unfreed: Option<&'m Op>,
    /// The strand on which it is to resume, and the object that must be ready first.
    resumption: Option<(Strand, Option<usize>)>,
}

fn coroutine<'a, 'm>(step: &'a mut Step<'_, 'm>, handle: Value) -> Checked<&'a mut Coroutine<'m>> {
    let handle = step.get(handle)?.handle()?;
    let coroutine = step.world.state.asynchronous.coroutines.get_mut(handle).or_unsupported()?;
    if coroutine.unfreed.is_some() {
        Ok(coroutine)
    } else {
        undefined("a coroutine is used after it is freed")
    }
}

fn begin<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let coroutines = &mut step.world.state.asynchronous.coroutines;
    coroutines.push(Coroutine { unfreed: Some(step.op), resumption: None });
    Ok(Flow::Result(Datum::Handle(coroutines.len() - 1)))
}

fn free<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    coroutine(step, step.view::<asynchronous::CoroFree>()?.handle())?.unfreed = None;
    Flow::DONE
}

fn request_resumption<'m>(step: &mut Step<'_, 'm>, handle: Value, awaited: Option<usize>) -> Next<'m> {
    let strand = step.world.timeline.fork(&mut step.task.strand);
    match coroutine(step, handle)?.resumption.replace((strand, awaited)) {
        Some(_) => undefined("a coroutine is resumed twice"),
        None => Flow::DONE,
    }
}

fn await_and_resume<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: asynchronous::RuntimeAwaitAndResume = step.view()?;
    let awaited = step.get(op.operand())?.handle()?;
    add_references(step, awaited, 0)?;
    request_resumption(step, op.handle(), Some(awaited))
}

fn suspend<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: asynchronous::CoroSuspend = step.view()?;
    let (suspend_block, resume_block) = op.suspend_dest().zip(op.resume_dest()).or_unsupported()?;
    let Some((strand, awaited)) = coroutine(step, op.state())?.resumption.take() else {
        return unsupported("a coroutine that does not arrange its own resumption");
    };
    step.world.consume_fuel(step.task.environment.len() as u64 / 4)?;
    let mut task = Role::Resumed.new_task(strand, step.task.environment.clone());
    let frame = step.task.frames.last_mut().filter(|frame| frame.scope != Scope::Plain).or_unsupported()?;
    let allocas = std::mem::take(&mut frame.allocas);
    task.frames.push(Frame {
        scope: Scope::Allocation,
        allocas,
        then: Box::new(|_, _| Ok(Flow::Exit)),
        ..*frame
    });
    let resume = move |_: &mut Step<'_, 'm>| Ok(Flow::Jump(resume_block, Vec::new()));
    let then = Box::new(move |step: &mut Step<'_, 'm>, _| match awaited {
        Some(object) => after_ready(step, object, resume),
        None => resume(step),
    });
    Ok(Flow::Spawn(Box::new((Parked { task, op: step.op, then }, Flow::Jump(suspend_block, Vec::new())))))
}

fn end<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if step.task.state.asynchronous == Role::Resumed && step.task.callers.is_empty() {
        Ok(Flow::Leave(Vec::new()))
    } else {
        Flow::DONE
    }
}
