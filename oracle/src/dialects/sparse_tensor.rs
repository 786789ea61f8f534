//! `sparse_tensor`, which is judged through its reference lowering.

use super::Dialect;

pub const DIALECT: Dialect = Dialect { routes: route_files!["sparse"], ..Dialect::EMPTY };
