//! Generic ops that are what a named op would be, or differ from that in one thing.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::linalg::IteratorType;

use super::body::{Binary, negated, region};
use super::generic::{Operand, build};
use super::select;
use crate::Generator;
use crate::dialects::affine::projection;
use crate::dialects::tensor::Tensor;

/// The loops of both inputs and of the output. The last is the reduction.
const CONTRACTIONS: &[[&[usize]; 3]] = &[
    [&[0, 2], &[2, 1], &[0, 1]],
    [&[0, 2], &[2, 1], &[0, 1]],
    [&[2, 0], &[2, 1], &[0, 1]],
    [&[0, 2], &[1, 2], &[0, 1]],
    [&[0, 2], &[2, 1], &[1, 0]],
    [&[0, 1, 3], &[0, 3, 2], &[0, 1, 2]],
    [&[0, 1], &[1], &[0]],
];

fn define(g: &mut Generator, op: Op, init: &Tensor, magnitude: i64) -> Option<()> {
    let result = g.emit_into(op, init, magnitude);
    g.define_tensor(result)
}

pub fn pointwise(g: &mut Generator) -> Option<()> {
    let left = g.any_tensor()?;
    let (sizes, element) = (left.sizes.clone(), left.element.clone());
    let (right, reads_init) = (g.tensor_of(&sizes, &element), g.one_in(6));
    let init = if reads_init { g.tensor_of(&sizes, &element) } else { g.unread_init(&sizes, &element) };
    let identity = projection(sizes.len(), &Vec::from_iter(0..sizes.len()));
    let operands = [left, right, init].map(|it| (it, identity.clone()));
    let (body, magnitude) = region(g, &operands.each_ref().map(|it| &it.0), |g, arguments| {
        let [a, b] = if reads_init { [0, 2] } else { g.pick(&[[0, 1], [0, 1], [1, 0], [1, 0], [0, 0]]) };
        let binary = if g.one_in(3) { Binary::Sub } else { g.pick(&Binary::ALL) };
        vec![binary.apply(g, arguments[a], arguments[b])]
    });
    define(
        g,
        build(&operands[..2], &operands[2..], &vec![IteratorType::Parallel; sizes.len()], body),
        &operands[2].0,
        magnitude,
    )
}

pub fn contraction(g: &mut Generator) -> Option<()> {
    let (loops, element) = (g.pick(CONTRACTIONS), g.any_tensor()?.element);
    let count = 1 + loops.iter().copied().flatten().max()?;
    let sizes = Vec::from_iter((0..count).map(|_| g.within(1..=3)));
    let mut operand = |dims: &[usize], is_init| -> Operand {
        let own = select(&sizes, dims);
        (
            if is_init { g.accumulator(&own, &element) } else { g.tensor_of(&own, &element) },
            projection(count, dims),
        )
    };
    let operands = [operand(loops[0], false), operand(loops[1], false), operand(loops[2], true)];
    let (body, magnitude) = region(g, &operands.each_ref().map(|it| &it.0), |g, arguments| {
        let (mut factors, mut product, mut sum) = ([arguments[0], arguments[1]], Binary::Mul, Binary::Add);
        match g.below(8) {
            0 | 1 => factors[0] = negated(g, factors[0], &element),
            2 => factors[1] = factors[0],
            3 => product = Binary::Sub,
            4 => sum = Binary::combiner(g, &element),
            _ => factors.rotate_left(g.below(2)),
        }
        let term = product.apply(g, factors[0], factors[1]);
        vec![sum.accumulate(g, arguments[2], term, sizes[count - 1])]
    });
    let mut iterators = vec![IteratorType::Parallel; count];
    iterators[count - 1] = IteratorType::Reduction;
    define(g, build(&operands[..2], &operands[2..], &iterators, body), &operands[2].0, magnitude)
}
