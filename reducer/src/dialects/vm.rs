//! IREE's `vm`.

use mlir_hunt_ops::vm::{Branch, Return};

use crate::dialect::Dialect;

pub const DIALECT: Dialect = Dialect {
    namespace: "vm",
    jump: Some(Branch::NAME),
    function_return: Some(Return::NAME),
    ..Dialect::DEFAULT
};
