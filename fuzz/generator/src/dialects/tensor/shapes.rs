//! Ops that give elements another shape.

use itertools::izip;
use mlir_hunt_ir::{Attribute, Dim, Type};
use mlir_hunt_ops::tensor;

use super::{MAX_RANK, TENSOR_DYNAMIC_SIZES, Tensor, dims_from, fixed_dims, tensor_type};
use crate::Generator;
use crate::builder::i64_attribute;

impl Generator<'_, '_> {
    pub fn cast_to(&mut self, source: &Tensor, dims: Vec<Dim>) -> Tensor {
        if self.dims_of(source.value) == dims {
            return source.clone();
        }
        let op = tensor::Cast::build().source(source.value);
        source.with(self.emit_one(op, &tensor_type(dims, &source.element)), &source.sizes)
    }
}

pub fn cast(g: &mut Generator) -> Option<()> {
    let source = g.tensor_where(|it| !it.sizes.is_empty())?;
    let dims = fixed_dims(&source.sizes)
        .into_iter()
        .map(|dim| if g.one_in(2) { Dim::Dynamic } else { dim })
        .collect();
    let result = g.cast_to(&source, dims);
    g.define_tensor(result)
}

/// A size that is made of others is static if they all are.
fn dim_of(size: i64, is_static: bool) -> Dim {
    if is_static { Dim::Fixed(size as u64) } else { Dim::Dynamic }
}

pub fn pad(g: &mut Generator) -> Option<()> {
    let source = g.tensor_that(|it| !it.sizes.is_empty())?;
    let [low, high] = [(); 2].map(|()| Vec::from_iter(source.sizes.iter().map(|_| g.pick(&[0, 0, 1, 2]))));
    let sizes = Vec::from_iter(izip!(&low, &source.sizes, &high).map(|(low, size, high)| low + size + high));
    let [low, high] = [low, high].map(|it| g.mixed_indices(&it));
    let dims = izip!(&sizes, g.dims_of(source.value), &low.0, &high.0)
        .map(|(&size, dim, &low, &high)| dim_of(size, dim != Dim::Dynamic && low >= 0 && high >= 0));
    let ty = tensor_type(dims.collect(), &source.element);
    let ((padding, magnitude), indices) =
        (g.scalar_element(&source.element), g.fresh(&vec![Type::Index; sizes.len()]));
    let body = g.region(&indices, false, |g| g.effect(tensor::Yield::NAME, &[padding]));
    let op = tensor::Pad::build().source(source.value).low(&low.1).high(&high.1).static_low(low.0);
    let op = op.static_high(high.0).nofold(g.one_in(6)).body(body);
    let value = g.emit_one(op, &ty);
    g.define_tensor(Tensor { value, sizes, magnitude: magnitude.max(source.magnitude), ..source })
}

pub fn concatenate(g: &mut Generator) -> Option<()> {
    let mut inputs = vec![g.tensor_that(|it| !it.sizes.is_empty())?];
    let (mut sizes, element) = (inputs[0].sizes.clone(), inputs[0].element.clone());
    let dim = g.below(sizes.len());
    for _ in 0..g.below(3) {
        sizes[dim] = if g.one_in(2) { g.some_size() } else { sizes[dim] };
        inputs.push(g.tensor_of(&sizes, &element));
    }
    sizes[dim] = inputs.iter().map(|it| it.sizes[dim]).sum();
    let is_static = |dim: usize| inputs.iter().all(|it| g.dims_of(it.value)[dim] != Dim::Dynamic);
    let dims = sizes.iter().enumerate().map(|(dim, &size)| dim_of(size, is_static(dim))).collect();
    let op =
        tensor::Concat::build().inputs(&Vec::from_iter(inputs.iter().map(|it| it.value))).dim(dim as i64);
    let value = g.emit_one(op, &tensor_type(dims, &element));
    g.define_tensor(Tensor { value, sizes, element, magnitude: inputs.iter().map(|it| it.magnitude).max()? })
}

/// Of groups of these lengths.
fn reassociation(lengths: impl Iterator<Item = usize>) -> Vec<Attribute> {
    let mut dims = (0..).map(i64_attribute);
    lengths.map(|length| Attribute::Array(dims.by_ref().take(length).collect())).collect()
}

pub fn collapse(g: &mut Generator) -> Option<()> {
    let source = g.tensor_that(|it| it.sizes.len() > 1)?;
    let (joined, mut groups) = (1 + g.below(source.sizes.len() - 1), Vec::<(usize, i64, bool)>::new());
    for (position, (&size, dim)) in source.sizes.iter().zip(g.dims_of(source.value)).enumerate() {
        let joins = position == joined || g.one_in(3);
        let (length, outer, is_static) = groups.pop_if(|_| joins).unwrap_or((0, 1, true));
        groups.push((length + 1, outer * size, is_static && dim != Dim::Dynamic));
    }
    let dims = groups.iter().map(|&(_, size, is_static)| dim_of(size, is_static)).collect();
    let op = tensor::CollapseShape::build()
        .src(source.value)
        .reassociation(reassociation(groups.iter().map(|it| it.0)));
    let value = g.emit_one(op, &tensor_type(dims, &source.element));
    g.define_tensor(source.with(value, &Vec::from_iter(groups.iter().map(|it| it.1))))
}

/// Two numbers whose product is `size`.
pub fn factors(g: &mut Generator, size: i64) -> [i64; 2] {
    let divisor = g.pick(&Vec::from_iter((1..=size.max(2)).filter(|divisor| size % divisor == 0)));
    [divisor, size / divisor]
}

pub fn expand(g: &mut Generator) -> Option<()> {
    let source = g.tensor_that(|it| (1..MAX_RANK).contains(&it.sizes.len()))?;
    let split = g.below(source.sizes.len());
    let (mut sizes, mut fixed, mut dynamic) = (Vec::new(), Vec::new(), Vec::new());
    for (position, (&size, dim)) in source.sizes.iter().zip(g.dims_of(source.value)).enumerate() {
        let parts = if position == split { factors(g, size).to_vec() } else { vec![size] };
        let open = (dim == Dim::Dynamic).then(|| g.below(parts.len()));
        for (nth, &part) in parts.iter().enumerate() {
            dynamic.extend((open == Some(nth)).then(|| g.known(part, &Type::Index)));
            fixed.push(if open == Some(nth) { mlir_hunt_ir::DYNAMIC } else { part });
        }
        sizes.extend(parts);
    }
    let groups = reassociation((0..source.sizes.len()).map(|position| 1 + usize::from(position == split)));
    let ty = tensor_type(dims_from(&fixed), &source.element);
    let op = tensor::ExpandShape::build().src(source.value).output_shape(&dynamic).reassociation(groups);
    let value = g.emit_one(op.static_output_shape(fixed), &ty);
    g.define_tensor(source.with(value, &sizes))
}

pub fn reshape(g: &mut Generator) -> Option<()> {
    let source = g.tensor_that(|it| !it.sizes.is_empty())?;
    let sizes = factors(g, source.element_count());
    let extents = sizes.map(|size| g.known(size, &Type::Index));
    let shape = g.emit_one(
        tensor::FromElements::build().elements(&extents),
        &tensor_type(fixed_dims(&[2]), &Type::Index),
    );
    let dims = if g.tries(TENSOR_DYNAMIC_SIZES, 2) { vec![Dim::Dynamic; 2] } else { fixed_dims(&sizes) };
    let value = g.emit_one(
        tensor::Reshape::build().source(source.value).shape(shape),
        &tensor_type(dims, &source.element),
    );
    g.define_tensor(source.with(value, &sizes))
}
