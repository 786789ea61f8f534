//! Numbers as MLIR's runner libraries print them, to the letter but for a NaN, whose sign differs from run to run.

use mlir_hunt_ir::{Signedness, Type};

use crate::datum::{Scalar, observed, sign_extend, width_of};
use crate::outcome::Checked;

pub fn format_scalar(scalar: Scalar, ty: &Type) -> Checked<String> {
    let (bits, width) = (observed(scalar)?, width_of(ty)?);
    Ok(match ty {
        Type::Float(kind) => six_digits(kind.decode(bits)),
        Type::Index | Type::Integer(1, _) | Type::Integer(_, Signedness::Unsigned) => bits.to_string(),
        _ => sign_extend(bits, width).to_string(),
    })
}

/// C's `%g`.
pub fn six_digits(number: f64) -> String {
    let scientific = format!("{number:.5e}");
    let Some((digits, Ok(exponent))) =
        scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>()))
    else {
        return scientific.to_lowercase();
    };
    let trimmed = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        } else {
            digits.to_owned()
        }
    };
    match exponent {
        -4..6 => trimmed(&format!("{number:.*}", (5 - exponent) as usize)),
        _ => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}
