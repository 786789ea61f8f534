//! `tensor.gather` and `tensor.scatter`.

use itertools::Itertools;
use mlir_hunt_ir::Value;
use mlir_hunt_ops::tensor;

use super::shapes::integers;
use super::slices::block_positions;
use crate::datum::Datum;
use crate::descriptor::element_count;
use crate::outcome::{Checked, OrUnsupported, undefined};
use crate::step::Step;
use crate::tensor::dims_of;

/// The slices of a tensor that some coordinates pick.
struct Selection {
    /// Of all their elements, slice by slice.
    positions: Vec<usize>,
    /// Of the tensor that holds them side by side.
    sizes: Vec<i64>,
}

impl Selection {
    /// `packed` is the tensor of slices, whose rank says whether it keeps the indexed `dims`.
    fn new(
        step: &mut Step,
        whole: &[i64],
        indices: Value,
        dims: &[i64],
        is_unique: bool,
        packed: Value,
    ) -> Checked<Self> {
        let (coordinates, indices) = (integers(step, indices)?, step.tensor(indices)?);
        let (&length, leading) = indices.sizes().split_last().or_unsupported()?;
        let is_valid = length > 0
            && length as usize == dims.len()
            && dims.iter().all(|&dim| (dim as usize) < whole.len());
        is_valid.then_some(()).or_unsupported()?;
        if is_unique && !coordinates.chunks(dims.len()).all_unique() {
            return undefined("coordinates that are stated to be unique are not");
        }
        let slice =
            (0..).zip(whole).map(|(dim, &size)| if dims.contains(&dim) { 1 } else { size }).collect_vec();
        let keeps_rank =
            dims_of(step.type_of(packed))?.or_unsupported()?.len() == leading.len() + whole.len();
        let trailing = (0..).zip(&slice).filter(|(dim, _)| keeps_rank || !dims.contains(dim)).map(|it| it.1);
        let sizes = leading.iter().chain(trailing).copied().collect_vec();
        step.world.consume_fuel(element_count(&sizes))?;
        let (mut positions, mut corner) = (Vec::new(), vec![0; whole.len()]);
        for point in coordinates.chunks(dims.len()) {
            dims.iter().zip(point).for_each(|(&dim, &index)| corner[dim as usize] = index);
            positions.extend(block_positions(&corner, &slice, whole)?);
        }
        Ok(Self { positions, sizes })
    }
}

pub fn gather(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Gather = step.view()?;
    let (source, dims) = (step.tensor(op.source())?, op.gather_dims().or_unsupported()?);
    let Selection { positions, sizes } =
        Selection::new(step, source.sizes(), op.indices(), dims, op.unique(), step.result()?)?;
    step.typed_tensor(
        step.tensor_from_fn(sizes, |nth| Ok(source.elements()[positions[nth]]))?,
        step.result_type()?,
    )
}

pub fn scatter(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Scatter = step.view()?;
    let (source, dims) = (step.tensor(op.source())?, op.scatter_dims().or_unsupported()?);
    let mut result = step.tensor_to_update(op.dest())?;
    let selection = Selection::new(step, result.sizes(), op.indices(), dims, true, op.source())?;
    if selection.sizes != source.sizes() {
        return undefined("a tensor is inserted into a slice of another shape");
    }
    for (position, &element) in selection.positions.into_iter().zip(source.elements()) {
        result.elements_mut()[position] = element;
    }
    Ok(result.into())
}
