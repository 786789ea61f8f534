//! `spirv`, whose modules allow no op of another dialect.

use mlir_hunt_ops::spirv::Branch;

use crate::dialect::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "spirv", jump: Some(Branch::NAME), ..Dialect::DEFAULT };
