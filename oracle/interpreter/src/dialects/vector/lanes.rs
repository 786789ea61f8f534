//! From the lanes of one shape to those of another.

use mlir_hunt_ir::Type;

use crate::datum::{Datum, Scalar, shape_of};
use crate::descriptor::row_major_strides;
use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

/// Makes the op's result.
pub fn build<'m>(step: &Step<'_, 'm>, lane: impl FnMut(usize) -> Checked<Scalar>) -> Next<'m> {
    Datum::from_lanes(step.result_type()?, lane).map(Flow::Result)
}

/// Each size is at least 1.
pub fn signed_shape(ty: &Type) -> Checked<Vec<i64>> {
    Ok(shape_of(ty)?.into_iter().map(|size| size as i64).collect())
}

pub fn lane_count(shape: &[i64]) -> usize {
    shape.iter().fold(1, |count, &size| count.saturating_mul(size as usize))
}

/// Takes each lane of a shape to a lane of another vector, which moves by a stride with each index.
pub struct Projection {
    shape: Vec<i64>,
    strides: Vec<i64>,
    first: i64,
}

impl Projection {
    /// `dims` has, for each dimension of `target`, the one of `shape` that indexes it, if any does.
    pub fn new(
        shape: &[i64],
        target: &[i64],
        dims: impl IntoIterator<Item = Option<usize>>,
    ) -> Checked<Self> {
        let mut strides = vec![0; shape.len()];
        for (dim, stride) in dims.into_iter().zip(row_major_strides(target)) {
            if let Some(dim) = dim {
                *strides.get_mut(dim).or_unsupported()? += stride;
            }
        }
        Ok(Self { shape: shape.to_vec(), strides, first: 0 })
    }

    /// Onto a block of `target`'s last dimensions, whose corner has these leading indices.
    pub fn onto_block(shape: &[i64], target: &[i64], corner: &[i64]) -> Checked<Self> {
        let outer = target.len().checked_sub(shape.len()).or_unsupported()?;
        let terms =
            corner.iter().zip(row_major_strides(target)).map(|(index, stride)| index.wrapping_mul(stride));
        let dims = (0..target.len()).map(|dim| dim.checked_sub(outer));
        Ok(Self { first: terms.fold(0, i64::wrapping_add), ..Self::new(shape, target, dims)? })
    }

    pub fn of(&self, mut lane: usize) -> usize {
        let mut target = self.first;
        for (&size, &stride) in self.shape.iter().zip(&self.strides).rev() {
            target = target.wrapping_add((lane % size as usize) as i64 * stride);
            lane /= size as usize;
        }
        target as usize
    }
}
