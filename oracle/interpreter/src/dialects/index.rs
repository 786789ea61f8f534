//! `index`, on a 64-bit target.

use super::arith::cast::resize;
use super::arith::constant;
use super::arith::integer::{Division, Sign, compare, divide, shift_left, shift_right, wrapping};
use super::{Combiner, Table};
use crate::datum::Datum;
use crate::outcome::OrUnsupported;
use crate::task::Flow;

pub const OPS: Table = &[
    ("index.constant", constant),
    ("index.bool.constant", constant),
    ("index.sizeof", |_| Ok(Flow::Result(Datum::index(64)))),
    ("index.add", |step| wrapping(step, i128::wrapping_add)),
    ("index.sub", |step| wrapping(step, i128::wrapping_sub)),
    ("index.mul", |step| wrapping(step, i128::wrapping_mul)),
    ("index.and", |step| Combiner::And.apply_to_operands(step)),
    ("index.or", |step| Combiner::Or.apply_to_operands(step)),
    ("index.xor", |step| Combiner::Xor.apply_to_operands(step)),
    ("index.maxs", |step| Combiner::MaxSigned.apply_to_operands(step)),
    ("index.maxu", |step| Combiner::MaxUnsigned.apply_to_operands(step)),
    ("index.mins", |step| Combiner::MinSigned.apply_to_operands(step)),
    ("index.minu", |step| Combiner::MinUnsigned.apply_to_operands(step)),
    ("index.divs", |step| divide(step, Sign::Signed, Division::Truncated)),
    ("index.divu", |step| divide(step, Sign::Unsigned, Division::Truncated)),
    ("index.ceildivs", |step| divide(step, Sign::Signed, Division::Ceiling)),
    ("index.ceildivu", |step| divide(step, Sign::Unsigned, Division::Ceiling)),
    ("index.floordivs", |step| divide(step, Sign::Signed, Division::Floor)),
    ("index.rems", |step| divide(step, Sign::Signed, Division::Remainder)),
    ("index.remu", |step| divide(step, Sign::Unsigned, Division::Remainder)),
    ("index.shl", shift_left),
    ("index.shrs", |step| shift_right(step, Sign::Signed)),
    ("index.shru", |step| shift_right(step, Sign::Unsigned)),
    ("index.cmp", |step| compare(step, step.keywords("pred").last().or_unsupported()?)),
    ("index.casts", |step| resize(step, Sign::Signed)),
    ("index.castu", |step| resize(step, Sign::Unsigned)),
];
