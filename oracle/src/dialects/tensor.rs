//! `tensor`, with `linalg` and `vector` on it.

use super::{Dialect, Hunt};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "Tensors, linalg and vectors", is_default: false }),
    routes: route_files!["tensor", "tensor-async", "tensor-transform", "tensor-unlowered"],
    fragments: route_files!["bufferization"],
    feature_prefixes: &["linalg-", "packing-"],
    ..Dialect::EMPTY
};
