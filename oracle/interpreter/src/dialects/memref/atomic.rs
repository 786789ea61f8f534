//! Atomic updates of memory.

use mlir_hunt_ops::memref;

use super::address;
use crate::combiner::Combiner;
use crate::datum::{Datum, Scalar, width_of};
use crate::descriptor::Address;
use crate::dialect::Table;
use crate::dialects::arith::combiners::{combiner_of_atomic, combiner_of_region};
use crate::handlers::leave;
use crate::outcome::{Checked, OrUnsupported, unspecified};
use crate::race::{Commuting, Mode, Side};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (memref::AtomicRMW::NAME, read_modify_write),
    (memref::GenericAtomicRMW::NAME, generic_read_modify_write),
    (memref::AtomicYield::NAME, leave),
];

/// Records an update, by a combiner and its second operand if it is one, and returns the old value.
pub fn begin_update(
    step: &mut Step,
    address: Address,
    update: Option<(Combiner, Scalar)>,
) -> Checked<Scalar> {
    let ty = step.result_type()?;
    width_of(ty)?;
    if step.task.side == Side::Kernel && step.world.memory.is_private(address.allocation) {
        return unspecified("a kernel makes an atomic access to private memory");
    }
    let old = step.world.memory.peek(address).map_or(Ok(Ok(0)), |cell| cell.lane(0))?;
    let is_observed = step.world.is_used(step.result()?);
    let commuting =
        update.filter(|(combiner, operand)| !is_observed && combiner.is_order_free(ty, old, *operand));
    step.access(address, Mode::Atomic(commuting.map(|(combiner, _)| Commuting::Update(combiner))))?;
    Ok(old)
}

fn read_modify_write<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::AtomicRMW = step.view()?;
    let (address, operand) = (address(step, op.memref(), op.indices())?, step.get(op.value())?.lane(0)?);
    let combiner = combiner_of_atomic(op.kind().or_unsupported()?);
    let old = begin_update(step, address, combiner.map(|combiner| (combiner, operand)))?;
    let ty = step.result_type()?;
    step.world
        .memory
        .poke(address, Datum::Scalar(combiner.map_or(operand, |combiner| combiner.apply(ty, old, operand))));
    Ok(Flow::Result(Datum::Scalar(old)))
}

/// The documentation says that the result is "the latest value that was stored", for this op as for the one above.
/// Both are lowered to return the value that they replace.
fn generic_read_modify_write<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::GenericAtomicRMW = step.view()?;
    let (address, region) = (address(step, op.memref(), op.indices())?, op.atomic_body());
    let current = *region.blocks.first().and_then(|block| block.arguments.first()).or_unsupported()?;
    let update = match combiner_of_region(region) {
        Some((combiner, [a, b])) if (a == current) != (b == current) => {
            Some((combiner, step.get(if a == current { b } else { a })?.lane(0)?))
        }
        _ => None,
    };
    let old = Datum::Scalar(begin_update(step, address, update)?);
    let new = step.evaluate(region, vec![old.clone()])?.pop().or_unsupported()?;
    step.world.memory.poke(address, new);
    Ok(Flow::Result(old))
}
