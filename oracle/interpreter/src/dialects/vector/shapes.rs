//! Changes of shape, and slices.

use mlir_hunt_ops::vector;

use super::lanes::{Projection, build, lane_count, signed_shape};
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::Next;

pub const OPS: Table = &[
    (vector::ShapeCast::NAME, shape_cast),
    (vector::Broadcast::NAME, broadcast),
    (vector::Transpose::NAME, transpose),
    (vector::ExtractStridedSlice::NAME, extract_slice),
    (vector::InsertStridedSlice::NAME, insert_slice),
];

fn shape_cast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let source = step.get(step.view::<vector::ShapeCast>()?.source())?;
    build(step, |lane| source.lane(lane))
}

fn broadcast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let source = step.view::<vector::Broadcast>()?.source();
    let (from, to) = (signed_shape(step.type_of(source))?, signed_shape(step.result_type()?)?);
    let added = to.len().saturating_sub(from.len());
    let dims = from.iter().zip(added..).map(|(&size, dim)| (size > 1).then_some(dim));
    let (source, projection) = (step.get(source)?, Projection::new(&to, &from, dims)?);
    build(step, |lane| source.lane(projection.of(lane)))
}

fn transpose<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Transpose = step.view()?;
    let (from, to) = (signed_shape(step.type_of(op.vector()))?, signed_shape(step.result_type()?)?);
    let permutation = op.permutation().or_unsupported()?;
    let dims = (0..from.len() as i64).map(|dim| permutation.iter().position(|&moved| moved == dim));
    let (source, projection) = (step.get(op.vector())?, Projection::new(&to, &from, dims)?);
    build(step, |lane| source.lane(projection.of(lane)))
}

fn require_unit(strides: Option<Vec<i64>>) -> Checked<()> {
    if strides.or_unsupported()?.iter().all(|&stride| stride == 1) {
        Ok(())
    } else {
        unsupported("a slice of a vector with strides other than 1")
    }
}

fn extract_slice<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::ExtractStridedSlice = step.view()?;
    require_unit(op.strides())?;
    let (whole, slice) = (signed_shape(step.type_of(op.source()))?, signed_shape(step.result_type()?)?);
    let projection = Projection::onto_block(&slice, &whole, &op.offsets().or_unsupported()?)?;
    let source = step.get(op.source())?;
    build(step, |lane| source.lane(projection.of(lane)))
}

fn insert_slice<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::InsertStridedSlice = step.view()?;
    require_unit(op.strides())?;
    let (whole, slice) =
        (signed_shape(step.result_type()?)?, signed_shape(step.type_of(op.value_to_store()))?);
    let projection = Projection::onto_block(&slice, &whole, &op.offsets().or_unsupported()?)?;
    let (mut lanes, value) = (step.get(op.dest())?.lanes()?.to_vec(), step.get(op.value_to_store())?);
    for lane in 0..lane_count(&slice) {
        *lanes.get_mut(projection.of(lane)).or_unsupported()? = value.lane(lane)?;
    }
    build(step, |lane| lanes.get(lane).copied().or_unsupported())
}
