//! Ops on single elements, and on all elements alike.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::{arith, bufferization, tensor};

use super::{Tensor, tensor_type};
use crate::Generator;

fn some_place(g: &mut Generator) -> Option<(Tensor, Vec<Value>)> {
    let tensor = g.tensor_that(|it| it.element_count() > 0)?;
    let indices = tensor.sizes.iter().map(|&size| g.index_below(size)).collect();
    Some((tensor, indices))
}

pub fn extract(g: &mut Generator) -> Option<()> {
    let (source, indices) = some_place(g)?;
    extract_at(g, &source, &indices)
}

fn extract_at(g: &mut Generator, source: &Tensor, indices: &[Value]) -> Option<()> {
    let element = g.emit_one(tensor::Extract::build().tensor(source.value).indices(indices), &source.element);
    let value =
        if source.is_float() { g.convert(arith::FPToSI::NAME, &[element], &Type::I32) } else { element };
    g.define(value)
}

pub fn extract_known(g: &mut Generator, source: &Tensor) -> Option<()> {
    let place = Vec::from_iter(source.sizes.iter().map(|&size| g.within(0..=size - 1)));
    let indices = Vec::from_iter(place.into_iter().map(|index| g.known(index, &Type::Index)));
    extract_at(g, source, &indices)
}

pub fn insert(g: &mut Generator) -> Option<()> {
    let (dest, indices) = some_place(g)?;
    let (scalar, magnitude) = g.scalar_element(&dest.element);
    let op = tensor::Insert::build().scalar(scalar).dest(dest.value).indices(&indices);
    let value = g.emit_one(op, &g.type_of(dest.value));
    let result = Tensor { value, magnitude: dest.magnitude.max(magnitude), ..dest };
    super::slices::read_parts(g, &result);
    g.define_tensor(result)
}

pub fn dim(g: &mut Generator) -> Option<()> {
    let source = g.tensor_where(|it| !it.sizes.is_empty())?;
    size_of(g, &source)
}

pub fn size_of(g: &mut Generator, source: &Tensor) -> Option<()> {
    let position = g.below(source.sizes.len()) as i64;
    let index = g.literal(position, &Type::Index);
    let size = g.emit_one(tensor::Dim::build().source(source.value).index(index), &Type::Index);
    g.define(size)
}

/// `arith` on whole tensors.
pub fn arithmetic(g: &mut Generator) -> Option<()> {
    let left = g.any_tensor()?;
    if left.is_float() {
        let ty = tensor_type(g.dims_of(left.value), &Type::I32);
        let value = g.convert(arith::FPToSI::NAME, &[left.value], &ty);
        return g.define_tensor(Tensor { value, element: Type::I32, magnitude: 0, ..left });
    }
    let right = g.tensor_like(&left);
    let value = match g.below(4) {
        0 => {
            let condition = g.condition();
            g.select(condition, left.value, right.value)
        }
        _ => {
            let name = g.pick(&[arith::AddI::NAME, arith::SubI::NAME, arith::MulI::NAME, arith::MaxUI::NAME]);
            g.compute(name, &[left.value, right.value])
        }
    };
    g.define_tensor(Tensor { value, ..left })
}

pub fn copy(g: &mut Generator) -> Option<()> {
    let source = g.any_tensor()?;
    let op = bufferization::AllocTensor::build().copy(Some(source.value));
    let value = g.emit_one(op, &g.type_of(source.value));
    g.define_tensor(Tensor { value, ..source })
}
