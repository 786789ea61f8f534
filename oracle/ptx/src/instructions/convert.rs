//! `cvt`.

use super::float::ROUNDINGS;
use super::{Action, Syntax, Table};
use crate::number::{Format, NEAREST};
use crate::types::{Type, mask};

pub const INSTRUCTIONS: Table = &[("cvt", convert)];

type ToIntegral = fn(f64) -> f64;

const TO_INTEGRAL: [(&str, ToIntegral); 4] =
    [("rni", f64::round_ties_even), ("rzi", f64::trunc), ("rmi", f64::floor), ("rpi", f64::ceil)];

fn convert(syntax: &mut Syntax) -> Option<Action> {
    let (to, from) = (syntax.ty()?, syntax.ty().filter(|from| from.lanes == 1)?);
    match (from.format(), to.format()) {
        (Some(source), Some(target)) => between_floats(syntax, source, target, to),
        _ if to.lanes > 1 => None,
        (None, None) => {
            let saturates = syntax.flag("sat");
            syntax.compute(move |[a]| {
                to.extend(if saturates { to.saturate(from.read(a)) } else { from.read(a) } as u64)
            })
        }
        (None, Some(format)) => {
            let rounding = syntax.choice(&ROUNDINGS)?;
            syntax.compute(move |[a]| format.round_integer(from.read(a), rounding))
        }
        (Some(format), None) => to_integer(syntax, format, to),
    }
}

/// `.ftz` applies to `f32` alone.
fn flush_for(syntax: &mut Syntax) -> impl Fn(Format, u64) -> u64 + Copy + Send + use<> {
    let flushes = syntax.flag("ftz");
    move |format, bits| if flushes && format == Format::F32 { format.flush(bits) } else { bits }
}

fn to_integer(syntax: &mut Syntax, format: Format, to: Type) -> Option<Action> {
    let (to_integral, flush) = (syntax.choice(&TO_INTEGRAL)?, flush_for(syntax));
    syntax.ignore(&["sat"]);
    let of_nan = if format == Format::F64 || to.width == 64 { 1 << (to.width - 1) } else { 0 };
    syntax.compute(move |[a]| {
        let number = format.decode(flush(format, a));
        to.extend(if number.is_nan() { of_nan } else { to.saturate(to_integral(number) as i128) as u64 })
    })
}

fn between_floats(syntax: &mut Syntax, source: Format, target: Format, to: Type) -> Option<Action> {
    let rounding = syntax.choice(&ROUNDINGS).unwrap_or(NEAREST);
    let (to_integral, flush) = (syntax.choice(&TO_INTEGRAL).unwrap_or(|number| number), flush_for(syntax));
    let convert = move |bits| {
        flush(target, target.round(to_integral(source.decode(flush(source, bits))), rounding))
            & mask(to.width)
    };
    if to.lanes == 2 {
        syntax.compute(move |[upper, lower]| convert(upper) << to.width | convert(lower))
    } else {
        syntax.compute(move |[a]| convert(a))
    }
}
