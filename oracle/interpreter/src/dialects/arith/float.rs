//! Floating-point arithmetic.
//!
//! Everything is computed in `f64` and rounded to the op's type. For the basic operations that equals rounding
//! once, because `f64` has more than twice the precision of the narrower types. A NaN has no sign and no payload.

use std::cmp::Ordering;

use mlir_hunt_ir::{FloatKind, Type};
use mlir_hunt_ops::arith::{CmpFPredicate, FastMathFlags, RoundingMode};
use mlir_hunt_ops::{Flags, arith};

use crate::combiner::{extreme, extreme_number};
use crate::datum::{Scalar, Taint};
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (arith::AddF::NAME, |step| arithmetic(step, |[a, b]| Ok(a + b))),
    (arith::SubF::NAME, |step| arithmetic(step, |[a, b]| Ok(a - b))),
    (arith::MulF::NAME, |step| arithmetic(step, |[a, b]| Ok(a * b))),
    (arith::DivF::NAME, |step| arithmetic(step, |[a, b]| Ok(a / b))),
    (arith::RemF::NAME, |step| arithmetic(step, |[a, b]| Ok(a % b))),
    (arith::NegF::NAME, |step| arithmetic(step, |[a]| Ok(-a))),
    (arith::MaximumF::NAME, |step| arithmetic(step, |[a, b]| Ok(extreme(a, b, Ordering::Greater)))),
    (arith::MinimumF::NAME, |step| arithmetic(step, |[a, b]| Ok(extreme(a, b, Ordering::Less)))),
    (arith::MaxNumF::NAME, |step| arithmetic(step, |[a, b]| extreme_number(a, b, Ordering::Greater))),
    (arith::MinNumF::NAME, |step| arithmetic(step, |[a, b]| extreme_number(a, b, Ordering::Less))),
    (arith::ExtF::NAME, |step| arithmetic(step, |[a]| Ok(a))),
    (arith::TruncF::NAME, truncate),
    (arith::CmpF::NAME, |step| compare(step, step.view::<arith::CmpF>()?.predicate().or_unsupported()?)),
];

pub fn kind_of(ty: &Type) -> Checked<FloatKind> {
    if let Type::Float(kind) = ty.element() { Ok(*kind) } else { unsupported(format_args!("the type {ty}")) }
}

/// What an op's fast-math flags make of a computation that involves these numbers.
pub fn check_fast_math(flags: Flags<FastMathFlags>, numbers: &[f64]) -> Result<(), Taint> {
    if flags.is_empty() {
        return Ok(());
    }
    flags.cases().try_for_each(|flag| match flag {
        Some(FastMathFlags::Nnan) if !numbers.iter().any(|number| number.is_nan()) => Ok(()),
        Some(FastMathFlags::Ninf) if !numbers.iter().any(|number| number.is_infinite()) => Ok(()),
        // Where nothing is rounded, which `arithmetic` sees to.
        Some(FastMathFlags::Contract) => Ok(()),
        Some(FastMathFlags::Nnan | FastMathFlags::Ninf) => Err(Taint::POISON),
        _ => Err(Taint::UNSPECIFIED),
    })
}

/// An op on floats whose result is an integer or a bit pattern.
pub fn inspect<'m, const N: usize>(step: &Step<'_, 'm>, compute: impl Fn([f64; N]) -> Scalar) -> Next<'m> {
    let (kind, flags) = (kind_of(step.operand_type()?)?, arith::fast_math_flags(step.op));
    let checked = |bits: [u64; N]| {
        let numbers = bits.map(|bits| kind.decode(bits));
        check_fast_math(flags, &numbers).and_then(|()| compute(numbers))
    };
    step.map(checked).map(Flow::Result)
}

pub fn arithmetic<'m, const N: usize>(
    step: &Step<'_, 'm>,
    compute: impl Fn([f64; N]) -> Result<f64, Taint>,
) -> Next<'m> {
    let (kind, flags) = (kind_of(step.result_type()?)?, arith::fast_math_flags(step.op));
    inspect(step, |numbers| {
        let result = compute(numbers)?;
        let bits = kind.try_encode(result).ok_or(Taint::UNSPECIFIED)?;
        // A result of `f64` has been rounded already.
        if flags.contains(FastMathFlags::Contract) && (kind.decode(bits) != result || kind == FloatKind::F64)
        {
            return Err(Taint::UNSPECIFIED);
        }
        check_fast_math(flags, &[kind.decode(bits)]).map(|()| bits)
    })
}

fn truncate<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    match step.view::<arith::TruncF>()?.roundingmode() {
        None | Some(RoundingMode::ToNearestEven) => arithmetic(step, |[a]| Ok(a)),
        Some(_) => unsupported("rounding modes"),
    }
}

pub fn compare<'m>(step: &mut Step<'_, 'm>, predicate: CmpFPredicate) -> Next<'m> {
    use CmpFPredicate::*;
    inspect(step, |[a, b]| {
        if matches!(predicate, Oeq | One | Ueq | Une) && step.world.state.math.may_meet(a, b) {
            return Err(Taint::UNSPECIFIED);
        }
        let holds = match a.partial_cmp(&b) {
            Some(Ordering::Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
            Some(Ordering::Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
            Some(Ordering::Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
            None => matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
        };
        Ok(holds.into())
    })
}
