//! What ops of any dialect have by convention.

use mlir_hunt_ir::{Op, Region, Value};

/// Whether an op that accesses memory promises an alignment.
pub fn states_alignment(op: &Op) -> bool {
    op.attribute("alignment").is_some()
}

/// The body of a function-like op. `None` if it is only declared.
pub fn function_body(function: &Op) -> Option<&Region> {
    function.regions.first().filter(|region| !region.blocks.is_empty())
}

/// An op that defines a value of any type out of nothing. It verifies anywhere, and no pass lowers it.
pub fn placeholder(result: Value) -> Op {
    crate::builtin::UnrealizedConversionCast::build().results(&[result]).finish()
}
