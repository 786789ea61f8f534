//! `linalg`, of which reductions need no op.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "linalg", ops: &[], drift: &[] };
