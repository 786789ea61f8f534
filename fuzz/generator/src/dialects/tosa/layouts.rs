//! The ops that only move elements.

use mlir_hunt_ops::tosa;

use super::{MAGNITUDE, constant, result_of, shape, source};
use crate::Generator;
use crate::dialects::tensor::{Tensor, factors};

pub fn transpose(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let mut order = g.some_order(input.sizes.len());
    order.rotate_left(g.below(input.sizes.len().min(2)));
    let op =
        tosa::Transpose::build().input(input.value).perms(Vec::from_iter(order.iter().map(|&it| it as i64)));
    Some(result_of(g, op, &Vec::from_iter(order.iter().map(|&dim| input.sizes[dim])), input))
}

pub fn reshaped(g: &mut Generator, input: &Tensor, sizes: &[i64]) -> Tensor {
    let op = tosa::Reshape::build().input(input.value).shape(shape(g, sizes));
    result_of(g, op, sizes, input)
}

pub fn reshape(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let mut sizes = factors(g, input.element_count()).to_vec();
    if g.one_in(3) {
        sizes.insert(g.below(3), 1);
    }
    Some(reshaped(g, input, &sizes))
}

pub fn reverse(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let op = tosa::Reverse::build().input(input.value).axis(g.below(input.sizes.len()) as i64);
    Some(result_of(g, op, &input.sizes, input))
}

pub fn slice(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let part = |&size: &i64| {
        let start = if g.one_in(2) { 0 } else { g.within(0..=size - 1) };
        (start, if g.one_in(2) { size - start } else { g.within(1..=size - start) })
    };
    let (starts, sizes): (Vec<_>, Vec<_>) = input.sizes.iter().map(part).unzip();
    let op = tosa::Slice::build().input(input.value).start(shape(g, &starts)).size(shape(g, &sizes));
    Some(result_of(g, op, &sizes, input))
}

pub fn pad(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let margins = Vec::from_iter((0..2 * input.sizes.len()).map(|_| g.pick(&[0, 0, 1, 2])));
    let sizes = Vec::from_iter(
        input.sizes.iter().zip(margins.chunks(2)).map(|(size, both)| size + both[0] + both[1]),
    );
    let filler = g.pick(&[0, 0, -2]);
    let op = tosa::Pad::build().input(input.value).padding(shape(g, &margins));
    let op = op.pad_const(constant(g, &[filler], &[1], &input.element));
    Some(result_of(g, op, &sizes, input))
}

pub fn tile(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let multiples = Vec::from_iter(input.sizes.iter().map(|_| g.within(1..=2)));
    let op = tosa::Tile::build().input(input.value).shape(shape(g, &multiples));
    Some(result_of(g, op, &Vec::from_iter(input.sizes.iter().zip(&multiples).map(|(a, b)| a * b)), input))
}

pub fn concatenate(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let (axis, mut sizes) = (g.below(input.sizes.len()), input.sizes.clone());
    sizes[axis] = g.within(1..=2);
    let mut inputs = [input.value, source(g, &sizes, &input.element).value];
    inputs.rotate_left(g.below(2));
    sizes[axis] += input.sizes[axis];
    let result = result_of(g, tosa::Concat::build().inputs(&inputs).axis(axis as i64), &sizes, input);
    Some(Tensor { magnitude: input.magnitude.max(MAGNITUDE), ..result })
}
