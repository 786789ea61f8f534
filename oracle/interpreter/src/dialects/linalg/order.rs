//! Recognises how a body accumulates into an output, and so whether the order of a reduction can matter.

use itertools::Itertools;
use mlir_hunt_ir::{FloatKind, Op, Type, Value};
use mlir_hunt_ops::{OpExt, arith};

use super::nest::Nest;
use crate::combiner::Combiner;
use crate::dialects::arith::combiners::{has_flags, min_or_max};
use crate::registry;
use crate::step::Step;

#[derive(Clone, Copy)]
pub enum Accumulation {
    /// Commutative and associative.
    Exact,
    /// Adds or subtracts a float, or the product of two.
    Sum(FloatKind, Value, Option<Value>),
    Product(FloatKind, Value),
}

/// Once for each use.
fn users<'m>(nest: &Nest<'m>, value: Value) -> Vec<&'m Op> {
    let ops = nest.block.ops.iter().flat_map(Op::walk);
    ops.flat_map(|op| op.operands.iter().filter(move |&&it| it == value).map(move |_| op)).collect()
}

pub fn definer<'m>(nest: &Nest<'m>, value: Value) -> Option<&'m Op> {
    nest.block.ops.iter().find(|op| op.results == [value])
}

/// If all that is done with `total` is to combine it with a term: the combiner, the term, and the new total.
fn combination(nest: &Nest, total: Value) -> Option<(Combiner, Value, Value)> {
    let (combiner, op, result) = match users(nest, total)[..] {
        [op] if has_flags(op) => return None,
        [op] if (op.isa::<arith::SubI>() || op.isa::<arith::SubF>())
            && op.operands.first() == Some(&total) =>
        {
            (Combiner::Add, op, op)
        }
        [op] => (registry::combiner(op)?, op, op),
        [compare, select] if users(nest, *compare.results.first()?).len() == 1 => {
            (min_or_max(compare.view()?, select.view()?)?, compare, select)
        }
        _ => return None,
    };
    let term = op.operands.iter().copied().find(|&operand| operand != total)?;
    Some((combiner, term, *result.results.first()?))
}

/// `None` if the body does anything else with the output's element.
pub fn accumulation(step: &Step, nest: &Nest, output: usize) -> Option<Accumulation> {
    let total = *nest.block.arguments.get(nest.inputs.len() + output)?;
    let yielded = *nest.block.ops.last()?.operands.get(output)?;
    users(nest, yielded).into_iter().exactly_one().ok()?;
    let first @ (combiner, term, result) = combination(nest, total)?;
    match (step.type_of(total), combiner) {
        (&Type::Float(kind), Combiner::Add) if result == yielded => {
            Some(match definer(nest, term).and_then(Op::view::<arith::MulF>) {
                Some(product) => Accumulation::Sum(kind, product.lhs(), Some(product.rhs())),
                None => Accumulation::Sum(kind, term, None),
            })
        }
        (&Type::Float(kind), Combiner::Mul) if result == yielded => Some(Accumulation::Product(kind, term)),
        (Type::Float(_), Combiner::Add | Combiner::Mul) => None,
        _ => {
            let chain = std::iter::successors(Some(first), |&(.., total)| combination(nest, total));
            let mut links = chain.take(nest.block.ops.len()).take_while(|link| link.0 == combiner);
            links.any(|(.., total)| total == yielded).then_some(Accumulation::Exact)
        }
    }
}
