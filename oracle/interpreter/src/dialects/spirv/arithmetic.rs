//! Arithmetic. Floats round as `arith` has them: a conversion is judged by what it asks for, and not by what a driver may do.

use std::cmp::Ordering;

use mlir_hunt_ops::arith::{CmpFPredicate, CmpIPredicate};
use mlir_hunt_ops::spirv;

use crate::combiner::{Combiner, extreme_number};
use crate::datum::{Datum, Taint, sign_extend, truncate, width_of};
use crate::dialect::Table;
use crate::dialects::arith::cast::{bitcast, from_float, resize, to_float};
use crate::dialects::arith::float::{self, arithmetic, inspect};
use crate::dialects::arith::integer::Sign::{self, Signed, Unsigned};
use crate::dialects::arith::integer::{
    Division, compare, divide, operand_width, shift_left, shift_right, wrapping,
};
use crate::outcome::OrUnsupported;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (spirv::IAdd::NAME, |step| wrapping(step, i128::wrapping_add)),
    (spirv::ISub::NAME, |step| wrapping(step, i128::wrapping_sub)),
    (spirv::IMul::NAME, |step| wrapping(step, i128::wrapping_mul)),
    (spirv::BitwiseAnd::NAME, |step| Combiner::And.apply_to_operands(step)),
    (spirv::BitwiseOr::NAME, |step| Combiner::Or.apply_to_operands(step)),
    (spirv::BitwiseXor::NAME, |step| Combiner::Xor.apply_to_operands(step)),
    (spirv::LogicalAnd::NAME, |step| Combiner::And.apply_to_operands(step)),
    (spirv::LogicalOr::NAME, |step| Combiner::Or.apply_to_operands(step)),
    (spirv::GlSMax::NAME, |step| Combiner::MaxSigned.apply_to_operands(step)),
    (spirv::GlSMin::NAME, |step| Combiner::MinSigned.apply_to_operands(step)),
    (spirv::GlUMax::NAME, |step| Combiner::MaxUnsigned.apply_to_operands(step)),
    (spirv::GlUMin::NAME, |step| Combiner::MinUnsigned.apply_to_operands(step)),
    (spirv::SDiv::NAME, |step| divide(step, Signed, Division::Truncated)),
    (spirv::UDiv::NAME, |step| divide(step, Unsigned, Division::Truncated)),
    (spirv::UMod::NAME, |step| divide(step, Unsigned, Division::Remainder)),
    (spirv::SRem::NAME, signed_remainder),
    (spirv::ShiftLeftLogical::NAME, shift_left),
    (spirv::ShiftRightArithmetic::NAME, |step| shift_right(step, Signed)),
    (spirv::ShiftRightLogical::NAME, |step| shift_right(step, Unsigned)),
    (spirv::Not::NAME, |step| unary(step, Signed, |a| !a)),
    (spirv::LogicalNot::NAME, |step| unary(step, Signed, |a| !a)),
    (spirv::SNegate::NAME, |step| unary(step, Signed, |a| -a)),
    (spirv::GlSAbs::NAME, |step| unary(step, Signed, |a| a.abs())),
    (spirv::BitCount::NAME, |step| unary(step, Unsigned, |a| a.count_ones().into())),
    (spirv::GlFindUMsb::NAME, |step| unary(step, Unsigned, |a| a.checked_ilog2().map_or(-1, i128::from))),
    (spirv::IAddCarry::NAME, |step| pair(step, Unsigned, i128::wrapping_add)),
    (spirv::SMulExtended::NAME, |step| pair(step, Signed, i128::wrapping_mul)),
    (spirv::UMulExtended::NAME, |step| pair(step, Unsigned, i128::wrapping_mul)),
    (spirv::IEqual::NAME, |step| compare(step, CmpIPredicate::Eq)),
    (spirv::INotEqual::NAME, |step| compare(step, CmpIPredicate::Ne)),
    (spirv::LogicalEqual::NAME, |step| compare(step, CmpIPredicate::Eq)),
    (spirv::LogicalNotEqual::NAME, |step| compare(step, CmpIPredicate::Ne)),
    (spirv::SLessThan::NAME, |step| compare(step, CmpIPredicate::Slt)),
    (spirv::SLessThanEqual::NAME, |step| compare(step, CmpIPredicate::Sle)),
    (spirv::SGreaterThan::NAME, |step| compare(step, CmpIPredicate::Sgt)),
    (spirv::SGreaterThanEqual::NAME, |step| compare(step, CmpIPredicate::Sge)),
    (spirv::ULessThan::NAME, |step| compare(step, CmpIPredicate::Ult)),
    (spirv::ULessThanEqual::NAME, |step| compare(step, CmpIPredicate::Ule)),
    (spirv::UGreaterThan::NAME, |step| compare(step, CmpIPredicate::Ugt)),
    (spirv::UGreaterThanEqual::NAME, |step| compare(step, CmpIPredicate::Uge)),
    (spirv::FOrdEqual::NAME, |step| float::compare(step, CmpFPredicate::Oeq)),
    (spirv::FOrdNotEqual::NAME, |step| float::compare(step, CmpFPredicate::One)),
    (spirv::FOrdLessThan::NAME, |step| float::compare(step, CmpFPredicate::Olt)),
    (spirv::FOrdLessThanEqual::NAME, |step| float::compare(step, CmpFPredicate::Ole)),
    (spirv::FOrdGreaterThan::NAME, |step| float::compare(step, CmpFPredicate::Ogt)),
    (spirv::FOrdGreaterThanEqual::NAME, |step| float::compare(step, CmpFPredicate::Oge)),
    (spirv::FUnordEqual::NAME, |step| float::compare(step, CmpFPredicate::Ueq)),
    (spirv::FUnordNotEqual::NAME, |step| float::compare(step, CmpFPredicate::Une)),
    (spirv::FUnordLessThan::NAME, |step| float::compare(step, CmpFPredicate::Ult)),
    (spirv::FUnordLessThanEqual::NAME, |step| float::compare(step, CmpFPredicate::Ule)),
    (spirv::FUnordGreaterThan::NAME, |step| float::compare(step, CmpFPredicate::Ugt)),
    (spirv::FUnordGreaterThanEqual::NAME, |step| float::compare(step, CmpFPredicate::Uge)),
    (spirv::FAdd::NAME, |step| arithmetic(step, |[a, b]| Ok(a + b))),
    (spirv::FSub::NAME, |step| arithmetic(step, |[a, b]| Ok(a - b))),
    (spirv::FMul::NAME, |step| arithmetic(step, |[a, b]| Ok(a * b))),
    (spirv::FDiv::NAME, |step| arithmetic(step, |[a, b]| Ok(a / b))),
    (spirv::FRem::NAME, |step| arithmetic(step, |[a, b]| Ok(a % b))),
    (spirv::FNegate::NAME, |step| arithmetic(step, |[a]| Ok(-a))),
    (spirv::FConvert::NAME, |step| arithmetic(step, |[a]| Ok(a))),
    (spirv::GlFAbs::NAME, |step| arithmetic(step, |[a]| Ok(a.abs()))),
    (spirv::GlCeil::NAME, |step| arithmetic(step, |[a]| Ok(a.ceil()))),
    (spirv::GlFloor::NAME, |step| arithmetic(step, |[a]| Ok(a.floor()))),
    (spirv::GlFMax::NAME, |step| extreme(step, Ordering::Greater)),
    (spirv::GlFMin::NAME, |step| extreme(step, Ordering::Less)),
    (spirv::IsNan::NAME, |step| inspect(step, |[a]| Ok(a.is_nan().into()))),
    (spirv::IsInf::NAME, |step| inspect(step, |[a]| Ok(a.is_infinite().into()))),
    (spirv::SConvert::NAME, |step| resize(step, Signed)),
    (spirv::UConvert::NAME, |step| resize(step, Unsigned)),
    (spirv::ConvertSToF::NAME, |step| to_float(step, Signed)),
    (spirv::ConvertUToF::NAME, |step| to_float(step, Unsigned)),
    (spirv::ConvertFToS::NAME, |step| from_float(step, Signed)),
    (spirv::ConvertFToU::NAME, |step| from_float(step, Unsigned)),
    (spirv::Bitcast::NAME, |step| {
        (operand_width(step)? == width_of(step.result_type()?)?).then_some(()).or_unsupported()?;
        bitcast(step)
    }),
];

