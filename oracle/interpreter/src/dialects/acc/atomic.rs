//! The four atomics. With a false `if` they do the same, but not atomically.

use mlir_hunt_ir::Value;
use mlir_hunt_ops::{OpExt, acc, arith};

use crate::combiner::Combiner;
use crate::datum::Datum;
use crate::descriptor::Address;
use crate::dialect::Table;
use crate::dialects::arith::combiners::{COMBINERS, combiner_of_region, has_flags};
use crate::outcome::{Checked, OrUnsupported, undefined, unsupported};
use crate::race::{Commuting, Mode};
use crate::registry;
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    (acc::AtomicRead::NAME, read),
    (acc::AtomicWrite::NAME, write),
    (acc::AtomicUpdate::NAME, update),
    (acc::AtomicCapture::NAME, |step| {
        Flow::run(step.view::<acc::AtomicCapture>()?.body(), Vec::new(), Scope::Plain)
    }),
];

fn location(step: &Step, operand: Value) -> Checked<Address> {
    match step.memref(operand)? {
        view if view.sizes.is_empty() => view.address(&[]),
        _ => unsupported("an atomic on a memref whose rank is not 0"),
    }
}

/// `atomic`, or else `plain` if the condition of the op or of its capture is false.
fn mode(step: &Step, condition: Option<Value>, atomic: Option<Commuting>, plain: Mode) -> Checked<Mode> {
    let capture = step.task.frames.last().and_then(|frame| frame.owner.view());
    for condition in condition.into_iter().chain(capture.and_then(acc::AtomicCapture::if_cond)) {
        if step.get(condition)?.observed()? == 0 {
            return Ok(plain);
        }
    }
    Ok(Mode::Atomic(atomic))
}

fn read<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: acc::AtomicRead = step.view()?;
    if step.type_of(op.x()).element() != step.type_of(op.v()).element() {
        return unsupported("an atomic read that converts");
    }
    let (source, destination) = (location(step, op.x())?, location(step, op.v())?);
    if source == destination {
        return undefined("an atomic read stores to the location that it reads");
    }
    let datum = step.access(source, mode(step, op.if_cond(), Some(Commuting::Read), Mode::Read)?)?.clone();
    step.store(destination, datum).and(Flow::DONE)
}

fn write<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: acc::AtomicWrite = step.view()?;
    let datum = step.get(op.expr())?.clone();
    let class = if let Datum::Scalar(Ok(bits)) = datum { Some(Commuting::Write(bits)) } else { None };
    *step.access(location(step, op.x())?, mode(step, op.if_cond(), class, Mode::Write)?)? = datum;
    Flow::DONE
}

/// The combiner by which an update's region joins the old value to one that does not depend on it, and that value.
fn combiner_of(update: acc::AtomicUpdate) -> Option<(Combiner, Value)> {
    let block = update.body().blocks.first()?;
    let (&[current], [.., last, yielded]) = (&block.arguments[..], &block.ops[..]) else { return None };
    let uses = update.walk().flat_map(|op| &op.operands).filter(|&&operand| operand == current).count();
    let (combiner, [a, b]) = if uses != 1 || last.results != yielded.operands || has_flags(last) {
        combiner_of_region(update.body())?
    } else if let Some(difference) = last.view::<arith::SubI>().filter(|it| it.lhs() == current) {
        (Combiner::Add, [current, difference.rhs()])
    } else {
        (registry::row_for(COMBINERS, last)?, last.operands[..].try_into().ok()?)
    };
    ((a == current) != (b == current)).then_some((combiner, if a == current { b } else { a }))
}

fn update<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: acc::AtomicUpdate = step.view()?;
    let (address, ty) = (location(step, op.x())?, step.type_of(op.x()).element());
    let old = step.world.memory.peek(address).cloned().unwrap_or(Datum::bits(0));
    let new = step.evaluate(op.body(), vec![old.clone()])?.pop().or_unsupported()?;
    let mut class = None;
    if let Some((combiner, term)) = combiner_of(op)
        && combiner.is_order_free(ty, old.lane(0)?, step.get(term)?.lane(0)?)
    {
        class = Some(Commuting::Update(combiner));
    }
    *step.access(address, mode(step, op.if_cond(), class, Mode::Write)?)? = new;
    Flow::DONE
}
