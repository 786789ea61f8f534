//! Making an op, or changing one.

use std::borrow::BorrowMut;
use std::marker::PhantomData;

use mlir_hunt_ir::{Attribute, Op, Region, Value};

use crate::definition::Layout;

/// Has a method to set each operand, attribute and region that the view `V` has one to get. They go in any order.
///
/// `V::build()` makes one that owns a new op, and `V::edit(&mut op)` one that changes an op in place.
pub struct Builder<V, O = Op> {
    op: O,
    layout: Layout,
    /// Of each group of operands.
    lengths: Vec<usize>,
    view: PhantomData<V>,
}

impl<V> Builder<V> {
    pub(crate) fn new(name: &str, layout: Layout, regions: usize) -> Self {
        let mut op = Op::new(name);
        op.regions.resize_with(regions, Region::default);
        let mut builder = Self { op, layout, lengths: vec![0; layout.0.len()], view: PhantomData };
        builder.write_segment_sizes();
        builder
    }

    pub fn results(mut self, results: &[Value]) -> Self {
        self.op.results = results.to_vec();
        self
    }

    pub fn finish(self) -> Op {
        self.op
    }
}

impl<V> From<Builder<V>> for Op {
    fn from(builder: Builder<V>) -> Self {
        builder.op
    }
}

impl<'a, V> Builder<V, &'a mut Op> {
    /// The op must fit the layout.
    pub(crate) fn editing(op: &'a mut Op, layout: Layout) -> Self {
        let lengths = (0..layout.0.len()).map(|group| layout.range(op, group).len()).collect();
        Self { op, layout, lengths, view: PhantomData }
    }
}

impl<V, O: BorrowMut<Op>> Builder<V, O> {
    pub(crate) fn op_mut(&mut self) -> &mut Op {
        self.op.borrow_mut()
    }

    pub(crate) fn set_operands(mut self, group: usize, values: &[Value]) -> Self {
        let start: usize = self.lengths[..group].iter().sum();
        let length = std::mem::replace(&mut self.lengths[group], values.len());
        self.op_mut().operands.splice(start..start + length, values.iter().copied());
        self.write_segment_sizes();
        self
    }

    fn write_segment_sizes(&mut self) {
        if self.layout.has_segment_sizes() {
            self.op.borrow_mut().set_segment_sizes(&self.lengths);
        }
    }

    /// One that the op has stays in its dictionary.
    pub(crate) fn set_attribute(mut self, name: &str, value: Option<Attribute>, is_property: bool) -> Self {
        let op = self.op_mut();
        let is_property =
            op.properties.get(name).is_some() || is_property && op.attributes.get(name).is_none();
        let dictionary = if is_property { &mut op.properties } else { &mut op.attributes };
        match value {
            Some(value) => dictionary.set(name, value),
            None => _ = dictionary.remove(name),
        }
        self
    }
}
