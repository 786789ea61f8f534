//! Floating-point arithmetic.
//!
//! Everything is computed in `f64` and rounded to the op's type. For the basic operations that equals rounding
//! once, because `f64` has more than twice the precision of the narrower types. A NaN has no sign and no payload.

use std::cmp::Ordering;

use mlir_hunt_ir::{Attribute, FloatKind, Type};

use crate::datum::{Scalar, Taint};
use crate::dialects::Table;
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("arith.addf", |step| arithmetic(step, |[a, b]| Ok(a + b))),
    ("arith.subf", |step| arithmetic(step, |[a, b]| Ok(a - b))),
    ("arith.mulf", |step| arithmetic(step, |[a, b]| Ok(a * b))),
    ("arith.divf", |step| arithmetic(step, |[a, b]| Ok(a / b))),
    ("arith.remf", |step| arithmetic(step, |[a, b]| Ok(a % b))),
    ("arith.negf", |step| arithmetic(step, |[a]| Ok(-a))),
    ("arith.maximumf", |step| arithmetic(step, |[a, b]| Ok(extreme(a, b, Ordering::Greater)))),
    ("arith.minimumf", |step| arithmetic(step, |[a, b]| Ok(extreme(a, b, Ordering::Less)))),
    ("arith.maxnumf", |step| arithmetic(step, |[a, b]| extreme_number(a, b, Ordering::Greater))),
    ("arith.minnumf", |step| arithmetic(step, |[a, b]| extreme_number(a, b, Ordering::Less))),
    ("arith.extf", |step| arithmetic(step, |[a]| Ok(a))),
    ("arith.truncf", truncate),
    ("arith.cmpf", compare),
];

pub fn kind_of(ty: &Type) -> Checked<FloatKind> {
    if let Type::Float(kind) = ty.element() { Ok(*kind) } else { unsupported(format_args!("the type {ty}")) }
}

/// What the op's fast-math flags make of a computation that involves these numbers.
pub fn check_fast_math(step: &Step, numbers: &[f64]) -> Result<(), Taint> {
    step.keywords("fastmath").try_for_each(|flag| match flag {
        "none" => Ok(()),
        "nnan" if !numbers.iter().any(|number| number.is_nan()) => Ok(()),
        "ninf" if !numbers.iter().any(|number| number.is_infinite()) => Ok(()),
        "nnan" | "ninf" => Err(Taint::Poison),
        _ => Err(Taint::Unspecified),
    })
}

/// An op on floats whose result is an integer or a bit pattern.
pub fn inspect<'m, const N: usize>(step: &Step<'_, 'm>, compute: impl Fn([f64; N]) -> Scalar) -> Next<'m> {
    let kind = kind_of(step.operand_type(0)?)?;
    let checked = |bits: [u64; N]| {
        let numbers = bits.map(|bits| kind.decode(bits));
        check_fast_math(step, &numbers).and_then(|()| compute(numbers))
    };
    step.map(checked).map(Flow::Result)
}

pub fn arithmetic<'m, const N: usize>(
    step: &Step<'_, 'm>,
    compute: impl Fn([f64; N]) -> Result<f64, Taint>,
) -> Next<'m> {
    let kind = kind_of(step.result_type()?)?;
    inspect(step, |numbers| {
        let bits = kind.encode(compute(numbers)?);
        check_fast_math(step, &[kind.decode(bits)]).map(|()| bits)
    })
}

/// `maximumf` or `minimumf`: a NaN wins, and -0 is less than +0.
pub fn extreme(a: f64, b: f64, wanted: Ordering) -> f64 {
    match a.total_cmp(&b) {
        _ if a.is_nan() || b.is_nan() => f64::NAN,
        ordering if ordering == wanted => a,
        _ => b,
    }
}

/// `maxnumf` or `minnumf`: a NaN loses, and of two zeros either may win.
pub fn extreme_number(a: f64, b: f64, wanted: Ordering) -> Result<f64, Taint> {
    match a.partial_cmp(&b) {
        None => Ok(if a.is_nan() { b } else { a }),
        Some(Ordering::Equal) if a.to_bits() != b.to_bits() => Err(Taint::Unspecified),
        Some(_) => Ok(extreme(a, b, wanted)),
    }
}

fn truncate<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    const TO_NEAREST_EVEN: i64 = 0;
    match step.op.attribute("roundingmode").and_then(Attribute::as_integer) {
        None | Some(TO_NEAREST_EVEN) => arithmetic(step, |[a]| Ok(a)),
        Some(_) => unsupported("rounding modes"),
    }
}

fn compare<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    /// For each predicate, the relations under which it holds. `?` is unordered.
    const PREDICATES: [&str; 16] =
        ["", "=", ">", ">=", "<", "<=", "<>", "<=>", "?=", "?>", "?>=", "?<", "?<=", "?<>", "?", "?<=>"];
    let relations =
        PREDICATES.get(step.attribute("predicate", Attribute::as_integer)? as usize).or_unsupported()?;
    inspect(step, |[a, b]| {
        let relation = match a.partial_cmp(&b) {
            Some(Ordering::Less) => '<',
            Some(Ordering::Equal) => '=',
            Some(Ordering::Greater) => '>',
            None => '?',
        };
        Ok(relations.contains(relation).into())
    })
}
