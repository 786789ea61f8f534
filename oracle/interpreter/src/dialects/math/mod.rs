//! `math`. The ops in this file have exact results.

mod approximate;

use std::cmp::Ordering;

use mlir_hunt_ir::FloatKind;
use mlir_hunt_ops::math;

use super::arith::float::{arithmetic, inspect, kind_of};
use super::arith::integer::operand_width;
use crate::combiner::extreme;
use crate::datum::{Taint, sign_extend, truncate};
use crate::dialect::{Dialect, Table};
use crate::outcome::unspecified;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, approximate::OPS],
    is_effect_free: true,
    reruns: Some(approximate::other_errors),
    ..Dialect::DEFAULT
};

pub type State<'m> = approximate::Approximations;

const OPS: Table = &[
    (math::AbsF::NAME, |step| arithmetic(step, |[a]| Ok(a.abs()))),
    (math::Ceil::NAME, |step| arithmetic(step, |[a]| Ok(a.ceil()))),
    (math::Floor::NAME, |step| arithmetic(step, |[a]| Ok(a.floor()))),
    (math::Round::NAME, |step| arithmetic(step, |[a]| Ok(a.round()))),
    (math::RoundEven::NAME, |step| arithmetic(step, |[a]| Ok(a.round_ties_even()))),
    (math::Trunc::NAME, |step| arithmetic(step, |[a]| Ok(a.trunc()))),
    (math::Sqrt::NAME, |step| arithmetic(step, |[a]| Ok(a.sqrt()))),
    (math::CopySign::NAME, |step| {
        arithmetic(step, |[a, b]| if b.is_nan() { Err(Taint::UNSPECIFIED) } else { Ok(a.copysign(b)) })
    }),
    (math::Fma::NAME, fused_multiply_add),
    (math::ClampF::NAME, |step| arithmetic(step, clamp)),
    (math::IsNaN::NAME, |step| inspect(step, |[a]| Ok(a.is_nan().into()))),
    (math::IsInf::NAME, |step| inspect(step, |[a]| Ok(a.is_infinite().into()))),
    (math::IsFinite::NAME, |step| inspect(step, |[a]| Ok(a.is_finite().into()))),
    (math::IsNormal::NAME, is_normal),
    (math::AbsI::NAME, |step| of_bits(step, |bits, width| sign_extend(bits, width).unsigned_abs())),
    (math::CountLeadingZeros::NAME, |step| {
        of_bits(step, |bits, width| (bits.leading_zeros() + width).saturating_sub(64).into())
    }),
    (math::CountTrailingZeros::NAME, |step| {
        of_bits(step, |bits, width| bits.trailing_zeros().min(width).into())
    }),
    (math::IPowI::NAME, integer_power),
    (math::CtPop::NAME, |step| of_bits(step, |bits, _| bits.count_ones().into())),
];

fn of_bits<'m>(step: &mut Step<'_, 'm>, compute: fn(u64, u32) -> u64) -> Next<'m> {
    let width = operand_width(step)?;
    step.map(|[bits]| Ok(truncate(compute(bits, width).into(), width))).map(Flow::Result)
}

/// The documentation does not say what a negative power is, and one of 0 is lowered to a division by it.
fn integer_power<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let width = operand_width(step)?;
    let raise = |base: u64, power: u64| {
        let square_and_multiply = |product: u64, bit: u32| {
            product.wrapping_mul(product).wrapping_mul(if power >> bit & 1 == 1 { base } else { 1 })
        };
        truncate((0..width).rev().fold(1, square_and_multiply).into(), width)
    };
    step.map_scalars(|[base, power]| match (base, power.map(|power| sign_extend(power, width))) {
        (Ok(0) | Err(_), Ok(..0) | Err(_)) => unspecified("0 may be raised to a negative power"),
        (Ok(base), Ok(..0)) if sign_extend(base, width).unsigned_abs() != 1 => Ok(Err(Taint::UNSPECIFIED)),
        _ => Ok(base.and_then(|base| Ok(raise(base, power?)))),
    })
    .map(Flow::Result)
}

/// The documentation's formula has the bounds the other way round, so there is a value only where that does not matter.
fn clamp([value, min, max]: [f64; 3]) -> Result<f64, Taint> {
    let between = |low, high| extreme(extreme(value, high, Ordering::Less), low, Ordering::Greater);
    let clamped = between(min, max);
    if !clamped.is_nan() && clamped.to_bits() == between(max, min).to_bits() {
        Ok(clamped)
    } else {
        Err(Taint::UNSPECIFIED)
    }
}

pub fn fused_multiply_add<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let kind = kind_of(step.result_type()?)?;
    arithmetic(step, |numbers| Ok(fused(kind, numbers)))
}

/// A number that `kind` rounds as it would the exact `a * b + c`.
pub fn fused(kind: FloatKind, [a, b, c]: [f64; 3]) -> f64 {
    if kind == FloatKind::F64 {
        return a.mul_add(b, c);
    }
    // The product is exact. Rounding the sum to odd keeps the second rounding right.
    let (product, sum) = (a * b, a * b + c);
    let error = (product - (sum - (sum - product))) + (c - (sum - product));
    match error.partial_cmp(&0.0).filter(|_| sum.to_bits().is_multiple_of(2)) {
        Some(Ordering::Greater) => sum.next_up(),
        Some(Ordering::Less) => sum.next_down(),
        _ => sum,
    }
}

fn is_normal<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let kind = kind_of(step.operand_type()?)?;
    // A format without a fraction has no subnormals.
    let least_normal = kind.decode(if kind.fraction_width() > 0 { 1 << kind.fraction_width() } else { 0 });
    inspect(step, |[a]| Ok((a.is_finite() && a.abs() >= least_normal).into()))
}
