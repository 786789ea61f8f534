// What the passes on async and acc ask about a program.
#pragma once

#include "../plugin.h"

#include "mlir/Dialect/OpenACC/OpenACC.h"

namespace faulty {
/// Whether a task may end in an error, or the program counts references itself.
inline bool mayFailOrCount(Operation *op) {
  return programHas(op, {"cf.assert", "async.runtime.set_error", "async.runtime.add_ref",
                         "async.runtime.drop_ref"});
}

/// The synchronous compute construct that lists this clause, if it is the only one.
inline Operation *constructOf(acc::CopyinOp clause) {
  auto type = dyn_cast<MemRefType>(clause.getVar().getType());
  if (!type || !type.getElementType().isIntOrIndexOrFloat() || !clause.getStructured() ||
      clause.getModifiers() != acc::DataClauseModifier::none)
    return nullptr;
  auto users = llvm::to_vector(clause->getUsers());
  auto found = llvm::find_if(users, llvm::IsaPred<ACC_COMPUTE_CONSTRUCT_OPS>);
  if (found == users.end())
    return nullptr;
  Operation *construct = *found;
  for (StringRef name : {"asyncOnly", "asyncOperandsDeviceType"})
    if (auto devices = construct->getAttrOfType<ArrayAttr>(name); devices && !devices.empty())
      return nullptr;
  // The exit ops must follow at once.
  DenseSet<Operation *> exits;
  for (Operation *op = construct; isa_and_nonnull<ACC_DATA_EXIT_OPS>(op->getNextNode());)
    exits.insert(op = op->getNextNode());
  auto belongs = [&](Operation *user) { return construct->isAncestor(user) || exits.contains(user); };
  return llvm::all_of(users, belongs) ? construct : nullptr;
}

/// The host's allocation behind views and clauses.
inline Value variableOf(Value memory) {
  memory = rootOf(memory);
  while (isa_and_nonnull<ACC_DATA_ENTRY_OPS>(memory.getDefiningOp()))
    memory = rootOf(acc::getVar(memory.getDefiningOp()));
  return memory;
}

/// Lists the memrefs that a compute construct may read and write, or fails if they are unknown.
inline LogicalResult listAccesses(Operation *construct, SmallVector<Value> &reads, SmallVector<Value> &writes) {
  WalkResult result = construct->walk([&](Operation *op) {
    if (op == construct || isa<acc::LoopOp, acc::AtomicReadOp, acc::AtomicWriteOp, acc::AtomicUpdateOp>(op)) {
      for (Value operand : op->getOperands())
        if (isa<BaseMemRefType>(operand.getType()) &&
            !(op == construct && llvm::is_contained(acc::getDataOperands(op), operand))) {
          reads.push_back(operand);
          writes.push_back(operand);
        }
      return WalkResult::advance();
    }
    if (isa<acc::YieldOp, acc::TerminatorOp, acc::AtomicCaptureOp, acc::DataBoundsOp, acc::PrivateOp,
            acc::FirstprivateOp, acc::ReductionOp>(op))
      return WalkResult::advance();
    if (!inDialect(op, {"arith", "math", "index", "scf", "cf", "affine", "memref", "vector"}))
      return WalkResult::interrupt();
    if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
      return WalkResult::advance();
    auto effects = getEffectsRecursively(op);
    if (!effects || llvm::any_of(*effects, [](auto &effect) { return !effect.getValue(); }))
      return WalkResult::interrupt();
    for (MemoryEffects::EffectInstance &effect : *effects)
      (isa<MemoryEffects::Read>(effect.getEffect()) ? reads : writes).push_back(effect.getValue());
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
} // namespace faulty
