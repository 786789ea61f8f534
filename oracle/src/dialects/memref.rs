//! `memref`.

use mlir_hunt_ops::{OpExt, acc, memref};

use super::Dialect;
use crate::deduplication::Label;

pub const DIALECT: Dialect = Dialect {
    open_contracts: &[(
        "which atomic operations a conversion must lower without the help of another pass",
        |it, _| {
            matches!(it.unlowered_op.as_deref(), Some(memref::AtomicRMW::NAME | memref::AtomicYield::NAME))
        },
    )],
    label: |op, _| {
        op.isa::<memref::Global>()
            .then(|| Label::of(op).with("declared", op.attribute(acc::DECLARE).is_some()))
    },
    ..Dialect::EMPTY
};
