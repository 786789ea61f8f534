//! Freeing buffers by ownership, and freeing tensors.

use itertools::Itertools;
use mlir_hunt_ops::{bufferization, memref};

use super::sharing::make_stale_since;
use crate::datum::Datum;
use crate::dialect::Table;
use crate::dialects::memref::free;
use crate::memory::Storage;
use crate::outcome::unspecified;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table =
    &[(bufferization::Dealloc::NAME, dealloc), (bufferization::DeallocTensor::NAME, dealloc_tensor)];

fn dealloc<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: bufferization::Dealloc = step.view()?;
    let allocation_of = |buffer| step.memref(buffer).map(|it| step.world.memory.original_of(it.allocation));
    let mut owned = Vec::new();
    for (&buffer, &condition) in op.memrefs().iter().zip(op.conditions()) {
        if step.get(condition)?.observed()? == 1 {
            owned.push((allocation_of(buffer)?, buffer));
        }
    }
    // With nothing to free, nothing is compared, so a retained buffer may be poison.
    if owned.is_empty() {
        return Ok(Flow::Results(vec![Datum::bits(0); op.retained().len()]));
    }
    let retained: Vec<usize> = op.retained().iter().copied().map(allocation_of).try_collect()?;
    for &(allocation, buffer) in owned.iter().unique_by(|(allocation, _)| allocation) {
        if !retained.contains(&allocation) {
            free(step, buffer, Storage::Heap, memref::Alloc::NAME)?;
        }
    }
    let is_owned = |allocation: &usize| owned.iter().any(|(owned, _)| owned == allocation);
    Ok(Flow::Results(retained.iter().map(|allocation| Datum::bits(is_owned(allocation).into())).collect()))
}

/// Which tensors have a buffer of their own is up to bufferization, so a mistake here is never certain.
fn dealloc_tensor<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let allocation = match step.get(step.view::<bufferization::DeallocTensor>()?.tensor())? {
        Datum::Tensor(tensor) => tensor.allocation,
        _ => None,
    };
    match allocation {
        Some(serial) if step.world.state.bufferization.freed_tensors.insert(serial) => {
            make_stale_since(step.world, serial);
            Flow::DONE
        }
        _ => unspecified("a tensor is freed that may have no allocation of its own"),
    }
}
