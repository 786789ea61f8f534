//! Slices, which often overlap, or go back to the place that they came from.

use mlir_hunt_ir::{Dim, Value};
use mlir_hunt_ops::tensor;

use super::{Tensor, dims_from, tensor_type};
use crate::Generator;

/// Offsets, sizes and strides, each as a static list and its operands.
#[derive(Clone)]
pub struct Slice {
    pub lists: [(Vec<i64>, Vec<Value>); 3],
    /// At run time, and in the type. Both lack the dimensions that are dropped.
    pub sizes: Vec<i64>,
    pub dims: Vec<Dim>,
}

impl Slice {
    fn placed(g: &mut Generator, outer: &[i64], sizes: &[i64]) -> Self {
        let (mut offsets, mut strides) = (Vec::new(), Vec::new());
        for (&outer, &size) in outer.iter().zip(sizes) {
            let stride = if 2 * size - 1 <= outer && g.one_in(2) { 2 } else { 1 };
            let extent = (size - 1).max(0) * stride + 1;
            offsets.push(g.within(0..=outer - extent));
            strides.push(stride);
        }
        let lists = [g.mixed_indices(&offsets), g.mixed_indices(sizes), (strides, Vec::new())];
        Self { dims: dims_from(&lists[1].0), sizes: sizes.to_vec(), lists }
    }

    /// It may drop dimensions of size 1.
    fn any(g: &mut Generator, outer: &[i64]) -> Self {
        let size = |g: &mut Generator, outer: i64| if g.one_in(3) { outer } else { g.within(1..=outer) };
        let sizes = Vec::from_iter(outer.iter().map(|&outer| size(g, outer)));
        let mut slice = Self::placed(g, outer, &sizes);
        for dim in (0..sizes.len()).rev() {
            if slice.dims[dim] == Dim::Fixed(1) && g.one_in(3) {
                slice.dims.remove(dim);
                slice.sizes.remove(dim);
            }
        }
        slice
    }

    pub fn extract(&self, g: &mut Generator, source: &Tensor) -> Tensor {
        let [offsets, sizes, strides] = self.lists.clone();
        let op = tensor::ExtractSlice::build().source(source.value).offsets(&offsets.1).sizes(&sizes.1);
        let op = op.static_offsets(offsets.0).static_sizes(sizes.0).static_strides(strides.0);
        source.with(g.emit_one(op, &tensor_type(self.dims.clone(), &source.element)), &self.sizes)
    }

    pub fn insert(&self, g: &mut Generator, source: &Tensor, dest: &Tensor) -> Tensor {
        let ([offsets, sizes, strides], source) = (self.lists.clone(), g.cast_to(source, self.dims.clone()));
        let op = tensor::InsertSlice::build().source(source.value).dest(dest.value).offsets(&offsets.1);
        let op = op.sizes(&sizes.1).static_offsets(offsets.0).static_sizes(sizes.0).static_strides(strides.0);
        let value = g.emit_one(op, &g.type_of(dest.value));
        Tensor { value, magnitude: dest.magnitude.max(source.magnitude), ..dest.clone() }
    }

    /// Ends the body of an `scf.forall`.
    pub fn insert_in_parallel(&self, g: &mut Generator, source: Value, dest: Value) {
        let [offsets, sizes, strides] = self.lists.clone();
        let op = tensor::ParallelInsertSlice::build()
            .source(source)
            .dest(dest)
            .offsets(&offsets.1)
            .sizes(&sizes.1);
        g.emit(op.static_offsets(offsets.0).static_sizes(sizes.0).static_strides(strides.0), &[]);
    }
}

impl Generator<'_, '_> {
    pub fn slice_of(&mut self, source: &Tensor, sizes: &[i64]) -> Tensor {
        Slice::placed(self, &source.sizes, sizes).extract(self, source)
    }
}

pub fn extract(g: &mut Generator) -> Option<()> {
    let source = g.tensor_that(Tensor::can_be_sliced)?;
    let result = Slice::any(g, &source.sizes).extract(g, &source);
    g.define_tensor(result)
}

pub fn insert(g: &mut Generator) -> Option<()> {
    let dest = g.tensor_that(Tensor::can_be_sliced)?;
    let mut slice = Slice::any(g, &dest.sizes);
    let is_in_place = g.one_in(2);
    if is_in_place {
        let old = slice.extract(g, &dest);
        g.define_tensor(old);
        g.produce_any();
    }
    let source = g.tensor_of(&slice.sizes, &dest.element);
    if slice.sizes.len() == dest.sizes.len() && g.one_in(3) {
        slice = Slice::placed(g, &dest.sizes, &slice.sizes);
    }
    let result = slice.insert(g, &source, &dest);
    // Rewrites forward it to a read, or let the read pass it by, as the two overlap or not.
    if g.one_in(4) {
        let again = slice.extract(g, &result);
        g.define_tensor(again);
    }
    read_parts(g, &result);
    g.define_tensor(result)
}

/// Of a tensor that was just written.
pub fn read_parts(g: &mut Generator, source: &Tensor) {
    for _ in 0..g.pick(&[0, 0, 1, 2, 3]) {
        if source.can_be_sliced() && g.one_in(3) {
            let part = Slice::any(g, &source.sizes).extract(g, source);
            g.define_tensor(part);
        } else {
            super::elements::extract_known(g, source);
        }
    }
}
