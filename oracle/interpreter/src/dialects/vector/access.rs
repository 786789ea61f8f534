//! Moving a vector from or to a memref or a tensor, once an op has said which elements it means.

use mlir_hunt_ir::{Type, Value};

use crate::datum::{Datum, Scalar, shape_of, width_of};
use crate::handlers::speculatable;
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

/// The indices of an element, or `None` where none is accessed.
pub type Place = Option<Vec<i64>>;

/// The memref or tensor of an access.
pub struct Base {
    value: Value,
    is_tensor: bool,
    pub sizes: Vec<i64>,
    /// The vector's shape in elements. If those are vectors themselves, it lacks their dimensions.
    pub block: Vec<i64>,
    /// The lanes of one element.
    lanes: usize,
}

impl Base {
    /// `vector` is the type that is read or written.
    pub fn new(step: &Step, value: Value, vector: &Type) -> Checked<Self> {
        let (is_tensor, element) =
            (matches!(step.type_of(value), Type::Tensor(_)), step.type_of(value).element());
        let (shape, inner) = (shape_of(vector)?, shape_of(element)?);
        // Lowerings pack the lanes of other widths, though a memref does not pack its elements.
        let has_one_layout = is_tensor || element == vector || matches!(width_of(vector)?, 8 | 16 | 32 | 64);
        let Some(block) = shape
            .strip_suffix(&inner[..])
            .filter(|_| has_one_layout && element.element() == vector.element())
        else {
            return unsupported("this kind of vector in memory");
        };
        let sizes =
            if is_tensor { step.tensor(value)?.sizes().to_vec() } else { step.memref(value)?.sizes.clone() };
        let block = block.iter().map(|&size| size as i64).collect();
        Ok(Self { value, is_tensor, sizes, block, lanes: inner.iter().product() })
    }

    pub fn contains(&self, indices: &[i64]) -> bool {
        indices.len() == self.sizes.len()
            && indices.iter().zip(&self.sizes).all(|(index, &size)| (0..size).contains(index))
    }

    /// Makes the op's result. `otherwise` gets each lane that has no place.
    pub fn read<'m>(
        &self,
        step: &mut Step<'_, 'm>,
        places: &[Place],
        otherwise: impl Fn(usize) -> Checked<Scalar>,
    ) -> Next<'m> {
        let (ty, source) =
            (step.result_type()?, self.is_tensor.then(|| step.tensor(self.value)).transpose()?);
        let result =
            Datum::from_lanes(ty, |lane| match (places.get(lane / self.lanes).or_unsupported()?, &source) {
                (None, _) => otherwise(lane),
                (Some(indices), Some(tensor)) => tensor.get(indices),
                (Some(indices), None) => {
                    step.load(step.memref(self.value)?.address(indices)?)?.lane(lane % self.lanes)
                }
            });
        if self.is_tensor { speculatable(result.map(Flow::Result)) } else { result.map(Flow::Result) }
    }

    /// Gives the new tensor, if the base is one.
    pub fn write<'m>(&self, step: &mut Step<'_, 'm>, places: &[Place], vector: Value) -> Next<'m> {
        let vector = step.get(vector)?.clone();
        let mut written = places.iter().enumerate().filter_map(|(nth, place)| Some((nth, place.as_ref()?)));
        if self.is_tensor {
            let mut tensor = step.tensor_to_update(self.value)?;
            let outcome = written.try_for_each(|(lane, indices)| tensor.set(indices, vector.lane(lane)?));
            return speculatable(outcome.map(|()| Flow::Result(tensor.into())));
        }
        let (view, element) = (step.memref(self.value)?, step.type_of(self.value).element());
        for (nth, indices) in written {
            let datum = Datum::from_lanes(element, |lane| vector.lane(nth * self.lanes + lane))?;
            step.store(view.address(indices)?, datum)?;
        }
        Flow::DONE
    }
}
