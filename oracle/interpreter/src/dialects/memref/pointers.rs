//! The addresses of allocations, by which lowered deallocation tells aliases. A program that takes one runs again with
//! other addresses, and must give the same result.

use mlir_hunt_ops::memref;

use crate::datum::{Datum, Taint};
use crate::dialect::{Rerun, Table};
use crate::dialects::bufferization::may_be_shared;
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::world::World;

pub const OPS: Table = &[(memref::ExtractAlignedPointerAsIndex::NAME, pointer)];

#[derive(Default)]
pub struct Placement {
    is_observed: bool,
    is_alternative: bool,
}

fn pointer<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let view = step.memref(step.view::<memref::ExtractAlignedPointerAsIndex>()?.source())?;
    let allocation = step.world.memory.original_of(view.allocation);
    if may_be_shared(step.world, allocation) {
        return Ok(Flow::Result(Datum::Scalar(Err(Taint::UNSPECIFIED))));
    }
    let placement = &mut step.world.state.memref.placement;
    placement.is_observed = true;
    // They differ in order, distance and alignment.
    let (first, stride) =
        if placement.is_alternative { (i64::MAX, -0x3_0000_0002) } else { (1 << 32, 1 << 32) };
    Ok(Flow::Result(Datum::index(first.wrapping_add((allocation as i64).wrapping_mul(stride)))))
}

pub fn reruns(world: &World) -> Vec<Rerun> {
    let rerun = || Rerun {
        configure: Box::new(|world| world.state.memref.placement.is_alternative = true),
        message: "the result depends on the addresses of allocations",
    };
    Vec::from_iter(world.state.memref.placement.is_observed.then(rerun))
}
