// Passes on async, gpu and acc. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "tasks_and_clauses.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace faulty {
namespace {
/// Runs a task in place if its creator does nothing but wait for it.
void inlineAwaitedTasks(async::ExecuteOp op, RewriterBase &b, bool fixed) {
  Operation *next = op->getNextNode();
  while (next && isPlain(next))
    next = next->getNextNode();
  auto await = dyn_cast_or_null<async::AwaitOp>(next);
  if (!await || await.getOperand().getDefiningOp() != op || mayFailOrCount(op) ||
      !llvm::all_of(op->getUsers(), llvm::IsaPred<async::AwaitOp>))
    return;
  // The task's stack would outlive it.
  if (op.walk([](memref::AllocaOp) { return WalkResult::interrupt(); }).wasInterrupted())
    return;
  if (fixed)
    for (Value token : op.getDependencies())
      async::AwaitOp::create(b, op.getLoc(), token);
  SmallVector<Value> arguments;
  for (Value operand : op.getBodyOperands())
    llvm::append_range(arguments, async::AwaitOp::create(b, op.getLoc(), operand)->getResults());
  if (arguments.size() != op.getBody()->getNumArguments())
    return;
  Operation *yield = op.getBody()->getTerminator();
  b.inlineBlockBefore(op.getBody(), op, arguments);
  for (OpResult result : op->getResults())
    for (Operation *user : llvm::to_vector(result.getUsers())) {
      if (result.getResultNumber() == 0)
        b.eraseOp(user);
      else
        b.replaceOp(user, yield->getOperand(result.getResultNumber() - 1));
    }
  b.eraseOp(yield);
  b.eraseOp(op);
}

/// Waits for the members of a local group one by one, so that the group can go.
void awaitGroupMembers(async::AwaitAllOp op, RewriterBase &b, bool fixed) {
  auto group = op.getOperand().getDefiningOp<async::CreateGroupOp>();
  if (!group || group->getBlock() != op->getBlock() || mayFailOrCount(op))
    return;
  SmallVector<Value> members;
  for (Operation *user : group->getUsers()) {
    if (user == op)
      continue;
    auto add = dyn_cast<async::AddToGroupOp>(user);
    Operation *ancestor = op->getBlock()->findAncestorOpInBlock(*user);
    if (!add || !ancestor || !ancestor->isBeforeInBlock(op))
      return;
    if (ancestor == user)
      members.push_back(add.getOperand());
    else if (fixed)
      return;
  }
  if (members.empty() || !llvm::all_of(members, [](Value x) { return isa<async::TokenType>(x.getType()); }))
    return;
  for (Value member : llvm::reverse(members))
    async::AwaitOp::create(b, op.getLoc(), member);
  b.eraseOp(op);
  if (llvm::all_of(group->getUsers(), [](Operation *add) { return add->use_empty(); })) {
    for (Operation *add : llvm::to_vector(group->getUsers()))
      b.eraseOp(add);
    b.eraseOp(group);
  }
}

/// The token, and those before it on its stream.
SmallVector<Value> streamOf(Value token) {
  SmallVector<Value> chain{token};
  while (auto op = chain.back().getDefiningOp<gpu::AsyncOpInterface>()) {
    if (op.getAsyncDependencies().empty())
      break;
    chain.push_back(op.getAsyncDependencies().front());
  }
  return chain;
}

/// Makes a wait list only the last token of each stream.
void pruneStreamWaits(gpu::WaitOp op, RewriterBase &, bool fixed) {
  auto follows = [&](Value late, Value early) {
    Operation *first = early.getDefiningOp(), *second = late.getDefiningOp();
    if (!first || !second || first->getBlock() != second->getBlock() || !first->isBeforeInBlock(second))
      return false;
    SmallVector<Value> stream = streamOf(late);
    return fixed ? llvm::is_contained(stream, early) : stream.back() == streamOf(early).back();
  };
  SmallVector<Value> kept;
  for (Value token : op.getAsyncDependencies())
    if (llvm::none_of(op.getAsyncDependencies(), [&](Value other) { return follows(other, token); }))
      kept.push_back(token);
  op.getAsyncDependenciesMutable().assign(kept);
}

/// Whether all threads of a block have the same value.
bool isUniform(Value value, bool fixed, unsigned depth = 0) {
  Operation *op = value.getDefiningOp(), *owner = value.getParentBlock()->getParentOp();
  if (!value.getType().isIntOrIndexOrFloat() || depth > 8)
    return false;
  if (!op) {
    if (auto launch = dyn_cast<gpu::LaunchOp>(owner)) {
      gpu::KernelDim3 block = launch.getBlockIds();
      return value == block.x || value == block.y || value == block.z;
    }
    auto function = dyn_cast<gpu::GPUFuncOp>(owner);
    return function && function.isKernel() && value.getParentBlock()->isEntryBlock();
  }
  if (inDialect(op, {"gpu"}) && !op->getNumOperands() && isPure(op))
    return fixed ? isa<gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp>(op) : !isa<gpu::ThreadIdOp>(op);
  auto isSame = [&](Value operand) { return isUniform(operand, fixed, depth + 1); };
  return isPlain(op) && llvm::all_of(op->getOperands(), isSame);
}

/// Replaces a shuffle, a broadcast or an idempotent reduction of a uniform value by that value.
void foldUniformExchanges(Operation *op, RewriterBase &b, bool fixed) {
  using K = gpu::AllReduceOperation;
  std::optional<K> kind;
  if (auto block = dyn_cast<gpu::AllReduceOp>(op))
    kind = block.getOp();
  else if (auto subgroup = dyn_cast<gpu::SubgroupReduceOp>(op))
    kind = subgroup.getOp();
  bool isIdempotent =
      kind && llvm::is_contained({K::AND, K::OR, K::MINSI, K::MINUI, K::MAXSI, K::MAXUI}, *kind);
  if (!isIdempotent && !isa<gpu::ShuffleOp, gpu::SubgroupBroadcastOp>(op))
    return;
  if (isUniform(op->getOperand(0), fixed))
    b.replaceAllUsesWith(op->getResult(0), op->getOperand(0));
}

/// Turns `copy` into `copyin` where the construct does not write the variable.
void skipUnchangedCopyout(acc::CopyoutOp op, RewriterBase &b, bool fixed) {
  auto clause = op.getAccVar().getDefiningOp<acc::CopyinOp>();
  Operation *construct = clause ? constructOf(clause) : nullptr;
  SmallVector<Value> reads, writes;
  if (!construct || op.getVar() != clause.getVar() || !op.getStructured() || op.getAsyncOnly() ||
      !op.getAsyncOperands().empty() || op.getModifiers() != acc::DataClauseModifier::none ||
      failed(listAccesses(construct, reads, writes)))
    return;
  for (Value written : writes) {
    if (fixed ? !areDistinct(variableOf(written), variableOf(op.getVar()))
              : written == op.getVar() || written == op.getAccVar())
      return;
    Operation *other = written.getDefiningOp();
    if (isa_and_nonnull<ACC_DATA_ENTRY_OPS>(other) && variableOf(written) == variableOf(op.getVar()))
      return;
  }
  clause.setDataClause(acc::DataClause::acc_copyin);
  auto release = acc::DeleteOp::create(b, op.getLoc(), op.getAccVar(), /*structured=*/true, op.getImplicit(),
                                       op.getBounds());
  release.setDataClause(acc::DataClause::acc_copyin);
  b.eraseOp(op);
}

/// Turns an innermost `seq` loop without clauses into an scf.for.
void lowerSequentialLoops(acc::LoopOp op, RewriterBase &b, bool fixed) {
  auto has = [](ArrayAttr devices) { return devices && !devices.empty(); };
  if (!op.hasSeq() || has(op.getIndependentAttr()) || has(op.getAuto_Attr()) || has(op.getGangAttr()) ||
      has(op.getWorkerAttr()) || has(op.getVectorAttr()) || op.getCollapse() || op.getUnstructured() ||
      op.getStep().size() != 1 || op->getNumOperands() != 3 || op->getNumResults() ||
      !op.getRegion().hasOneBlock())
    return;
  Block *body = &op.getRegion().front();
  Value lower = op.getLowerbound()[0], upper = op.getUpperbound()[0], step = op.getStep()[0];
  Type type = body->getArgument(0).getType();
  bool isInnermost = true;
  body->walk([&](Operation *in) { isInnermost &= !inDialect(in, {"acc"}) || isa<acc::YieldOp>(in); });
  if (!isInnermost || constantOf(step).value_or(0) <= 0 || !type.isSignlessIntOrIndex() ||
      !llvm::all_equal({type, lower.getType(), upper.getType(), step.getType()}))
    return;
  if (op.getInclusiveUpperbound() && op.getInclusiveUpperbound()->front()) {
    Value one = arith::ConstantOp::create(b, op.getLoc(), b.getIntegerAttr(type, 1));
    upper = arith::AddIOp::create(b, op.getLoc(), upper, fixed ? one : step);
  }
  auto loop = scf::ForOp::create(b, op.getLoc(), lower, upper, step);
  b.eraseOp(body->getTerminator());
  b.inlineBlockBefore(body, loop.getBody()->getTerminator(), loop.getInductionVar());
  b.eraseOp(op);
}

const Definition passes[] = {
    {"inline-awaited-tasks", inlineAwaitedTasks},
    {"await-group-members", awaitGroupMembers},
    {"prune-stream-waits", pruneStreamWaits},
    {"fold-uniform-exchanges", foldUniformExchanges},
    {"skip-unchanged-copyout", skipUnchangedCopyout},
    {"lower-sequential-loops", lowerSequentialLoops, creates<scf::SCFDialect>},
};
} // namespace
} // namespace faulty
