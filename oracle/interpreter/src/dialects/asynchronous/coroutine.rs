//! `async.coro`: the form in which reference counts are inserted, so that those passes can be judged one by one.
//!
//! `async.coro.suspend` splits the function in two. The present activation takes the suspend edge and returns. A
//! new task, with a copy of its values, takes the resume edge when the runtime was asked to resume it.

use mlir_hunt_ir::Op;

use crate::clock::Strand;
use crate::datum::Datum;
use crate::dialects::Table;
use crate::outcome::{Checked, OrUnsupported, undefined, unsupported};
use crate::step::Step;
use crate::task::{Flow, Frame, Next, Parked, Role, Scope, Task};

pub const OPS: Table = &[
    ("async.coro.id", |_| Ok(Flow::Result(Datum::bits(0)))),
    ("async.coro.begin", begin),
    ("async.coro.save", |step| step.operand(0).cloned().map(Flow::Result)),
    ("async.coro.suspend", suspend),
    ("async.coro.free", |step| coroutine(step, 1).map(|coroutine| coroutine.unfreed = None).and(Flow::DONE)),
    ("async.coro.end", end),
    ("async.runtime.resume", |step| request_resumption(step, 0, None)),
    ("async.runtime.await_and_resume", await_and_resume),
];

pub struct Coroutine<'m> {
    /// The op that allocated the frame, until it is freed.
    pub unfreed: Option<&'m Op>,
    /// The strand on which it is to resume, and the object that must be ready first.
    resumption: Option<(Strand, Option<usize>)>,
}

fn coroutine<'a, 'm>(step: &'a mut Step<'_, 'm>, operand: usize) -> Checked<&'a mut Coroutine<'m>> {
    let handle = step.operand(operand)?.handle()?;
    let coroutine = step.world.asynchronous.coroutines.get_mut(handle).or_unsupported()?;
    if coroutine.unfreed.is_some() {
        Ok(coroutine)
    } else {
        undefined("a coroutine is used after it is freed")
    }
}

fn begin<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let coroutines = &mut step.world.asynchronous.coroutines;
    coroutines.push(Coroutine { unfreed: Some(step.op), resumption: None });
    Ok(Flow::Result(Datum::Handle(coroutines.len() - 1)))
}

fn request_resumption<'m>(step: &mut Step<'_, 'm>, operand: usize, awaited: Option<usize>) -> Next<'m> {
    let strand = step.world.timeline.fork(&mut step.task.strand);
    match coroutine(step, operand)?.resumption.replace((strand, awaited)) {
        Some(_) => undefined("a coroutine is resumed twice"),
        None => Flow::DONE,
    }
}

fn await_and_resume<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let awaited = step.operand(0)?.handle()?;
    step.add_references(awaited, 0)?;
    request_resumption(step, 1, Some(awaited))
}

fn suspend<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let &[suspend_block, resume_block, _] = &step.op.successors[..] else { return None.or_unsupported() };
    let Some((strand, awaited)) = coroutine(step, 0)?.resumption.take() else {
        return unsupported("a coroutine that does not arrange its own resumption");
    };
    step.world.burn(step.task.environment.len() as u64 / 4)?;
    let mut task = Task::new(Role::Resumed, strand, step.task.environment.clone());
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
        Some(object) => step.after_ready(object, resume),
        None => resume(step),
    });
    Ok(Flow::Spawn(Box::new((Parked { task, op: step.op, then }, Flow::Jump(suspend_block, Vec::new())))))
}

fn end<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if step.task.role == Role::Resumed && step.task.callers.is_empty() {
        Ok(Flow::Leave(Vec::new()))
    } else {
        Flow::DONE
    }
}
