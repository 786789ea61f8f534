//! `arith`.

use mlir_hunt_ops::{OpExt, arith};

use super::Dialect;
use crate::deduplication::Label;

pub const DIALECT: Dialect = Dialect {
    label: |op, _| match op.view::<arith::Select>() {
        Some(select) => {
            Some(Label { inputs: vec![select.true_value(), select.false_value()], ..Label::of(op) })
        }
        None => op.isa::<arith::IndexCastUI>().then(|| Label::of(op).renamed(arith::IndexCast::NAME)),
    },
    ..Dialect::EMPTY
};
