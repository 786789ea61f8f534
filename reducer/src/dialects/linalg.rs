//! `linalg`.

use crate::dialect::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "linalg", has_open_regions: true, ..Dialect::DEFAULT };
