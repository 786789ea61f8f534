//! `complex`, as far as it works on each part by itself and so has exactly one result.

use mlir_hunt_ir::{Attribute, FloatKind, Value};
use mlir_hunt_ops::{arith, complex};

use crate::datum::{Datum, Scalar};
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS], is_effect_free: true, ..Dialect::DEFAULT };

const OPS: Table = &[
    (complex::Constant::NAME, constant),
    (complex::Create::NAME, create),
    (complex::Re::NAME, |step| unary(step, |_, [real, _]| Datum::Scalar(real))),
    (complex::Im::NAME, |step| unary(step, |_, [_, imaginary]| Datum::Scalar(imaginary))),
    (complex::Neg::NAME, |step| unary(step, |kind, parts| pair(parts.map(|part| negated(kind, part))))),
    (complex::Conj::NAME, |step| {
        unary(step, |kind, [real, imaginary]| pair([real, negated(kind, imaginary)]))
    }),
    (complex::Add::NAME, |step| binary(step, |a, b| a + b)),
    (complex::Sub::NAME, |step| binary(step, |a, b| a - b)),
    (complex::Equal::NAME, |step| compare(step, true)),
    (complex::NotEqual::NAME, |step| compare(step, false)),
];

fn pair(parts: [Scalar; 2]) -> Datum {
    Datum::Aggregate(parts.into())
}

fn parts(step: &Step, value: Value) -> Checked<(FloatKind, [Scalar; 2])> {
    if !arith::fast_math_flags(step.op).is_empty() {
        return unsupported("fast-math flags on complex numbers");
    }
    let (kind, number) = (complex::part_of(step.type_of(value)).or_unsupported()?, step.get(value)?);
    Ok((kind, [number.field(0)?, number.field(1)?]))
}

fn negated(kind: FloatKind, part: Scalar) -> Scalar {
    part.map(|bits| bits ^ kind.encode(-0.0))
}

fn constant<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    match step.view::<complex::Constant>()?.value() {
        Some(&[Attribute::Float(real, _), Attribute::Float(imaginary, _)]) => {
            Ok(Flow::Result(pair([Ok(real), Ok(imaginary)])))
        }
        _ => None.or_unsupported(),
    }
}

fn create<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: complex::Create = step.view()?;
    Ok(Flow::Result(pair([step.get(op.real())?.lane(0)?, step.get(op.imaginary())?.lane(0)?])))
}

fn unary<'m>(step: &Step<'_, 'm>, compute: fn(FloatKind, [Scalar; 2]) -> Datum) -> Next<'m> {
    let (kind, parts) = parts(step, step.view::<complex::Unary>()?.complex())?;
    Ok(Flow::Result(compute(kind, parts)))
}

fn binary<'m>(step: &Step<'_, 'm>, compute: fn(f64, f64) -> f64) -> Next<'m> {
    let op: complex::Binary = step.view()?;
    let ((kind, a), (_, b)) = (parts(step, op.lhs())?, parts(step, op.rhs())?);
    Ok(Flow::Result(pair(
        [0, 1].map(|part| Ok(kind.encode(compute(kind.decode(a[part]?), kind.decode(b[part]?))))),
    )))
}

/// A NaN in either part makes two numbers differ.
fn compare<'m>(step: &Step<'_, 'm>, wants_equal: bool) -> Next<'m> {
    let op: complex::Equality = step.view()?;
    let ((kind, a), (_, b)) = (parts(step, op.lhs())?, parts(step, op.rhs())?);
    let is_equal = |part: usize| Ok(kind.decode(a[part]?) == kind.decode(b[part]?));
    let result = is_equal(0).and_then(|real| Ok(real & is_equal(1)?));
    Ok(Flow::Result(Datum::Scalar(result.map(|is_equal| (is_equal == wants_equal).into()))))
}
