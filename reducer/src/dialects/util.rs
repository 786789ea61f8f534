//! IREE's `util`.

use mlir_hunt_ops::util::Return;

use crate::dialect::Dialect;

pub const DIALECT: Dialect =
    Dialect { namespace: "util", function_return: Some(Return::NAME), ..Dialect::DEFAULT };
