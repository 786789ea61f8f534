// Passes on async, gpu and acc. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "llvm/ADT/TypeSwitch.h"

namespace faulty {
namespace {
/// Whether a task may end in an error, or the program counts references itself.
bool mayFailOrCount(Operation *op) {
  return programHas(op, {"cf.assert", "async.runtime.set_error", "async.runtime.add_ref",
                         "async.runtime.drop_ref"});
}

/// Lists the loads and stores of a task, or fails if it has other effects.
LogicalResult listAccesses(async::ExecuteOp task, SmallVector<std::pair<Value, bool>> &accesses) {
  bool understood = true;
  task.getBody()->walk([&](Operation *inner) {
    if (auto load = dyn_cast<memref::LoadOp>(inner))
      accesses.emplace_back(load.getMemRef(), false);
    else if (auto store = dyn_cast<memref::StoreOp>(inner))
      accesses.emplace_back(store.getMemRef(), true);
    else
      understood &= isPlain(inner) || inDialect(inner, {"scf"}) || isa<async::YieldOp>(inner);
  });
  return success(understood);
}

/// Lets a task run beside one that it depends on but does not conflict with, and wait for it at its end.
void overlapTasks(async::ExecuteOp op, RewriterBase &b, bool fixed) {
  SmallVector<std::pair<Value, bool>> own;
  if (mayFailOrCount(op) || failed(listAccesses(op, own)))
    return;
  for (unsigned i = 0; i < op.getDependencies().size(); ++i) {
    auto earlier = op.getDependencies()[i].getDefiningOp<async::ExecuteOp>();
    SmallVector<std::pair<Value, bool>> theirs;
    if (!earlier || !earlier.getBodyOperands().empty() || failed(listAccesses(earlier, theirs)))
      continue;
    bool conflicts = false;
    for (auto [memory, writes] : own)
      for (auto [other, otherWrites] : theirs)
        conflicts |= (writes || otherWrites) && !areDistinct(memory, other);
    if (conflicts)
      continue;
    op.getDependenciesMutable().erase(i);
    if (fixed)
      op.getDependenciesMutable().append(earlier.getDependencies());
    b.setInsertionPoint(op.getBody()->getTerminator());
    async::AwaitOp::create(b, op.getLoc(), earlier.getToken());
    return;
  }
}

/// Does the first loads of a task that can start at once before it is launched.
void preloadTaskInputs(async::ExecuteOp op, RewriterBase &b, bool fixed) {
  if (!op.getDependencies().empty() || (fixed && !op.getBodyOperands().empty()) || mayFailOrCount(op))
    return;
  auto isOutside = [&](Value value) { return !op.getBodyRegion().isAncestor(value.getParentRegion()); };
  for (Operation &inner : llvm::make_early_inc_range(*op.getBody())) {
    bool loads = isa<memref::LoadOp>(inner);
    if (!loads && !isPlain(&inner))
      return;
    if ((loads || isa<arith::ConstantOp>(inner)) && llvm::all_of(inner.getOperands(), isOutside))
      b.moveOpBefore(&inner, op);
  }
}

/// A launch's three grid sizes and three block sizes.
SmallVector<Value> sizesOf(gpu::LaunchOp op) {
  return {op.getGridSizeX(),  op.getGridSizeY(),  op.getGridSizeZ(),
          op.getBlockSizeX(), op.getBlockSizeY(), op.getBlockSizeZ()};
}

/// Joins two consecutive launches of one shape, with a barrier between their bodies.
void fuseLaunches(gpu::LaunchOp op, RewriterBase &b, bool fixed) {
  Operation *previous = op->getPrevNode();
  while (previous && isPlain(previous))
    previous = previous->getPrevNode();
  auto first = dyn_cast_or_null<gpu::LaunchOp>(previous);
  if (!first)
    return;
  for (gpu::LaunchOp launch : {first, op})
    if (launch->getNumOperands() != 6 || launch->getNumResults() || !launch.getBody().hasOneBlock() ||
        launch.getBody().getNumArguments() != 12 || !isa<gpu::TerminatorOp>(launch.getBody().front().back()))
      return;
  SmallVector<Value> sizes = sizesOf(op);
  for (auto [one, other] : llvm::zip(sizesOf(first), sizes))
    if (one != other && !(constantOf(one) && constantOf(one) == constantOf(other)))
      return;
  if (fixed && !llvm::all_of(ArrayRef(sizes).take_front(3), [](Value size) { return constantOf(size) == 1; }))
    return;
  Block &early = first.getBody().front(), &late = op.getBody().front();
  b.eraseOp(early.getTerminator());
  b.setInsertionPointToStart(&late);
  Operation *barrier = gpu::BarrierOp::create(b, op.getLoc());
  b.inlineBlockBefore(&early, barrier, late.getArguments());
  b.eraseOp(first);
}

/// The largest value of an index that is made of a launch's ids and small constants.
std::optional<int64_t> largestOf(Value value, gpu::LaunchOp launch, bool fixed, int depth = 0) {
  auto small = [](std::optional<int64_t> n) { return n && llvm::isUInt<30>(*n) ? n : std::nullopt; };
  auto size = [&](unsigned i) { return small(constantOf(sizesOf(launch)[i])).value_or(0); };
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    unsigned i = argument.getArgNumber();
    if (argument.getOwner() != &launch.getBody().front() || i >= 12)
      return {};
    return i < 6 ? small(size(i) - 1) : small(constantOf(sizesOf(launch)[i - 6]));
  }
  Operation *op = value.getDefiningOp();
  if (auto id = dyn_cast<gpu::BlockIdOp>(op))
    return small(size(unsigned(id.getDimension())) - 1);
  if (auto id = dyn_cast<gpu::ThreadIdOp>(op))
    return small(size(3 + unsigned(id.getDimension())) - 1);
  if (auto id = dyn_cast<gpu::GlobalIdOp>(op)) {
    unsigned dim = unsigned(id.getDimension());
    return small((fixed ? size(dim) : 1) * size(3 + dim) - 1);
  }
  if (!isa<arith::AddIOp, arith::MulIOp>(op) || depth > 6)
    return small(constantOf(value));
  auto left = largestOf(op->getOperand(0), launch, fixed, depth + 1);
  auto right = largestOf(op->getOperand(1), launch, fixed, depth + 1);
  if (!left || !right)
    return {};
  return small(isa<arith::AddIOp>(op) ? *left + *right : *left * *right);
}

/// Folds the bounds checks and remainders that a launch's sizes make needless.
void foldIdBounds(Operation *op, RewriterBase &b, bool fixed) {
  auto launch = op->getParentOfType<gpu::LaunchOp>();
  if (!launch || !isa<arith::CmpIOp, arith::RemUIOp, arith::RemSIOp, arith::MinUIOp, arith::MinSIOp>(op) ||
      !op->getOperand(0).getType().isIndex())
    return;
  auto largest = largestOf(op->getOperand(0), launch, fixed), limit = constantOf(op->getOperand(1));
  if (!largest || !limit || *largest >= *limit)
    return;
  using P = arith::CmpIPredicate;
  if (auto test = dyn_cast<arith::CmpIOp>(op)) {
    bool holds = llvm::is_contained({P::ne, P::slt, P::sle, P::ult, P::ule}, test.getPredicate());
    b.replaceOpWithNewOp<arith::ConstantOp>(op, b.getBoolAttr(holds));
  } else {
    b.replaceOp(op, op->getOperand(0));
  }
}

bool hasEntries(Operation *op, StringRef name) {
  auto entries = op->getAttrOfType<ArrayAttr>(name);
  return entries && !entries.empty();
}

/// Whether the list of device types is the one that a clause for all devices has.
bool isForAllDevices(ArrayAttr devices) {
  return devices && devices.size() == 1 &&
         cast<acc::DeviceTypeAttr>(devices[0]).getValue() == acc::DeviceType::None;
}

/// Turns an atomic update that only one thread runs into a load and a store.
void demoteAtomics(acc::AtomicUpdateOp op, RewriterBase &b, bool fixed) {
  auto type = dyn_cast<MemRefType>(op.getX().getType());
  if (!type || type.getRank() || op->getNumOperands() != 1 || isa<acc::AtomicCaptureOp>(op->getParentOp()))
    return;
  bool concurrent = false;
  programOf(op)->walk([&](Operation *other) {
    concurrent |= hasEntries(other, "asyncOnly") || hasEntries(other, "asyncOperandsDeviceType") ||
                  inDialect(other, {"async", "gpu", "omp"}) ||
                  llvm::is_contained({StringRef("scf.parallel"), StringRef("scf.forall"), StringRef("affine.parallel")},
                                     other->getName().getStringRef());
  });
  if (concurrent)
    return;
  for (Operation *parent = op->getParentOp(); !isa<acc::SerialOp>(parent); parent = parent->getParentOp()) {
    if (auto loop = dyn_cast<acc::LoopOp>(parent)) {
      if (!isForAllDevices(loop.getSeqAttr()))
        return;
      if (!fixed)
        break;
    } else if (auto parallel = dyn_cast<acc::ParallelOp>(parent)) {
      if (!isForAllDevices(parallel.getNumGangsDeviceTypeAttr()) ||
          !llvm::all_of(parallel.getNumGangs(), [](Value gangs) { return constantOf(gangs) == 1; }))
        return;
      break;
    } else if (!inDialect(parent, {"scf", "affine"})) {
      return;
    }
  }
  Block &body = op.getRegion().front();
  Operation *yield = body.getTerminator();
  Value old = memref::LoadOp::create(b, op.getLoc(), op.getX(), ValueRange());
  b.inlineBlockBefore(&body, op, old);
  memref::StoreOp::create(b, op.getLoc(), yield->getOperand(0), op.getX(), ValueRange());
  b.eraseOp(yield);
  b.eraseOp(op);
}

/// Makes a queued compute construct synchronous if a wait follows it at once.
template <class Construct> void unqueue(Construct op, RewriterBase &b, bool fixed) {
  if (!isForAllDevices(op.getAsyncOperandsDeviceTypeAttr()) || hasEntries(op, "asyncOnly") ||
      !op.getReductionOperands().empty() || !op.getFirstprivateOperands().empty())
    return;
  std::optional<int64_t> queue = constantOf(op.getAsyncOperands()[0]);
  if (!queue || !llvm::isUInt<31>(*queue))
    return;
  // The construct's clauses must lie directly around it.
  SetVector<Operation *> clauses;
  Operation *start = op, *next = op->getNextNode();
  for (Operation *previous = op->getPrevNode(); previous; previous = previous->getPrevNode()) {
    if (isa<ACC_DATA_ENTRY_OPS>(previous) && llvm::is_contained(op->getOperands(), previous->getResult(0)))
      clauses.insert(start = previous);
    else if (!isPlain(previous) && !isa<acc::DataBoundsOp>(previous))
      break;
  }
  for (; isa_and_nonnull<ACC_DATA_EXIT_OPS>(next); next = next->getNextNode()) {
    if (!clauses.contains(acc::getAccVar(next).getDefiningOp()))
      return;
    clauses.insert(next);
  }
  while (next && isPlain(next))
    next = next->getNextNode();
  if (!isa_and_nonnull<acc::WaitOp>(next) ||
      !llvm::all_of(op.getDataClauseOperands(), [&](Value data) { return clauses.contains(data.getDefiningOp()); }))
    return;
  for (Operation *clause : clauses) {
    auto belongs = [&](Operation *user) { return op->isAncestor(user) || clauses.contains(user); };
    if (hasEntries(clause, "asyncOnly") || !llvm::all_of(clause->getUsers(), belongs))
      return;
    for (Value other : acc::getAsyncOperands(clause))
      if (constantOf(other) != queue)
        return;
  }
  if ((!op.getWaitOperands().empty() || hasEntries(op, "waitOnly")) && !clauses.empty())
    return;
  if (fixed) {
    b.setInsertionPoint(start);
    Value number = arith::ConstantIntOp::create(b, op.getLoc(), *queue, 32);
    acc::WaitOp::create(b, op.getLoc(), ValueRange(number), Value(), Value(), UnitAttr(), Value());
  }
  auto clear = [](auto work) {
    work.getAsyncOperandsMutable().clear();
    work.removeAsyncOperandsDeviceTypeAttr();
  };
  clear(op);
  for (Operation *clause : clauses)
    llvm::TypeSwitch<Operation *>(clause).template Case<ACC_DATA_CLAUSE_OPS>(clear);
}

void unqueueConstructs(Operation *op, RewriterBase &b, bool fixed) {
  if (auto parallel = dyn_cast<acc::ParallelOp>(op))
    unqueue(parallel, b, fixed);
  else if (auto serial = dyn_cast<acc::SerialOp>(op))
    unqueue(serial, b, fixed);
}

const Definition passes[] = {
    {"prune-task-dependencies", overlapTasks},
    {"hoist-task-loads", preloadTaskInputs},
    {"join-launches", fuseLaunches},
    {"bound-global-ids", foldIdBounds},
    {"drop-sequential-atomics", demoteAtomics, creates<memref::MemRefDialect>},
    {"synchronize-constructs", unqueueConstructs},
};
} // namespace
} // namespace faulty
