//! `llvm`, where all routes end.

use mlir_hunt_ops::llvm;

use super::Dialect;

pub const DIALECT: Dialect = Dialect {
    fragments: route_files!["tail"],
    is_executable: |name| name.split('.').next() == Some(llvm::DIALECT.namespace),
    is_converted: |text, _| text.starts_with("!llvm."),
    ..Dialect::EMPTY
};
