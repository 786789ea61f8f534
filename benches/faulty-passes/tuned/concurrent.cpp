// Passes on async, gpu and acc. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "tasks_and_clauses.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "llvm/ADT/TypeSwitch.h"

namespace faulty {
namespace {
/// Moves a wait down past the ops that do not need it.
void delayAwaits(Operation *op, RewriterBase &b, bool fixed) {
  if (!isa<async::AwaitOp, async::AwaitAllOp>(op) || mayFailOrCount(op))
    return;
  auto isIndependent = [&](Operation *other) {
    if (llvm::is_contained(op->getUsers(), other))
      return false;
    if (isPlain(other))
      return true;
    if (!inDialect(other, {"memref"}) || other->getNumRegions() || isa<memref::ReallocOp>(other))
      return false;
    return hasSingleEffect<MemoryEffects::Allocate>(other) ||
           (!fixed && hasSingleEffect<MemoryEffects::Free>(other));
  };
  Operation *last = op;
  while (last->getNextNode() && isIndependent(last->getNextNode()))
    last = last->getNextNode();
  if (last != op)
    b.moveOpAfter(op, last);
}

/// Starts a task before the stores that precede it, if it does not depend on them.
void startTasksEarly(async::ExecuteOp op, RewriterBase &b, bool fixed) {
  SmallVector<Value> needed;
  bool understood = !mayFailOrCount(op);
  op.getBody()->walk([&](Operation *inner) {
    if (auto load = dyn_cast<memref::LoadOp>(inner)) {
      needed.push_back(load.getMemRef());
    } else if (auto store = dyn_cast<memref::StoreOp>(inner)) {
      if (fixed)
        needed.push_back(store.getMemRef());
    } else {
      understood &= isPlain(inner) || inDialect(inner, {"scf"}) ||
                    isa<async::YieldOp, async::AwaitOp>(inner) ||
                    inner->getName().getStringRef() == "vector.print";
    }
  });
  for (Operation *previous = op->getPrevNode(); understood && previous;) {
    Operation *current = std::exchange(previous, previous->getPrevNode());
    if (isPlain(current))
      continue;
    auto store = dyn_cast<memref::StoreOp>(current);
    if (!store || !llvm::all_of(needed, [&](Value memory) { return areDistinct(memory, store.getMemRef()); }))
      return;
    b.moveOpAfter(store, op);
  }
}

/// Erases a barrier that has nothing to order since the last barrier or the kernel's start.
void eraseIdleBarriers(gpu::BarrierOp op, RewriterBase &b, bool fixed) {
  for (Operation *previous = op->getPrevNode(); previous; previous = previous->getPrevNode()) {
    if (isa<gpu::BarrierOp>(previous))
      return b.eraseOp(op);
    if (previous->getNumRegions())
      return;
    bool computes = isPlain(previous) || (inDialect(previous, {"gpu"}) && isPure(previous));
    if (!computes && (fixed || !hasSingleEffect<MemoryEffects::Read>(previous)))
      return;
  }
  auto function = dyn_cast<gpu::GPUFuncOp>(op->getParentOp());
  bool isKernel = isa<gpu::LaunchOp>(op->getParentOp()) || (function && function.isKernel());
  if (isKernel && op->getBlock()->isEntryBlock())
    b.eraseOp(op);
}

/// Reduces over the subgroup where that is the whole block.
void reduceInSubgroup(gpu::AllReduceOp op, RewriterBase &b, bool fixed) {
  SmallVector<int64_t> sizes;
  if (auto launch = op->getParentOfType<gpu::LaunchOp>()) {
    for (Value size : {launch.getBlockSizeX(), launch.getBlockSizeY(), launch.getBlockSizeZ()})
      sizes.push_back(constantOf(size).value_or(0));
  } else if (auto function = op->getParentOfType<gpu::GPUFuncOp>()) {
    if (auto known = function.getKnownBlockSize())
      sizes.assign(known->begin(), known->end());
  }
  if (!op.getOp() || sizes.size() != 3 || llvm::any_of(sizes, [](int64_t n) { return n < 1 || n > 1024; }))
    return;
  int64_t threads = fixed ? sizes[0] * sizes[1] * sizes[2] : sizes[0];
  if (threads <= 32)
    b.replaceOpWithNewOp<gpu::SubgroupReduceOp>(op, op.getValue(), *op.getOp(), op.getUniform());
}

/// Turns `copy` into `copyout` where the construct overwrites the variable without reading it.
void skipUnreadCopyin(acc::CopyinOp op, RewriterBase &b, bool fixed) {
  Operation *construct = constructOf(op);
  SmallVector<Value> reads, writes;
  if (!construct || op.getDataClause() != acc::DataClause::acc_copy ||
      failed(listAccesses(construct, reads, writes)))
    return;
  auto isVariable = [&](Value memory) { return memory == op.getVar() || memory == op.getAccVar(); };
  auto isOther = [&](Value memory) { return areDistinct(variableOf(memory), variableOf(op.getVar())); };
  if (!llvm::all_of(reads, isOther) || llvm::none_of(writes, isVariable))
    return;
  if (fixed) {
    auto type = cast<MemRefType>(op.getVar().getType());
    auto stores = construct->getRegion(0).front().getOps<memref::StoreOp>();
    if (!type.hasStaticShape() || type.getNumElements() != 1 ||
        llvm::none_of(stores, [&](memref::StoreOp store) { return isVariable(store.getMemRef()); }))
      return;
  }
  for (Operation *user : op->getUsers())
    if (auto exit = dyn_cast<acc::CopyoutOp>(user))
      exit.setDataClause(acc::DataClause::acc_copyout);
  auto create = acc::CreateOp::create(b, op.getLoc(), op->getResultTypes(), op->getOperands(),
                                      op->getAttrDictionary().getValue());
  create.setDataClause(acc::DataClause::acc_copyout);
  b.replaceOp(op, create);
}

/// Makes a wait for all queues list those that the program uses.
void nameAwaitedQueues(acc::WaitOp op, RewriterBase &b, bool fixed) {
  if (!op.getWaitOperands().empty() || op.getWaitDevnum())
    return;
  SmallVector<Value> used;
  bool usesDefault = false;
  programOf(op)->walk([&](Operation *other) {
    llvm::TypeSwitch<Operation *>(other)
        .Case<ACC_COMPUTE_CONSTRUCT_OPS, ACC_DATA_CLAUSE_OPS, acc::DataOp, acc::UpdateOp,
              acc::KernelEnvironmentOp>([&](auto work) {
          llvm::append_range(used, work.getAsyncOperands());
          usesDefault |= work.getAsyncOnlyAttr() && !work.getAsyncOnlyAttr().empty();
        })
        .Case<acc::EnterDataOp, acc::ExitDataOp, acc::WaitOp>([&](auto work) {
          if (Value queue = work.getAsyncOperand())
            used.push_back(queue);
          usesDefault |= work.getAsync();
        });
  });
  SetVector<int64_t> queues;
  for (Value queue : used)
    queues.insert(constantOf(queue).value_or(-1));
  if ((fixed && usesDefault) || !llvm::all_of(queues, [](int64_t queue) { return llvm::isUInt<31>(queue); }))
    return;
  for (int64_t queue : queues)
    op.getWaitOperandsMutable().append(arith::ConstantIntOp::create(b, op.getLoc(), queue, 32).getResult());
}

const Definition passes[] = {
    {"delay-awaits", delayAwaits},
    {"start-tasks-early", startTasksEarly},
    {"erase-idle-barriers", eraseIdleBarriers},
    {"reduce-in-subgroup", reduceInSubgroup},
    {"skip-unread-copyin", skipUnreadCopyin},
    {"name-awaited-queues", nameAwaitedQueues},
};
} // namespace
} // namespace faulty
