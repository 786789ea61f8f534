//! `math`.

use crate::dialect::Dialect;

pub const DIALECT: Dialect =
    Dialect { namespace: "math", keeps_operands: |_| true, is_arithmetic: true, ..Dialect::DEFAULT };
