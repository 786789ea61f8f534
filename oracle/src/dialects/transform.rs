//! `transform`, whose scripts lie beside the program that they rewrite.

use super::Dialect;

pub const DIALECT: Dialect =
    Dialect { is_script: true, is_converted: |text, _| text.starts_with("!transform."), ..Dialect::EMPTY };
