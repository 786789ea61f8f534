//! Conversions that involve integers.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::arith;

use super::float::{inspect, kind_of};
use super::integer::{NoWrap, Sign, operand_width};
use crate::datum::{Taint, truncate, width_of};
use crate::dialect::Table;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (arith::ExtSI::NAME, |step| resize(step, Sign::Signed)),
    (arith::ExtUI::NAME, |step| resize(step, Sign::Unsigned)),
    (arith::IndexCast::NAME, |step| resize(step, Sign::Signed)),
    (arith::IndexCastUI::NAME, |step| resize(step, Sign::Unsigned)),
    (arith::TruncI::NAME, narrow),
    (arith::SIToFP::NAME, |step| to_float(step, Sign::Signed)),
    (arith::UIToFP::NAME, |step| to_float(step, Sign::Unsigned)),
    (arith::FPToSI::NAME, |step| from_float(step, Sign::Signed)),
    (arith::FPToUI::NAME, |step| from_float(step, Sign::Unsigned)),
    (arith::Bitcast::NAME, bitcast),
];

pub fn resize<'m>(step: &mut Step<'_, 'm>, sign: Sign) -> Next<'m> {
    let (from, to) = (operand_width(step)?, width_of(step.result_type()?)?);
    step.map(|[bits]| Ok(truncate(sign.read(bits, from), to))).map(Flow::Result)
}

pub fn narrow<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (from, to, no_wrap) = (operand_width(step)?, width_of(step.result_type()?)?, NoWrap::of(step));
    step.map(|[bits]| no_wrap.wrap(to, |sign| sign.read(bits, from))).map(Flow::Result)
}

pub fn to_float<'m>(step: &mut Step<'_, 'm>, sign: Sign) -> Next<'m> {
    let (from, kind) = (operand_width(step)?, kind_of(step.result_type()?)?);
    let convert = |integer: i128| kind.try_encode(integer as f64).map(|_| kind.encode_integer(integer));
    step.map(|[bits]| convert(sign.read(bits, from)).ok_or(Taint::UNSPECIFIED)).map(Flow::Result)
}

/// The documentation does not say what a number out of range becomes.
pub fn from_float<'m>(step: &mut Step<'_, 'm>, sign: Sign) -> Next<'m> {
    let to = width_of(step.result_type()?)?;
    inspect(step, |[number]| {
        let fits = !number.is_nan() && sign.fits(number as i128, to);
        if fits { Ok(truncate(number as i128, to)) } else { Err(Taint::UNSPECIFIED) }
    })
}

pub fn bitcast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let from = step.operand_type()?.element();
    width_of(from)?;
    let is_nan = |bits| matches!(from, Type::Float(kind) if kind.decode(bits).is_nan());
    step.map(|[bits]| if is_nan(bits) { Err(Taint::UNSPECIFIED) } else { Ok(bits) }).map(Flow::Result)
}
