//! The four atomics. With a false `if` they do the same, but not atomically.

use mlir_hunt_ir::{Op, Value};

use crate::datum::Datum;
use crate::dialects::combiner::has_flags;
use crate::dialects::{Combiner, Table};
use crate::memory::Address;
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::race::{Commuting, Mode};
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    ("acc.atomic.read", read),
    ("acc.atomic.write", write),
    ("acc.atomic.update", update),
    ("acc.atomic.capture", |step| Flow::run(step.region(0)?, Vec::new(), Scope::Plain)),
];

fn location(step: &Step, operand: usize) -> Checked<Address> {
    match step.view(operand)? {
        view if view.sizes.is_empty() => view.address(&[]),
        _ => unsupported("an atomic on a memref whose rank is not 0"),
    }
}

/// `atomic`, or else `plain` if the condition of the op or of its capture is false.
fn mode(step: &Step, own_operands: usize, atomic: Option<Commuting>, plain: Mode) -> Checked<Mode> {
    let capture =
        step.task.frames.last().map(|frame| frame.owner).filter(|op: &&Op| op.is("acc.atomic.capture"));
    let conditions =
        step.op.operands.iter().skip(own_operands).chain(capture.iter().flat_map(|op| &op.operands));
    for &condition in conditions {
        if step.get(condition)?.observed()? == 0 {
            return Ok(plain);
        }
    }
    Ok(Mode::Atomic(atomic))
}

fn read<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if step.operand_type(0)?.element() != step.operand_type(1)?.element() {
        return unsupported("an atomic read that converts");
    }
    let datum = step.access(location(step, 0)?, mode(step, 2, Some(Commuting::Read), Mode::Read)?)?.clone();
    step.store(location(step, 1)?, datum).and(Flow::DONE)
}

fn write<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let datum = step.operand(1)?.clone();
    let class = if let Datum::Scalar(Ok(bits)) = datum { Some(Commuting::Write(bits)) } else { None };
    *step.access(location(step, 0)?, mode(step, 2, class, Mode::Write)?)? = datum;
    Flow::DONE
}

/// The combiner by which an update's region joins the old value to one that does not depend on it, and that value.
fn joining(update: &Op) -> Option<(Combiner, Value)> {
    let (region, block) = (update.regions.first()?, update.blocks().next()?);
    let (&[current], [.., last, yielded]) = (&block.arguments[..], &block.ops[..]) else { return None };
    let uses = update.walk().flat_map(|op| &op.operands).filter(|&&operand| operand == current).count();
    let (combiner, [a, b]) = match (last.name.strip_prefix("arith."), &last.operands[..]) {
        _ if uses != 1 || last.results != yielded.operands || has_flags(last) => {
            Combiner::computed_by(region)?
        }
        (Some("subi"), &[a, b]) if a == current => (Combiner::Add, [a, b]),
        (Some(name), &[a, b]) => (Combiner::named(name)?, [a, b]),
        _ => return None,
    };
    ((a == current) != (b == current)).then_some((combiner, if a == current { b } else { a }))
}

fn update<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (address, ty) = (location(step, 0)?, step.operand_type(0)?.element());
    let old = step.world.memory.peek(address).cloned().unwrap_or(Datum::bits(0));
    let new = step.evaluate(step.region(0)?, vec![old.clone()])?.pop().or_unsupported()?;
    let mut class = None;
    if let Some((combiner, term)) = joining(step.op)
        && combiner.is_order_free(ty, old.lane(0)?, step.get(term)?.lane(0)?)
    {
        class = Some(Commuting::Update(combiner));
    }
    *step.access(address, mode(step, 1, class, Mode::Write)?)? = new;
    Flow::DONE
}
