//! `cf`.

use mlir_hunt_ops::cf::Branch;

use crate::dialect::Dialect;

pub const DIALECT: Dialect =
    Dialect { namespace: "cf", is_fallback: true, jump: Some(Branch::NAME), ..Dialect::DEFAULT };
