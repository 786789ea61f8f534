//! Extracting and inserting slices.

use itertools::izip;
use mlir_hunt_ir::{DYNAMIC, Dim, Type, Value};
use mlir_hunt_ops::tensor;

use super::shared::note_reads;
use crate::datum::Datum;
use crate::descriptor::{element_count, row_major_strides, strided_offsets};
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;
use crate::tensor::{Tensor, dims_of};

/// The constants of an op's offsets, sizes and strides, each with the operands that fill their gaps.
type Operands<'a> = [(Option<&'a [i64]>, &'a [Value]); 3];

pub struct Slice {
    offsets: Vec<i64>,
    sizes: Vec<i64>,
    strides: Vec<i64>,
    /// Without the dimensions of size 1 that its type lacks.
    reduced_sizes: Vec<i64>,
}

impl Slice {
    fn new(step: &Step, operands: Operands, ty: &Type) -> Checked<Self> {
        let [offsets, sizes, strides] = operands.map(|(fixed, dynamic)| step.mixed_indices(fixed, dynamic));
        let (offsets, sizes, strides) = (offsets?, sizes?, strides?);
        let mut dims = dims_of(ty)?.or_unsupported()?.iter().peekable();
        let is_kept = |&(_, &fixed): &(&i64, &i64)| {
            dims.next_if_eq(&&if fixed == DYNAMIC { Dim::Dynamic } else { Dim::Fixed(fixed as u64) })
                .is_some()
        };
        let kept = sizes.iter().zip(operands[1].0.or_unsupported()?).filter(is_kept);
        let reduced_sizes: Vec<i64> = kept.map(|(&size, _)| size).collect();
        (element_count(&reduced_sizes) == element_count(&sizes)).then_some(()).or_unsupported()?;
        Ok(Self { offsets, sizes, strides, reduced_sizes })
    }

    /// Where the op puts `source`.
    pub fn of_insertion(step: &Step, op: tensor::SliceInsertion, source: &Tensor) -> Checked<Self> {
        let operands = [
            (op.static_offsets(), op.offsets()),
            (op.static_sizes(), op.sizes()),
            (op.static_strides(), op.strides()),
        ];
        let slice = Self::new(step, operands, step.type_of(op.source()))?;
        if slice.reduced_sizes != source.sizes() {
            return undefined("a tensor is inserted into a slice of another shape");
        }
        Ok(slice)
    }

    /// Of its elements, in a tensor of these sizes.
    pub fn positions(&self, outer_sizes: &[i64]) -> Checked<impl Iterator<Item = usize> + use<>> {
        let ranks = [&self.offsets, &self.sizes, &self.strides].map(Vec::len);
        (ranks == [outer_sizes.len(); 3]).then_some(()).or_unsupported()?;
        let (mut first, mut strides) = (0i64, Vec::new());
        for (&offset, &size, &stride, &outer_size, outer_stride) in
            izip!(&self.offsets, &self.sizes, &self.strides, outer_sizes, row_major_strides(outer_sizes))
        {
            let last = offset.saturating_add(size.saturating_sub(1).saturating_mul(stride));
            let is_inside = match size {
                ..0 => false,
                0 => (0..=outer_size).contains(&offset),
                _ => [offset, last].iter().all(|end| (0..outer_size).contains(end)),
            };
            // Tiling among more threads than there are elements makes one.
            if size == 0 && offset > outer_size {
                return unspecified("an empty slice begins past the end of its tensor");
            } else if !is_inside {
                return undefined("a slice lies outside its tensor");
            } else if stride <= 0 && size > 1 {
                return unspecified("a slice has a stride that is not positive");
            }
            first = first.wrapping_add(offset.wrapping_mul(outer_stride));
            strides.push(stride.wrapping_mul(outer_stride));
        }
        Ok(strided_offsets(first, &self.sizes, &strides).into_iter().map(|position| position as usize))
    }
}

pub fn extract_slice(step: &mut Step) -> Checked<Datum> {
    let op: tensor::ExtractSlice = step.view()?;
    let operands = [
        (op.static_offsets(), op.offsets()),
        (op.static_sizes(), op.sizes()),
        (op.static_strides(), op.strides()),
    ];
    let (source, slice) = (step.tensor(op.source())?, Slice::new(step, operands, step.result_type()?)?);
    let positions: Vec<usize> = slice.positions(source.sizes())?.collect();
    note_reads(step, op.source(), &positions)?;
    step.tensor_from_fn(slice.reduced_sizes, |nth| Ok(source.elements()[positions[nth]])).map(Datum::from)
}

pub fn insert_slice(step: &mut Step) -> Checked<Datum> {
    let op: tensor::SliceInsertion = step.view()?;
    let source = step.tensor(op.source())?;
    let slice = Slice::of_insertion(step, op, &source)?;
    let mut result = step.tensor_to_update(op.dest())?;
    step.world.tensors.work.update(|work| work + source.elements().len() as u64);
    for (position, &element) in slice.positions(result.sizes())?.zip(source.elements()) {
        result.elements_mut()[position] = element;
    }
    Ok(result.into())
}

/// The positions of a block of these sizes, whose first element has the indices `corner`. It must be inside.
pub fn block_positions(
    corner: &[i64],
    sizes: &[i64],
    outer_sizes: &[i64],
) -> Checked<impl Iterator<Item = usize> + use<>> {
    let strides = vec![1; sizes.len()];
    Slice { offsets: corner.to_vec(), sizes: sizes.to_vec(), strides, reduced_sizes: Vec::new() }
        .positions(outer_sizes)
}
