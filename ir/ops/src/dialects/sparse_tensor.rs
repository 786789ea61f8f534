//! `sparse_tensor`, whose ops are only ever handed to their reference lowering.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "sparse_tensor", ops: &[], drift: &[] };
