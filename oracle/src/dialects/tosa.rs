//! `tosa`, which is judged through its reference lowering.

use super::{Dialect, Hunt};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "TOSA, judged through its lowering to linalg", is_default: false }),
    routes: route_files!["tosa"],
    is_converted: |text, _| text.starts_with("!tosa."),
    ..Dialect::EMPTY
};
