//! The elements of shaped constants, wherever they are written.

use std::borrow::Cow;

use mlir_hunt_ir::{Attribute, Type};

use crate::datum::{Datum, width_of};
use crate::outcome::{Checked, unsupported};
use crate::step::Step;
use crate::tensor::sizes_of;

impl Step<'_, '_> {
    /// Their bits in row-major order, or just one for a splat.
    pub fn constant_elements<'a>(&self, attribute: &'a Attribute, ty: &Type) -> Checked<Cow<'a, [u64]>> {
        if let Attribute::Dense(elements, _) = attribute {
            return Ok(Cow::Borrowed(elements));
        }
        let (width, count) = (width_of(ty)?, ty.shaped().and_then(|shaped| shaped.element_count()));
        let elements = match attribute.resource_key() {
            Some(key) => self.world.blob(key).and_then(|blob| blob.elements(width)),
            // Versions differ in how they pack booleans.
            None => attribute.inline_blob().filter(|_| width > 1).and_then(|blob| blob.elements(width)),
        };
        match elements {
            Some(elements) if Some(elements.len() as u64) == count => Ok(Cow::Owned(elements)),
            _ => unsupported("this kind of constant"),
        }
    }

    pub fn constant(&self, attribute: &Attribute, ty: &Type) -> Checked<Datum> {
        if !matches!(ty, Type::Tensor(_)) {
            return Datum::constant(attribute, ty);
        }
        let (sizes, elements) = (sizes_of(ty, &[])?, self.constant_elements(attribute, ty)?);
        let mut tensor = self.new_tensor(sizes, Ok(elements.first().copied().unwrap_or_default()))?;
        tensor.elements_mut().iter_mut().zip(&*elements).for_each(|(place, &bits)| *place = Ok(bits));
        Ok(tensor.into())
    }
}
