//! The ops that give a tensor another type or shape, or join several.

use itertools::Itertools;
use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::tensor;

use super::slices::block_positions;
use crate::datum::{Datum, Taint, observed, sign_extend, width_of};
use crate::descriptor::element_count;
use crate::dialects::memref::views::groups;
use crate::outcome::{Checked, OrUnsupported, undefined};
use crate::step::Step;

pub fn cast(step: &mut Step) -> Checked<Datum> {
    step.typed_tensor(step.tensor(step.view::<tensor::Cast>()?.source())?, step.result_type()?)
}

pub fn bitcast(step: &mut Step) -> Checked<Datum> {
    let source = step.view::<tensor::Bitcast>()?.source();
    let mut result = step.tensor_to_update(source)?;
    if let Type::Float(kind) = step.type_of(source).element() {
        let nans =
            result.elements_mut().iter_mut().filter(|it| it.is_ok_and(|bits| kind.decode(bits).is_nan()));
        nans.for_each(|element| *element = Err(Taint::UNSPECIFIED));
    }
    step.typed_tensor(result, step.result_type()?)
}

fn reshaped(step: &mut Step, source: Value, sizes: Vec<i64>) -> Checked<Datum> {
    let mut result = step.tensor_to_update(source)?;
    result.reshape(sizes)?;
    // Its buffer would be a view.
    result.allocation = None;
    step.typed_tensor(result, step.result_type()?)
}

fn products(groups: Vec<&[i64]>) -> Vec<i64> {
    groups.into_iter().map(|group| element_count(group) as i64).collect()
}

pub fn collapse_shape(step: &mut Step) -> Checked<Datum> {
    let op: tensor::CollapseShape = step.view()?;
    let sizes = products(groups(op.reassociation(), step.tensor(op.src())?.sizes())?);
    reshaped(step, op.src(), sizes)
}

pub fn expand_shape(step: &mut Step) -> Checked<Datum> {
    let op: tensor::ExpandShape = step.view()?;
    let sizes = step.mixed_indices(op.static_output_shape(), op.output_shape())?;
    if products(groups(op.reassociation(), &sizes)?) != step.tensor(op.src())?.sizes() {
        return undefined("the expanded sizes do not multiply to the source's");
    }
    reshaped(step, op.src(), sizes)
}

/// Observes the elements of a tensor of integers, as signed.
pub fn integers(step: &Step, value: Value) -> Checked<Vec<i64>> {
    let width = width_of(step.type_of(value))?;
    step.tensor(value)?.elements().iter().map(|&element| Ok(sign_extend(observed(element)?, width))).collect()
}

pub fn reshape(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Reshape = step.view()?;
    reshaped(step, op.source(), integers(step, op.shape())?)
}

pub fn concat(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Concat = step.view()?;
    let parts: Vec<_> = op.inputs().iter().map(|&input| step.tensor(input)).try_collect()?;
    let mut sizes = parts.first().or_unsupported()?.sizes().to_vec();
    let dim = op.dim().map(|dim| dim as usize).filter(|&dim| dim < sizes.len()).or_unsupported()?;
    let others = |sizes: &[i64]| (0..).zip(sizes).filter(|it| it.0 != dim).map(|it| *it.1).collect_vec();
    if parts.iter().any(|part| part.sizes().len() != sizes.len() || others(part.sizes()) != others(&sizes)) {
        return undefined("tensors are concatenated that differ in another dimension");
    }
    sizes[dim] = parts.iter().map(|part| part.sizes()[dim]).fold(0, i64::saturating_add);
    let (mut corner, mut result) = (vec![0; sizes.len()], step.new_tensor(sizes, Ok(0))?);
    for part in parts {
        for (position, &element) in
            block_positions(&corner, part.sizes(), result.sizes())?.zip(part.elements())
        {
            result.elements_mut()[position] = element;
        }
        corner[dim] = corner[dim].saturating_add(part.sizes()[dim]);
    }
    step.typed_tensor(result, step.result_type()?)
}
