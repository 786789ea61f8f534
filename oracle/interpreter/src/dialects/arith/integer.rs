//! Integer arithmetic. Each op computes its exact result in 128 bits, then wraps it or finds that it is poison.

use mlir_hunt_ir::Attribute;

use crate::datum::{Datum, Scalar, Taint, observed, sign_extend, truncate, width_of};
use crate::dialects::{Combiner, Table};
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("arith.addi", |step| wrapping(step, i128::wrapping_add)),
    ("arith.subi", |step| wrapping(step, i128::wrapping_sub)),
    ("arith.muli", |step| wrapping(step, i128::wrapping_mul)),
    ("arith.andi", |step| Combiner::And.apply_to_operands(step)),
    ("arith.ori", |step| Combiner::Or.apply_to_operands(step)),
    ("arith.xori", |step| Combiner::Xor.apply_to_operands(step)),
    ("arith.maxsi", |step| Combiner::MaxSigned.apply_to_operands(step)),
    ("arith.maxui", |step| Combiner::MaxUnsigned.apply_to_operands(step)),
    ("arith.minsi", |step| Combiner::MinSigned.apply_to_operands(step)),
    ("arith.minui", |step| Combiner::MinUnsigned.apply_to_operands(step)),
    ("arith.divsi", |step| divide(step, Sign::Signed, Division::Truncated)),
    ("arith.divui", |step| divide(step, Sign::Unsigned, Division::Truncated)),
    ("arith.ceildivsi", |step| divide(step, Sign::Signed, Division::Ceiling)),
    ("arith.ceildivui", |step| divide(step, Sign::Unsigned, Division::Ceiling)),
    ("arith.floordivsi", |step| divide(step, Sign::Signed, Division::Floor)),
    ("arith.remsi", |step| divide(step, Sign::Signed, Division::Remainder)),
    ("arith.remui", |step| divide(step, Sign::Unsigned, Division::Remainder)),
    ("arith.shli", shift_left),
    ("arith.shrsi", |step| shift_right(step, Sign::Signed)),
    ("arith.shrui", |step| shift_right(step, Sign::Unsigned)),
    ("arith.cmpi", |step| {
        compare(step, predicate_name(step.attribute("predicate", Attribute::as_integer)?)?)
    }),
    ("arith.addui_extended", |step| extended(step, Sign::Unsigned, i128::wrapping_add)),
    ("arith.mulsi_extended", |step| extended(step, Sign::Signed, i128::wrapping_mul)),
    ("arith.mului_extended", |step| extended(step, Sign::Unsigned, i128::wrapping_mul)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    Truncated,
    Floor,
    Ceiling,
    Remainder,
}

/// The readings under which an op promises not to overflow.
#[derive(Clone, Copy)]
pub struct NoWrap([Option<Sign>; 2]);

impl Sign {
    pub fn read(self, bits: u64, width: u32) -> i128 {
        if self == Self::Signed { sign_extend(bits, width).into() } else { bits.into() }
    }

    pub fn fits(self, value: i128, width: u32) -> bool {
        self.read(truncate(value, width), width) == value
    }
}

impl NoWrap {
    pub fn of(step: &Step) -> Self {
        let flags = [("nsw", Sign::Signed), ("nuw", Sign::Unsigned)];
        Self(
            flags.map(|(flag, sign)| step.keywords("overflowFlags").any(|word| word == flag).then_some(sign)),
        )
    }

    pub fn wrap(self, width: u32, exact: impl Fn(Sign) -> i128) -> Scalar {
        let is_kept = self.0.into_iter().flatten().all(|sign| sign.fits(exact(sign), width));
        if is_kept { Ok(truncate(exact(Sign::Unsigned), width)) } else { Err(Taint::Poison) }
    }
}

pub fn operand_width(step: &Step) -> Checked<u32> {
    width_of(step.operand_type(0)?)
}