fn unary<'m>(step: &Step<'_, 'm>, sign: Sign, compute: fn(i128) -> i128) -> Next<'m> {
    let width = operand_width(step)?;
    step.map(|[bits]| Ok(truncate(compute(sign.read(bits, width)), width))).map(Flow::Result)
}

/// Vulkan leaves it undefined if an operand is negative.
fn signed_remainder<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let width = operand_width(step)?;
    let remainder = |operands: [u64; 2]| match operands.map(|bits| sign_extend(bits, width)) {
        [a, b] if a >= 0 && b > 0 => Ok((a % b) as u64),
        _ => Err(Taint::UNSPECIFIED),
    };
    step.map(remainder).map(Flow::Result)
}

/// The low parts of a result of twice the width, and then the high ones.
fn pair<'m>(step: &Step<'_, 'm>, sign: Sign, exact: fn(i128, i128) -> i128) -> Next<'m> {
    let (width, &[a, b]) = (operand_width(step)?, step.op.operands.first_chunk().or_unsupported()?);
    let (a, b) = (step.get(a)?.lanes()?, step.get(b)?.lanes()?);
    let part = |shift: u32| {
        let of = move |a, b| truncate(exact(sign.read(a, width), sign.read(b, width)) >> shift, width);
        a.iter().zip(b).map(move |(&a, &b)| Ok(of(a?, b?)))
    };
    Ok(Flow::Result(Datum::Aggregate(part(0).chain(part(width)).collect())))
}

/// Either operand may be the result if one is a NaN.
fn extreme<'m>(step: &Step<'_, 'm>, wanted: Ordering) -> Next<'m> {
    arithmetic(step, |[a, b]| {
        if a.is_nan() == b.is_nan() { extreme_number(a, b, wanted) } else { Err(Taint::UNSPECIFIED) }
    })
}
