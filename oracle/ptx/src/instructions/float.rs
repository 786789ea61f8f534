//! Floating-point arithmetic. An approximate quotient or root gets the nearest result, which is one that the ISA
//! allows. The approximate transcendental functions are unsupported.
//!
//! A narrow product is exact in `f64`. A narrow quotient or root is rounded twice, which changes nothing because
//! `f64` has more than twice the precision.

use super::{Action, Syntax, Table};
use crate::number::{Format, NEAREST, Rounding};

pub const INSTRUCTIONS: Table = &[
    ("add", |syntax| rounded(syntax, Format::add)),
    ("sub", |syntax| rounded(syntax, Format::subtract)),
    ("add", |syntax| mixed(syntax, Format::add)),
    ("sub", |syntax| mixed(syntax, Format::subtract)),
    ("fma", |syntax| mixed(syntax, Format::multiply_add)),
    ("mul", |syntax| nearest(syntax, |[a, b]| a * b)),
    ("fma", fused_multiply_add),
    ("mad", fused_multiply_add),
    ("div", |syntax| {
        syntax.ignore(&["full"]);
        nearest(syntax, |[a, b]| a / b)
    }),
    ("div", approximate_quotient),
    ("rcp", |syntax| nearest(syntax.allowing_approx(), |[a]| 1.0 / a)),
    ("sqrt", |syntax| nearest(syntax.allowing_approx(), |[a]| a.sqrt())),
    ("min", |syntax| min_or_max(syntax, std::cmp::Ordering::Less)),
    ("max", |syntax| min_or_max(syntax, std::cmp::Ordering::Greater)),
    ("abs", |syntax| on_floats(syntax, |format, [a]| a & !format.sign_bit())),
    ("neg", |syntax| on_floats(syntax, |format, [a]| a ^ format.sign_bit())),
    ("copysign", |syntax| on_floats(syntax, |format, [a, b]| a & format.sign_bit() | b & !format.sign_bit())),
];

pub const ROUNDINGS: [(&str, Rounding); 4] = [
    ("rn", NEAREST),
    ("rz", Rounding::TowardZero),
    ("rm", Rounding::TowardNegative),
    ("rp", Rounding::TowardPositive),
];

/// On the bits in each lane.
fn on_floats<const N: usize>(
    syntax: &mut Syntax,
    compute: impl Fn(Format, [u64; N]) -> u64 + Send + 'static,
) -> Option<Action> {
    let (flushes, ty) = (syntax.flag("ftz"), syntax.ty()?);
    let format = ty.format()?;
    let flush = move |bits| if flushes { format.flush(bits) } else { bits };
    syntax.compute(move |operands| ty.map(operands, |lanes| flush(compute(format, lanes.map(flush)))))
}

fn rounded<const N: usize>(
    syntax: &mut Syntax,
    compute: impl Fn(Format, [u64; N], Rounding) -> u64 + Send + 'static,
) -> Option<Action> {
    let rounding = syntax.choice(&ROUNDINGS).unwrap_or(NEAREST);
    on_floats(syntax, move |format, lanes| compute(format, lanes, rounding))
}

/// Only with rounding to nearest.
fn nearest<const N: usize>(syntax: &mut Syntax, compute: fn([f64; N]) -> f64) -> Option<Action> {
    syntax.ignore(&["rn"]);
    on_floats(syntax, move |format, lanes| {
        format.round(compute(lanes.map(|bits| format.decode(bits))), NEAREST)
    })
}

impl Syntax<'_> {
    /// The approximations of `f64` work on its upper half alone, and are not taken.
    fn allowing_approx(&mut self) -> &mut Self {
        if self.modifiers.contains(&"f32") {
            self.ignore(&["approx"]);
        }
        self
    }
}

fn approximate_quotient(syntax: &mut Syntax) -> Option<Action> {
    // The reciprocal of a divisor this large is flushed to zero.
    let quotient = |[a, b]: [f64; 2]| if b.abs() > 2f64.powi(126) { a * 0f64.copysign(b) } else { a / b };
    syntax.flag("approx").then(|| nearest(syntax, quotient))?
}

fn fused_multiply_add(syntax: &mut Syntax) -> Option<Action> {
    if syntax.modifiers.contains(&"f64") {
        nearest(syntax, |[a, b, c]| a.mul_add(b, c))
    } else {
        let is_rectified = syntax.flag("relu");
        rounded(syntax, move |format, operands, rounding| match format.multiply_add(operands, rounding) {
            bits if is_rectified && bits & format.sign_bit() != 0 => 0,
            bits => bits,
        })
    }
}

/// The last operand and the result are `f32`, and the rest are narrower.
fn mixed<const N: usize>(
    syntax: &mut Syntax,
    compute: fn(Format, [u64; N], Rounding) -> u64,
) -> Option<Action> {
    let rounding = syntax.choice(&ROUNDINGS).unwrap_or(NEAREST);
    syntax.flag("f32").then_some(())?;
    let narrow = syntax.choice(&[("f16", Format::F16), ("bf16", Format::BF16)])?;
    syntax.compute(move |mut operands: [u64; N]| {
        for operand in &mut operands[..N - 1] {
            *operand = Format::F32.round(narrow.decode(*operand), NEAREST);
        }
        compute(Format::F32, operands, rounding)
    })
}

/// -0 is less than +0. A NaN loses, unless `.NaN` says that it wins.
fn min_or_max(syntax: &mut Syntax, wanted: std::cmp::Ordering) -> Option<Action> {
    let keeps_nan = syntax.flag("NaN");
    let choose = move |a: f64, b: f64| match (a.is_nan(), b.is_nan()) {
        (true, _) | (_, true) if keeps_nan => f64::NAN,
        (true, _) => b,
        (false, is_nan) if is_nan || a.total_cmp(&b) == wanted => a,
        _ => b,
    };
    if syntax.operands.len() == 4 {
        rounded(syntax, move |format, [a, b, c], rounding| {
            format.round(choose(choose(format.decode(a), format.decode(b)), format.decode(c)), rounding)
        })
    } else {
        rounded(syntax, move |format, [a, b], rounding| {
            format.round(choose(format.decode(a), format.decode(b)), rounding)
        })
    }
}
