//! The ops that compute with single elements.

use mlir_hunt_ir::{Attribute, Op, Type};
use mlir_hunt_ops::tosa;

use super::{bits_of, constant, element, inferred_result_of, result_of, source};
use crate::Generator;
use crate::dialects::tensor::Tensor;

/// For the other side of an op that broadcasts.
fn partner(g: &mut Generator, input: &Tensor) -> Tensor {
    if g.one_in(6) {
        return input.clone();
    }
    let sizes = Vec::from_iter(input.sizes.iter().map(|&size| if g.one_in(4) { 1 } else { size }));
    source(g, &sizes, &input.element)
}

pub fn binary(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let for_any =
        [tosa::Add::NAME, tosa::Sub::NAME, tosa::Mul::NAME, tosa::Maximum::NAME, tosa::Minimum::NAME];
    let for_integers =
        [tosa::BitwiseAnd::NAME, tosa::BitwiseOr::NAME, tosa::BitwiseXor::NAME, tosa::IntDiv::NAME];
    let name =
        if input.element == Type::I32 && g.one_in(3) { g.pick(&for_integers) } else { g.pick(&for_any) };
    let other = partner(g, input);
    let mut operands =
        if g.one_in(2) { vec![input.value, other.value] } else { vec![other.value, input.value] };
    if name == tosa::IntDiv::NAME {
        let divisor = g.pick(&[1, -1, 2, -3]);
        operands = vec![input.value, constant(g, &[divisor], &other.sizes, &Type::I32)];
    } else if name == tosa::Mul::NAME {
        let shift = if input.element == Type::I32 { g.pick(&[0, 0, 1, 2]) } else { 0 };
        operands.push(constant(g, &[shift], &[1], &Type::int(8)));
    }
    let magnitude = if name == tosa::Mul::NAME {
        input.magnitude * other.magnitude
    } else {
        2 * input.magnitude.max(other.magnitude)
    };
    let result = inferred_result_of(g, Op::new(name).with_operands(&operands), &input.sizes, input);
    Some(Tensor { magnitude, ..result })
}

pub fn unary(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let mut op = Op::new(g.pick(&[tosa::Abs::NAME, tosa::Negate::NAME, tosa::Identity::NAME]))
        .with_operands(&[input.value]);
    if op.is(tosa::Negate::NAME) {
        op.operands.extend([constant(g, &[0], &[1], &input.element); 2]);
    }
    Some(inferred_result_of(g, op, &input.sizes, input))
}

pub fn clamp(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let least = g.within(-4..=2);
    let [least, greatest] = [least, least + g.within(0..=4)]
        .map(|it| Attribute::from_bits(bits_of(it, &input.element), &input.element));
    let op = tosa::Clamp::build().input(input.value).min_val(least?).max_val(greatest?);
    Some(Tensor { magnitude: 6, ..result_of(g, op, &input.sizes, input) })
}

/// To another type, perhaps by way of a narrow one.
pub fn cast(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let last = element(g);
    // The specification has no cast between a boolean and a float.
    let widths = if input.is_float() || matches!(last, Type::Float(_)) { &[8, 16][..] } else { &[1, 8, 16] };
    let narrow = g.one_in(2).then(|| Type::int(g.pick(widths))).filter(|_| input.magnitude < 128);
    let to = |tensor: Tensor, element| {
        result_of(g, tosa::Cast::build().input(tensor.value), &input.sizes, &Tensor { element, ..tensor })
    };
    Some(narrow.into_iter().chain([last]).fold(input.clone(), to))
}

fn comparison(g: &mut Generator, input: &Tensor, other: &Tensor) -> Tensor {
    let name = g.pick(&[tosa::Greater::NAME, tosa::GreaterEqual::NAME, tosa::Equal::NAME]);
    let op = Op::new(name).with_operands(&[input.value, other.value]);
    result_of(g, op, &input.sizes, &Tensor { element: Type::I1, ..input.clone() })
}

pub fn select(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let [bound, other] = [(); 2].map(|()| partner(g, input));
    let op = tosa::Select::build().condition(comparison(g, input, &bound).value);
    let [yes, no] = if g.one_in(2) { [input, &other] } else { [&other, input] };
    let result = result_of(g, op.on_true(yes.value).on_false(no.value), &input.sizes, input);
    Some(Tensor { magnitude: input.magnitude.max(other.magnitude), ..result })
}

pub fn reduce(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let (axis, mut sizes) = (g.below(input.sizes.len()), input.sizes.clone());
    let terms = std::mem::replace(&mut sizes[axis], 1);
    let name = g.pick(&[tosa::ReduceSum::NAME, tosa::ReduceMax::NAME, tosa::ReduceMin::NAME]);
    let op = tosa::Reduce::build(name).input(input.value).axis(axis as i64);
    Some(Tensor { magnitude: terms * input.magnitude, ..result_of(g, op, &sizes, input) })
}

pub fn conditional(g: &mut Generator, input: &Tensor) -> Option<Tensor> {
    let [a, b] = [(); 2].map(|()| source(g, &[], &Type::I32));
    let (condition, mut magnitude) = (comparison(g, &a, &b).value, input.magnitude);
    let [then, otherwise] = [binary, unary].map(|link| {
        g.region(&[], false, |g| {
            let result = link(g, input).unwrap_or_else(|| input.clone());
            magnitude = magnitude.max(result.magnitude);
            g.effect(tosa::Yield::NAME, &[result.value]);
        })
    });
    let op = tosa::CondIf::build().condition(condition).then_graph(then).else_graph(otherwise);
    Some(Tensor { magnitude, ..result_of(g, op, &input.sizes, input) })
}
