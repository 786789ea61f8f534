//! `complex`.

use super::{Dialect, Hunt};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "Complex numbers", is_default: false }),
    routes: route_files!["complex"],
    is_converted: |text, _| text.starts_with("complex<"),
    ..Dialect::EMPTY
};
