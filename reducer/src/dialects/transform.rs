//! `transform`.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::definition;

use crate::dialect::Dialect;

pub const DIALECT: Dialect =
    Dialect { namespace: "transform", keeps_operands: has_only_target, ..Dialect::DEFAULT };

/// A sequence's verifier asks for the effects of its steps before they are verified. Without its target, a step may then
/// count its other operands as -1, and fill all memory.
fn has_only_target(op: &Op) -> bool {
    op.operands.len() == 1 && definition(&op.name).is_none()
}
