//! The side effects of ops.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::llvm;

use super::Facts;

/// Beside the intrinsics.
const EFFECTFUL: &[&str] = &[
    llvm::Alloca::NAME,
    llvm::AtomicCmpXchg::NAME,
    llvm::AtomicRMW::NAME,
    llvm::Call::NAME,
    llvm::CallIntrinsic::NAME,
    llvm::Fence::NAME,
    llvm::InlineAsm::NAME,
    llvm::Invoke::NAME,
    llvm::Load::NAME,
    llvm::Store::NAME,
    llvm::Unreachable::NAME,
];

impl Facts<'_> {
    /// Whether the op can read or write memory, or do anything else than compute and branch.
    pub fn has_effects(&self, op: &Op) -> bool {
        if llvm::is_intrinsic(op) {
            op.results.is_empty() || llvm::is_coroutine_intrinsic(op) || self.involves_pointer(op)
        } else {
            !llvm::DIALECT.owns(op) || EFFECTFUL.contains(&&*op.name)
        }
    }

    fn involves_pointer(&self, op: &Op) -> bool {
        op.operands.iter().chain(&op.results).any(|&it| llvm::has_pointer(self.module.type_of(it)))
    }
}
