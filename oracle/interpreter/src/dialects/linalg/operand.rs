//! The operands of `linalg`'s ops, whether scalars, tensors or buffers, as tensors.

use std::rc::Rc;

use mlir_hunt_ir::{Type, Value};

use crate::datum::{Datum, Taint, width_of};
use crate::descriptor::MemRef;
use crate::outcome::{Checked, unsupported};
use crate::step::Step;
use crate::tensor::Tensor;

pub enum Operand {
    /// A scalar is one of rank 0.
    Value(Rc<Tensor>),
    Buffer(Rc<MemRef>),
}

impl Operand {
    pub fn of(step: &Step, value: Value) -> Checked<Self> {
        let ty = step.type_of(value);
        width_of(ty)?;
        Ok(match ty {
            Type::Tensor(_) => Self::Value(step.tensor(value)?),
            Type::MemRef(_) => Self::Buffer(step.memref(value)?),
            Type::Vector(_) => {
                return unsupported(format_args!("an operand of type {ty} of `{}`", step.op.name));
            }
            _ => Self::Value(step.new_tensor(Vec::new(), step.get(value)?.lane(0)?)?.into()),
        })
    }

    pub fn sizes(&self) -> &[i64] {
        match self {
            Self::Value(tensor) => tensor.sizes(),
            Self::Buffer(view) => &view.sizes,
        }
    }

    pub fn buffer(&self) -> Option<&Rc<MemRef>> {
        if let Self::Buffer(view) = self { Some(view) } else { None }
    }
}

/// Reads just these positions, since an access to another could race.
pub fn load(step: &mut Step, view: &MemRef, positions: impl IntoIterator<Item = usize>) -> Checked<Tensor> {
    let mut tensor = step.new_tensor(view.sizes.clone(), Err(Taint::UNINITIALISED))?;
    for position in positions {
        tensor.elements_mut()[position] = step.load(view.address_at(position))?.lane(0)?;
    }
    Ok(tensor)
}

pub fn store(
    step: &mut Step,
    view: &MemRef,
    tensor: &Tensor,
    positions: impl IntoIterator<Item = usize>,
) -> Checked<()> {
    (positions.into_iter()).try_for_each(|position| {
        step.store(view.address_at(position), Datum::Scalar(tensor.elements()[position]))
    })
}
