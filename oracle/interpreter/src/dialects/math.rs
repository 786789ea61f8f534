//! The part of `math` whose results are exact.

use mlir_hunt_ir::FloatKind;
use mlir_hunt_ops::math;

use super::arith::float::{arithmetic, inspect, kind_of};
use super::arith::integer::operand_width;
use crate::datum::{Taint, sign_extend, truncate};
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS], is_effect_free: true, ..Dialect::DEFAULT };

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
    (math::CtPop::NAME, |step| of_bits(step, |bits, _| bits.count_ones().into())),
];

fn of_bits<'m>(step: &mut Step<'_, 'm>, compute: fn(u64, u32) -> u64) -> Next<'m> {
    let width = operand_width(step)?;
    step.map(|[bits]| Ok(truncate(compute(bits, width).into(), width))).map(Flow::Result)
}

pub fn fused_multiply_add<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let kind = kind_of(step.result_type()?)?;
    arithmetic(step, |[a, b, c]| {
        if kind == FloatKind::F64 {
            return Ok(a.mul_add(b, c));
        }
        // The product is exact. Rounding the sum to odd keeps the second rounding right.
        let (product, sum) = (a * b, a * b + c);
        let error = (product - (sum - (sum - product))) + (c - (sum - product));
        Ok(match error.partial_cmp(&0.0).filter(|_| sum.to_bits() % 2 == 0) {
            Some(std::cmp::Ordering::Greater) => sum.next_up(),
            Some(std::cmp::Ordering::Less) => sum.next_down(),
            _ => sum,
        })
    })
}

fn is_normal<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let kind = kind_of(step.operand_type()?)?;
    let least_normal = kind.decode(1 << kind.fraction_width());
    inspect(step, |[a]| Ok((a.is_finite() && a.abs() >= least_normal).into()))
}
