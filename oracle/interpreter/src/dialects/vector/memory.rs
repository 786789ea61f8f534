//! Loading and storing blocks of elements that lie side by side.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::{OpExt, memref, vector};

use super::access::{Base, Place};
use super::lanes::{lane_count, signed_shape};
use crate::datum::{Datum, observed, width_of};
use crate::descriptor::delinearise;
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (vector::Load::NAME, |step| {
        let op: vector::Load = step.view()?;
        load(step, op.base(), &step.indices(op.indices())?)
    }),
    (vector::Store::NAME, |step| {
        let op: vector::Store = step.view()?;
        store(step, op.base(), &step.indices(op.indices())?, op.value_to_store())
    }),
    (vector::MaskedLoad::NAME, load_under_mask),
    (vector::ExpandLoad::NAME, load_under_mask),
    (vector::MaskedStore::NAME, store_under_mask),
    (vector::CompressStore::NAME, store_under_mask),
    (vector::TypeCast::NAME, type_cast),
];

/// The indices of each element of the block that begins at `corner`, and extends along the last dimensions.
fn block_from(base: &Base, corner: &[i64]) -> Checked<Vec<Vec<i64>>> {
    if base.block.iter().rev().skip(corner.len()).any(|&size| size > 1) {
        return unsupported("this shape of vector in memory");
    }
    let element = |nth: usize| {
        let (mut indices, offsets) = (corner.to_vec(), delinearise(nth as u64, &base.block));
        for (index, offset) in indices.iter_mut().rev().zip(offsets.into_iter().rev()) {
            *index = index.saturating_add(offset);
        }
        indices
    };
    Ok((0..lane_count(&base.block)).map(element).collect())
}

fn whole_block(step: &Step, memref: Value, corner: &[i64], ty: &Type) -> Checked<(Base, Vec<Place>)> {
    let (view, base) = (step.memref(memref)?, Base::new(step, memref, ty)?);
    let block = block_from(&base, corner)?;
    if base.block.last() > Some(&1) && view.strides.last() != Some(&1) {
        undefined("a vector is accessed in memory that is not contiguous")
    } else if !block.iter().all(|indices| base.contains(indices)) {
        unspecified("a vector in memory is out of bounds")
    } else {
        Ok((base, block.into_iter().map(Some).collect()))
    }
}

pub fn load<'m>(step: &mut Step<'_, 'm>, memref: Value, corner: &[i64]) -> Next<'m> {
    let (base, places) = whole_block(step, memref, corner, step.result_type()?)?;
    base.read(step, &places, |_| None.or_unsupported())
}

pub fn store<'m>(step: &mut Step<'_, 'm>, memref: Value, corner: &[i64], vector: Value) -> Next<'m> {
    let (base, places) = whole_block(step, memref, corner, step.type_of(vector))?;
    base.write(step, &places, vector)
}

/// An expanding load and a compressing store go on to the next element only after a lane that is on.
fn masked_block(step: &Step, base: &Base, corner: &[Value], mask: Value) -> Checked<Vec<Place>> {
    let is_packed = step.op.isa::<vector::ExpandLoad>() || step.op.isa::<vector::CompressStore>();
    if is_packed && base.block.len() != 1 {
        return unsupported("this shape of vector in memory");
    }
    let mut block = block_from(base, &step.indices(corner)?)?.into_iter();
    let place = |&bit| match observed(bit)? {
        0 if is_packed => Ok(None),
        0 => block.next().map(|_| None).or_unsupported(),
        _ => block.next().map(Some).or_unsupported(),
    };
    let places: Vec<Place> = step.get(mask)?.lanes()?.iter().map(place).collect::<Checked<_>>()?;
    // Upstream's folds of reshapes count on a row running on into the next.
    let is_in_later_row = |indices: &Vec<i64>| match (&indices[..], &base.sizes[..]) {
        ([outer @ .., row, column], [.., length]) if *length > 0 && column >= length => {
            base.contains(&[outer, &[row.saturating_add(column / length), column % length]].concat())
        }
        _ => false,
    };
    if places.iter().flatten().any(is_in_later_row) {
        return unspecified("a vector in memory runs on into the next row");
    }
    Ok(places)
}

fn load_under_mask<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::LoadUnderMask = step.view()?;
    let base = Base::new(step, op.base(), step.result_type()?)?;
    let (places, pass_thru) =
        (masked_block(step, &base, op.indices(), op.mask())?, step.get(op.pass_thru())?.clone());
    base.read(step, &places, |lane| pass_thru.lane(lane))
}

fn store_under_mask<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::StoreUnderMask = step.view()?;
    let base = Base::new(step, op.base(), step.type_of(op.value_to_store()))?;
    base.write(step, &masked_block(step, &base, op.indices(), op.mask())?, op.value_to_store())
}

fn type_cast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let source = step.view::<vector::TypeCast>()?.memref();
    let (from, to) = (step.type_of(source), step.result_type()?);
    // Lowered code takes a row to be aligned to its size.
    let row_bytes = |ty: &Type| -> Checked<i64> {
        Ok(signed_shape(ty.element())?.pop().unwrap_or(1) * i64::from(width_of(ty.element())?.div_ceil(8)))
    };
    let stated = step.world.defining_op(source).and_then(|op| op.view::<memref::Allocation>()?.alignment());
    if row_bytes(to)? > row_bytes(from)?.max(stated.unwrap_or(1)) {
        return unspecified("memory is seen as vectors for which it may not be aligned");
    }
    let view = step.recast(&*step.memref(source)?, from, to)?;
    Ok(Flow::Result(Datum::MemRef(view.into())))
}
