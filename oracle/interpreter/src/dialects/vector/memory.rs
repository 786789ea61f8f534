//! Loading and storing vectors.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::vector;

use crate::datum::{Datum, shape_of, width_of};
use crate::descriptor::Address;
use crate::outcome::{Checked, undefined, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

/// The consecutive elements that a vector of type `ty` covers, from these indices on.
fn addresses(step: &Step, memref: Value, indices: &[Value], ty: &Type) -> Checked<Vec<Address>> {
    let (view, mut indices) = (step.memref(memref)?, step.indices(indices)?);
    let (&[lanes], Some(&first)) = (&shape_of(ty)?[..], indices.last()) else {
        return unsupported("this shape of vector in memory");
    };
    if step.type_of(memref).element() != ty.element() || !matches!(width_of(ty)?, 8 | 16 | 32 | 64) {
        return unsupported("this kind of vector in memory");
    } else if lanes > 1 && view.strides.last() != Some(&1) {
        return undefined("a vector is accessed in memory that is not contiguous");
    }
    let last = indices.len() - 1;
    (0..lanes as i64)
        .map(|lane| {
            indices[last] = first.saturating_add(lane);
            view.address(&indices).or_else(|_| unspecified("a vector in memory is out of bounds"))
        })
        .collect()
}

pub fn load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (op, ty) = (step.view::<vector::Load>()?, step.result_type()?);
    let addresses = addresses(step, op.base(), op.indices(), ty)?;
    Datum::from_lanes(ty, |lane| step.load(addresses[lane])?.lane(0)).map(Flow::Result)
}

pub fn store<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Store = step.view()?;
    let value = op.value_to_store();
    for (lane, address) in
        addresses(step, op.base(), op.indices(), step.type_of(value))?.into_iter().enumerate()
    {
        step.store(address, Datum::Scalar(step.get(value)?.lane(lane)?))?;
    }
    Flow::DONE
}
