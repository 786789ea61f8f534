//! `index`, on a 64-bit target.

use mlir_hunt_ops::index;

use super::arith::cast::resize;
use super::arith::integer::{Division, Sign, compare, divide, shift_left, shift_right, wrapping};
use crate::combiner::Combiner;
use crate::datum::Datum;
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::outcome::OrUnsupported;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect =
    Dialect { ops: &[OPS], combiners: COMBINERS, is_effect_free: true, ..Dialect::DEFAULT };

const OPS: Table = &[
    (index::Constant::NAME, |step| integer(step.view::<index::Constant>()?.value())),
    (index::BoolConstant::NAME, |step| integer(step.view::<index::BoolConstant>()?.value().map(i64::from))),
    (index::SizeOf::NAME, |_| Ok(Flow::Result(Datum::index(64)))),
    (index::Add::NAME, |step| wrapping(step, i128::wrapping_add)),
    (index::Sub::NAME, |step| wrapping(step, i128::wrapping_sub)),
    (index::Mul::NAME, |step| wrapping(step, i128::wrapping_mul)),
    (index::And::NAME, |step| Combiner::And.apply_to_operands(step)),
    (index::Or::NAME, |step| Combiner::Or.apply_to_operands(step)),
    (index::XOr::NAME, |step| Combiner::Xor.apply_to_operands(step)),
    (index::MaxS::NAME, |step| Combiner::MaxSigned.apply_to_operands(step)),
    (index::MaxU::NAME, |step| Combiner::MaxUnsigned.apply_to_operands(step)),
    (index::MinS::NAME, |step| Combiner::MinSigned.apply_to_operands(step)),
    (index::MinU::NAME, |step| Combiner::MinUnsigned.apply_to_operands(step)),
    (index::DivS::NAME, |step| divide(step, Sign::Signed, Division::Truncated)),
    (index::DivU::NAME, |step| divide(step, Sign::Unsigned, Division::Truncated)),
    (index::CeilDivS::NAME, |step| divide(step, Sign::Signed, Division::Ceiling)),
    (index::CeilDivU::NAME, |step| divide(step, Sign::Unsigned, Division::Ceiling)),
    (index::FloorDivS::NAME, |step| divide(step, Sign::Signed, Division::Floor)),
    (index::RemS::NAME, |step| divide(step, Sign::Signed, Division::Remainder)),
    (index::RemU::NAME, |step| divide(step, Sign::Unsigned, Division::Remainder)),
    (index::Shl::NAME, shift_left),
    (index::ShrS::NAME, |step| shift_right(step, Sign::Signed)),
    (index::ShrU::NAME, |step| shift_right(step, Sign::Unsigned)),
    (index::Cmp::NAME, |step| compare(step, step.view::<index::Cmp>()?.pred().or_unsupported()?.into())),
    (index::CastS::NAME, |step| resize(step, Sign::Signed)),
    (index::CastU::NAME, |step| resize(step, Sign::Unsigned)),
];

const COMBINERS: &[(&str, Combiner)] = &[
    (index::Add::NAME, Combiner::Add),
    (index::Mul::NAME, Combiner::Mul),
    (index::And::NAME, Combiner::And),
    (index::Or::NAME, Combiner::Or),
    (index::XOr::NAME, Combiner::Xor),
    (index::MaxS::NAME, Combiner::MaxSigned),
    (index::MaxU::NAME, Combiner::MaxUnsigned),
    (index::MinS::NAME, Combiner::MinSigned),
    (index::MinU::NAME, Combiner::MinUnsigned),
];

fn integer<'m>(value: Option<i64>) -> Next<'m> {
    Ok(Flow::Result(Datum::index(value.or_unsupported()?)))
}