pub fn wrapping<'m>(step: &mut Step<'_, 'm>, exact: fn(i128, i128) -> i128) -> Next<'m> {
    let (width, no_wrap) = (operand_width(step)?, NoWrap::of(step));
    step.map(|[a, b]| no_wrap.wrap(width, |sign| exact(sign.read(a, width), sign.read(b, width))))
        .map(Flow::Result)
}

pub fn shift_left<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (width, no_wrap) = (operand_width(step)?, NoWrap::of(step));
    let shift = |[bits, amount]: [u64; 2]| {
        if amount < width.into() {
            no_wrap.wrap(width, |sign| sign.read(bits, width) << amount)
        } else {
            Err(Taint::Poison)
        }
    };
    step.map(shift).map(Flow::Result)
}

pub fn shift_right<'m>(step: &mut Step<'_, 'm>, sign: Sign) -> Next<'m> {
    let (width, is_exact) = (operand_width(step)?, step.op.attribute("isExact").is_some());
    let shift = |[bits, amount]: [u64; 2]| {
        let is_poison = amount >= width.into() || (is_exact && u64::from(bits.trailing_zeros()) < amount);
        if is_poison { Err(Taint::Poison) } else { Ok(truncate(sign.read(bits, width) >> amount, width)) }
    };
    step.map(shift).map(Flow::Result)
}

pub fn divide<'m>(step: &mut Step<'_, 'm>, sign: Sign, division: Division) -> Next<'m> {
    let (width, is_exact) = (operand_width(step)?, step.op.attribute("isExact").is_some());
    let divide = |[dividend, divisor]: [Scalar; 2]| {
        let divisor = sign.read(observed(divisor)?, width);
        if divisor == 0 {
            return undefined("division by zero");
        }
        // A tainted dividend might be the one that overflows.
        if divisor == -1 && !sign.fits(-sign.read(observed(dividend)?, width), width) {
            let report = if division == Division::Remainder { unspecified } else { undefined };
            return report("the least signed integer is divided by -1");
        }
        Ok(dividend.and_then(|dividend| {
            let dividend = sign.read(dividend, width);
            if is_exact && dividend % divisor != 0 {
                Err(Taint::Poison)
            } else {
                Ok(truncate(division.of(dividend, divisor), width))
            }
        }))
    };
    step.map_scalars(divide).map(Flow::Result)
}

impl Division {
    pub fn of(self, dividend: i128, divisor: i128) -> i128 {
        let (quotient, remainder) = (dividend / divisor, dividend % divisor);
        let fraction_sign = remainder.signum() * divisor.signum();
        match self {
            Self::Truncated => quotient,
            Self::Floor => quotient + fraction_sign.min(0),
            Self::Ceiling => quotient + fraction_sign.max(0),
            Self::Remainder => remainder,
        }
    }
}

pub fn predicate_name(predicate: i64) -> Checked<&'static str> {
    ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
        .get(predicate as usize)
        .copied()
        .or_unsupported()
}

pub fn compare<'m>(step: &mut Step<'_, 'm>, predicate: &str) -> Next<'m> {
    let width = operand_width(step)?;
    let sign = if predicate.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
    let holds = match predicate.trim_start_matches(['s', 'u']) {
        "eq" => i128::eq,
        "ne" => i128::ne,
        "lt" => i128::lt,
        "le" => i128::le,
        "gt" => i128::gt,
        "ge" => i128::ge,
        _ => return None.or_unsupported(),
    };
    step.map(|[a, b]| Ok(holds(&sign.read(a, width), &sign.read(b, width)).into())).map(Flow::Result)
}

/// The low and the high part of a result of twice the width.
fn extended<'m>(step: &mut Step<'_, 'm>, sign: Sign, exact: fn(i128, i128) -> i128) -> Next<'m> {
    let width = operand_width(step)?;
    let part = |shift: u32| -> Checked<Datum> {
        step.map(|[a, b]| Ok(truncate(exact(sign.read(a, width), sign.read(b, width)) >> shift, width)))
    };
    Ok(Flow::Results(vec![part(0)?, part(width)?]))
}
