//! `builtin`.

use mlir_hunt_ops::builtin;

pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::handlers::declaration;

pub const DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::DEFAULT };

const OPS: Table = &[(builtin::ModuleOp::NAME, declaration)];
