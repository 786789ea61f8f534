//! `arith` and `ub`.

pub mod cast;
pub mod float;
pub mod integer;

use super::Table;
use crate::datum::{Datum, Taint};
use crate::outcome::undefined;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("arith.constant", constant),
    ("arith.select", select),
    ("ub.poison", |step| Datum::tainted(step.result_type()?, Taint::Poison).map(Flow::Result)),
    ("ub.unreachable", |_| undefined("`ub.unreachable` is reached")),
];

pub fn constant<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    Datum::constant(step.attribute("value", Some)?, step.result_type()?).map(Flow::Result)
}

fn select<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    Ok(Flow::Result(match step.operand(0)? {
        Datum::Scalar(Ok(condition)) => step.operand(if *condition == 1 { 1 } else { 2 })?.clone(),
        _ => step.map_scalars(|[condition, yes, no]| {
            Ok(condition.and_then(|bit| if bit == 1 { yes } else { no }))
        })?,
    }))
}
