//! `llvm`, where all routes end.

use itertools::Itertools;
use mlir_hunt_ir::{FloatKind, Type};
use mlir_hunt_ops::llvm;

use super::Dialect;

pub const DIALECT: Dialect = Dialect {
    fragments: route_files!["tail"],
    is_executable: |name| name.split('.').next() == Some(llvm::DIALECT.namespace),
    is_converted: |text, _| text.starts_with("!llvm."),
    open_contracts: &[(
        "whether LLVM may use instructions that flush a subnormal `bf16` to zero",
        |it, case| {
            let mut types =
                case.program.root.definitions().map(|value| case.program.type_of(value).element());
            it.needs_host_cpu && types.contains(&Type::Float(FloatKind::BF16))
        },
    )],
    ..Dialect::EMPTY
};
