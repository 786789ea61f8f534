//! What is known of a piece of memory, whichever dialect made it.

use mlir_hunt_ir::{Dim, Type, Value};

use crate::Generator;
use crate::ordering::{Mode, Root};

#[derive(Clone)]
pub struct Buffer {
    pub value: Value,
    pub root: Root,
    pub element: Type,
    /// As they are at run time, whatever the type says.
    pub sizes: Vec<i64>,
    /// As the type has them.
    pub strides: Vec<Option<i64>>,
    pub offset: Option<i64>,
    pub is_on_stack: bool,
}

impl Buffer {
    pub fn element_count(&self) -> i64 {
        self.sizes.iter().product()
    }
}

pub fn packed_strides(dims: &[Dim]) -> Vec<Option<i64>> {
    let size = |dim: &Dim| if let Dim::Fixed(size) = dim { Some(*size as i64) } else { None };
    (1..=dims.len()).map(|inner| dims[inner..].iter().map(size).product()).collect()
}

impl Generator<'_, '_> {
    /// Picks a buffer that has elements and can be accessed in `mode`, and records that access.
    pub fn buffer_for(&mut self, mode: Mode, fits: impl Fn(&Buffer) -> bool) -> Option<Buffer> {
        let recent = self.scope.buffers.iter().rev().take(12).rev();
        let usable = recent
            .filter(|buffer| buffer.element_count() > 0 && fits(buffer) && self.may_access(buffer.root, mode))
            .cloned()
            .collect();
        self.pick_recent(usable).inspect(|buffer| self.record_access(buffer.root, mode))
    }

    /// Describes new memory that has the default layout.
    pub fn describe(&mut self, value: Value, sizes: &[i64], is_on_stack: bool) -> Buffer {
        let ty = self.type_of(value);
        let strides =
            packed_strides(ty.shaped().and_then(|shaped| shaped.dims.as_deref()).unwrap_or_default());
        let (root, element) = (self.new_root(), ty.element().clone());
        self.record_access(root, Mode::Write);
        Buffer { value, root, element, sizes: sizes.to_vec(), strides, offset: Some(0), is_on_stack }
    }

    pub fn own(&mut self, buffer: Buffer, is_freed: bool) -> Buffer {
        self.scope.buffers.push(buffer.clone());
        self.scope.owned.push((buffer.clone(), is_freed));
        buffer
    }
}
