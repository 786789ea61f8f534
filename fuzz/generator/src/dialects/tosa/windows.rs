//! Sums of products, of `f32`.

use mlir_hunt_ir::{FloatKind, Type};
use mlir_hunt_ops::tosa;

use super::layouts::reshaped;
use super::{MAGNITUDE, constant, result_of, source};
use crate::Generator;
use crate::dialects::tensor::{Tensor, factors};

const F32: Type = Type::Float(FloatKind::F32);

pub fn matmul(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    (input.element == F32).then_some(())?;
    let ([rows, terms], columns) = (factors(g, input.element_count()), g.within(1..=3));
    let (left, right) = (reshaped(g, input, &[1, rows, terms]), source(g, &[1, terms, columns], &F32));
    let zero = constant(g, &[0], &[1], &F32);
    let op = tosa::MatMul::build().a(left.value).b(right.value).a_zp(zero).b_zp(zero);
    Some(Tensor {
        magnitude: terms * MAGNITUDE * input.magnitude,
        ..result_of(g, op, &[1, rows, columns], input)
    })
}

pub fn convolution(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    (input.element == F32).then_some(())?;
    let [height, rest] = factors(g, input.element_count());
    let [width, channels] = factors(g, rest);
    let (image, filters) = (reshaped(g, input, &[1, height, width, channels]), g.within(1..=2));
    let margins = Vec::from_iter((0..4).map(|_| g.pick(&[0, 0, 1])));
    let padded = [height + margins[0] + margins[1], width + margins[2] + margins[3]];
    let window = padded.map(|size| if g.one_in(2) { 1 } else { g.within(1..=size.min(2)) });
    // A stride must divide what the window moves over.
    let strides = [0, 1].map(|dim| if (padded[dim] - window[dim]) % 2 == 0 && g.one_in(3) { 2 } else { 1 });
    let [rows, columns] = [0, 1].map(|dim| (padded[dim] - window[dim]) / strides[dim] + 1);
    let (name, weights, depth) = match g.one_in(2) {
        true => (tosa::Conv2D::NAME, [filters, window[0], window[1], channels], filters),
        false => (tosa::DepthwiseConv2D::NAME, [window[0], window[1], channels, filters], channels * filters),
    };
    let (weights, bias, zero) =
        (source(g, &weights, &F32), source(g, &[depth], &F32), constant(g, &[0], &[1], &F32));
    let op = tosa::Convolution::build(name).input(image.value).weight(weights.value).bias(bias.value);
    let op = op
        .input_zp(zero)
        .weight_zp(zero)
        .pad(margins)
        .stride(strides.to_vec())
        .dilation(vec![1, 1])
        .acc_type(F32);
    let magnitude = weights.element_count() * MAGNITUDE * input.magnitude + MAGNITUDE;
    Some(Tensor { magnitude, ..result_of(g, op, &[1, rows, columns, depth], input) })
}
