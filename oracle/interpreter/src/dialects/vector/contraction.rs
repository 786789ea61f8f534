//! Sums of products.

use mlir_hunt_ir::{AffineExpr, AffineMap, FloatKind, Type};
use mlir_hunt_ops::vector::{self, CombiningKind};

use super::lanes::{Projection, build, lane_count, signed_shape};
use super::masks::Masking;
use super::reduction::totals_from;
use super::total::{Total, combiner_of};
use crate::combiner::Combiner;
use crate::datum::{Scalar, Taint, sign_extend, truncate, width_of};
use crate::dialect::Table;
use crate::dialects::gpu::lockstep::unless_repeated;
use crate::dialects::math::fused;
use crate::outcome::{Checked, OrUnsupported, unspecified, unsupported};
use crate::step::Step;
use crate::task::Next;

pub const OPS: Table = &[
    (vector::Contraction::NAME, |step| unless_repeated(step, contract)),
    (vector::OuterProduct::NAME, outer_product),
];

fn iterators_of(map: &AffineMap) -> Checked<Vec<usize>> {
    let iterator = |expr: &AffineExpr| if let AffineExpr::Dim(dim) = expr { Some(*dim) } else { None };
    map.results.iter().map(iterator).collect::<Option<_>>().or_unsupported()
}

/// Widens the bits of an operand's lane to the result's type.
fn promotion<'t>(from: &'t Type, to: &'t Type) -> Checked<impl Fn(u64) -> u64> {
    let (narrow, wide) = (width_of(from)?, width_of(to)?);
    let is_widened = match (from, to) {
        (Type::Float(_), Type::Float(FloatKind::Small(_))) => false,
        (Type::Float(_), Type::Float(_)) | (Type::Integer(..), Type::Integer(..)) => narrow < wide,
        _ => false,
    };
    if from != to && !is_widened {
        return unsupported(format_args!("a contraction of {from} into {to}"));
    }
    Ok(move |bits| match (from, to) {
        (Type::Float(from), Type::Float(to)) => to.encode(from.decode(bits)),
        _ => truncate(sign_extend(bits, narrow).into(), wide),
    })
}

/// A lowering may or may not fuse a product with its addition, which shows if the product rounds.
fn product_to_add(ty: &Type, a: Scalar, b: Scalar) -> Scalar {
    let product = Combiner::Mul.apply(ty, a, b)?;
    let Type::Float(kind) = ty else { return Ok(product) };
    let [a, b, rounded] = [a?, b?, product].map(|bits| kind.decode(bits));
    // Near the least `f64`, an error could be too small to be seen.
    let is_exact = a.mul_add(b, -rounded) == 0.0 && rounded.abs() > f64::MIN_POSITIVE / f64::EPSILON;
    let is_special = [a, b].iter().any(|factor| *factor == 0.0 || !factor.is_finite());
    if is_exact || is_special { Ok(product) } else { Err(Taint::UNSPECIFIED) }
}

fn contract<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Contraction = step.view()?;
    let (ty, kind) = (step.result_type()?.element(), op.kind().unwrap_or(CombiningKind::Add));
    let mut space = vec![1; op.iterator_types().or_unsupported()?.len()];
    let mut operands = Vec::new();
    for (value, map) in [op.lhs(), op.rhs(), op.acc()].into_iter().zip(op.maps().or_unsupported()?) {
        let (shape, iterators) = (signed_shape(step.type_of(value))?, iterators_of(map)?);
        for (&iterator, &size) in iterators.iter().zip(&shape) {
            *space.get_mut(iterator).or_unsupported()? = size;
        }
        operands.push((shape, iterators));
    }
    // The documentation adds the products up first, and the lowerings combine each by the kind.
    if kind != CombiningKind::Add && lane_count(&space) > lane_count(&operands.get(2).or_unsupported()?.0) {
        return unspecified("a contraction combines several products by another kind than `add`");
    }
    step.world.consume_fuel(lane_count(&space) as u64)?;
    let [to_lhs, to_rhs, to_acc] = [0, 1, 2].map(|operand| {
        let (shape, iterators) = &operands[operand];
        Projection::new(&space, shape, iterators.iter().copied().map(Some))
    });
    let (to_lhs, to_rhs, to_acc) = (to_lhs?, to_rhs?, to_acc?);
    let promote = promotion(step.type_of(op.lhs()).element(), ty)?;
    let (lhs, rhs, masking) = (step.get(op.lhs())?, step.get(op.rhs())?, Masking::around(step)?);
    let mut totals = totals_from(step, Some(kind), op.acc())?;
    for point in 0..lane_count(&space) {
        let (a, b) = (lhs.lane(to_lhs.of(point))?.map(&promote), rhs.lane(to_rhs.of(point))?.map(&promote));
        let product = match kind {
            CombiningKind::Add => product_to_add(ty, a, b),
            _ => Combiner::Mul.apply(ty, a, b),
        };
        totals.get_mut(to_acc.of(point)).or_unsupported()?.extend(masking.term(point, product)?);
    }
    build(step, |lane| totals.get(lane).map(Total::value).or_unsupported())
}

/// Here the documentation promises to fuse a product of floats with its addition.
fn outer_product<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::OuterProduct = step.view()?;
    let ty = step.result_type()?.element();
    let combiner =
        Some(op.kind().map_or(Combiner::Add, combiner_of)).filter(|it| it.is_for(ty)).or_unsupported()?;
    width_of(ty)?;
    let (lhs, rhs, masking) = (step.get(op.lhs())?, step.get(op.rhs())?, Masking::around(step)?);
    let columns = lane_count(&signed_shape(step.type_of(op.rhs()))?);
    build(step, |lane| {
        let (a, b) = (lhs.lane(lane / columns)?, rhs.lane(lane % columns)?);
        let acc = op.acc().map(|acc| step.get(acc)?.lane(lane)).transpose()?;
        let value = match (acc, ty, combiner) {
            (None, ..) => Combiner::Mul.apply(ty, a, b),
            (Some(acc), &Type::Float(kind), Combiner::Add) => fused_bits(kind, [a, b, acc]),
            (Some(acc), ..) => combiner.apply(ty, Combiner::Mul.apply(ty, a, b), acc),
        };
        match (masking.term(lane, value)?, acc) {
            (Some(value), _) => Ok(value),
            (None, Some(acc)) if masking.passthru.is_none() => Ok(acc),
            (None, _) => masking.passed_through(lane),
        }
    })
}

fn fused_bits(kind: FloatKind, [a, b, c]: [Scalar; 3]) -> Scalar {
    kind.try_encode(fused(kind, [a?, b?, c?].map(|bits| kind.decode(bits)))).ok_or(Taint::UNSPECIFIED)
}
