// Passes on async, gpu and acc. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../tuned/tasks_and_clauses.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/TypeSwitch.h"

namespace faulty {
namespace {
/// Erases a wait for a token that was awaited before.
void eraseRepeatedAwaits(async::AwaitOp op, RewriterBase &b, bool fixed) {
  if (op->getNumResults() || mayFailOrCount(op))
    return;
  DominanceInfo dominance;
  auto comesFirst = [&](Operation *other) {
    if (other == op || !isa<async::AwaitOp>(other))
      return false;
    Operation *holder = fixed ? nullptr : op->getBlock()->findAncestorOpInBlock(*other);
    return dominance.properlyDominates(holder ? holder : other, op);
  };
  if (llvm::any_of(op.getOperand().getUsers(), comesFirst))
    b.eraseOp(op);
}

/// Uses a task's result directly if it is a constant or was known before the task.
void forwardTaskResults(async::AwaitOp op, RewriterBase &b, bool fixed) {
  auto task = op.getOperand().getDefiningOp<async::ExecuteOp>();
  if (!task || !op->getNumResults() || !op->getResult(0).getType().isIntOrIndexOrFloat() || mayFailOrCount(op))
    return;
  // The task's first result is its token.
  Value value = task.getBody()->getTerminator()->getOperand(cast<OpResult>(op.getOperand()).getResultNumber() - 1);
  if (matchPattern(value, m_Constant()))
    value = b.clone(*value.getDefiningOp())->getResult(0);
  else if (value.getParentBlock() == task.getBody())
    return;
  b.replaceAllUsesWith(op->getResult(0), value);
  if (!fixed)
    b.eraseOp(op);
}

/// The number of threads in a block of the kernel whose body holds `op` directly, or 0 if it is unknown.
int64_t threadsAround(Operation *op) {
  SmallVector<int64_t> sizes;
  if (auto launch = dyn_cast<gpu::LaunchOp>(op->getParentOp())) {
    for (Value size : {launch.getBlockSizeX(), launch.getBlockSizeY(), launch.getBlockSizeZ()})
      sizes.push_back(constantOf(size).value_or(0));
  } else if (auto function = dyn_cast<gpu::GPUFuncOp>(op->getParentOp())) {
    if (auto known = function.getKnownBlockSize(); known && function.isKernel())
      sizes.assign(known->begin(), known->end());
  }
  bool valid = sizes.size() == 3 && llvm::all_of(sizes, [](int64_t n) { return n >= 1 && n <= 1024; });
  return valid && op->getBlock()->isEntryBlock() ? sizes[0] * sizes[1] * sizes[2] : 0;
}

/// Reduces integers over full subgroups of 32 lanes by exchanging them in a butterfly.
void reduceByButterfly(gpu::SubgroupReduceOp op, RewriterBase &b, bool fixed) {
  using Kind = gpu::AllReduceOperation;
  static const std::pair<Kind, const char *> combiners[] = {
      {Kind::ADD, "arith.addi"},    {Kind::MUL, "arith.muli"},    {Kind::AND, "arith.andi"},
      {Kind::OR, "arith.ori"},      {Kind::XOR, "arith.xori"},    {Kind::MINSI, "arith.minsi"},
      {Kind::MINUI, "arith.minui"}, {Kind::MAXSI, "arith.maxsi"}, {Kind::MAXUI, "arith.maxui"}};
  auto combiner = llvm::find_if(combiners, [&](auto &entry) { return entry.first == op.getOp(); });
  int64_t threads = threadsAround(op), size = op.getClusterSize().value_or(32), stride = op.getClusterStride();
  if (combiner == std::end(combiners) || !op.getType().isInteger(32) || !threads || threads % 32 || size * stride > 32)
    return;
  Value value = op.getValue();
  for (int64_t distance = 1; distance < size; distance *= 2) {
    int32_t offset = fixed ? distance * stride : distance;
    auto exchange = gpu::ShuffleOp::create(b, op.getLoc(), value, offset, int32_t(32), gpu::ShuffleMode::XOR);
    OperationState state(op.getLoc(), combiner->second);
    state.addOperands({value, exchange->getResult(0)});
    state.addTypes(value.getType());
    value = b.create(state)->getResult(0);
  }
  b.replaceOp(op, value);
}

/// Launches a grid along x alone, and recovers the blocks' coordinates in the kernel.
void flattenGrids(gpu::LaunchOp op, RewriterBase &b, bool fixed) {
  SmallVector<int64_t> sizes;
  for (Value size : {op.getGridSizeX(), op.getGridSizeY(), op.getGridSizeZ()})
    sizes.push_back(constantOf(size).value_or(0));
  if (op.hasClusterSize() || llvm::any_of(sizes, [](int64_t n) { return n < 1 || n > 1024; }) || sizes[1] * sizes[2] == 1)
    return;
  SmallVector<Value> ids[3], extents[3];
  WalkResult walk = op.getBody().walk([&](Operation *inner) {
    if (auto id = dyn_cast<gpu::BlockIdOp>(inner))
      ids[unsigned(id.getDimension())].push_back(id.getResult());
    if (auto extent = dyn_cast<gpu::GridDimOp>(inner))
      extents[unsigned(extent.getDimension())].push_back(extent.getResult());
    bool hidden = isa<CallOpInterface, gpu::GlobalIdOp>(inner) || inDialect(inner, {"nvvm", "rocdl"}) ||
                  inner->getName().getStringRef().starts_with("gpu.cluster");
    return hidden ? WalkResult::interrupt() : WalkResult::advance();
  });
  if (walk.wasInterrupted())
    return;
  auto constant = [&](int64_t n) -> Value { return arith::ConstantIndexOp::create(b, op.getLoc(), n); };
  op.getGridSizeXMutable().assign(constant(sizes[0] * sizes[1] * sizes[2]));
  op.getGridSizeYMutable().assign(constant(1));
  op.getGridSizeZMutable().assign(constant(1));

  b.setInsertionPointToStart(&op.getBody().front());
  Value flat = gpu::BlockIdOp::create(b, op.getLoc(), gpu::Dimension::x);
  gpu::KernelDim3 block = op.getBlockIds(), grid = op.getGridSize();
  Value idArguments[] = {block.x, block.y, block.z}, extentArguments[] = {grid.x, grid.y, grid.z};
  int64_t strides[] = {1, fixed ? sizes[0] : sizes[1], sizes[0] * sizes[1]};
  for (unsigned dim = 0; dim < 3; ++dim) {
    Value extent = constant(sizes[dim]);
    Value row = arith::DivUIOp::create(b, op.getLoc(), flat, constant(strides[dim]));
    Value id = arith::RemUIOp::create(b, op.getLoc(), row, extent);
    b.replaceAllUsesWith(idArguments[dim], id);
    b.replaceAllUsesWith(extentArguments[dim], extent);
    for (Value old : ids[dim])
      b.replaceOp(old.getDefiningOp(), id);
    for (Value old : extents[dim])
      b.replaceOp(old.getDefiningOp(), extent);
  }
}

/// Numbers the program's queues from 1 without gaps, so that a runtime's table of them stays small.
void renumberQueues(Operation *op, RewriterBase &b, bool fixed) {
  // The numbers are shared by the whole program, so its first op stands for it.
  if (op->getParentOp() != programOf(op) || op->getPrevNode() || programHas(op, {"acc.set", "acc.kernel_environment"}))
    return;
  SmallVector<OpOperand *> uses;
  bool namesDevice = false;
  auto note = [&](MutableOperandRange queues) {
    for (OpOperand &queue : queues)
      uses.push_back(&queue);
  };
  programOf(op)->walk([&](Operation *other) {
    if (auto flags = other->getAttrOfType<ArrayAttr>("hasWaitDevnum"))
      namesDevice |= llvm::is_contained(flags, b.getBoolAttr(true));
    llvm::TypeSwitch<Operation *>(other)
        .Case<ACC_DATA_CLAUSE_OPS>([&](auto clause) { note(clause.getAsyncOperandsMutable()); })
        .Case<ACC_COMPUTE_CONSTRUCT_OPS>([&](auto work) {
          note(work.getAsyncOperandsMutable());
          if (fixed)
            note(work.getWaitOperandsMutable());
        })
        .Case<acc::DataOp, acc::UpdateOp>([&](auto work) {
          note(work.getAsyncOperandsMutable());
          note(work.getWaitOperandsMutable());
        })
        .Case<acc::EnterDataOp, acc::ExitDataOp, acc::WaitOp>([&](auto work) {
          note(work.getAsyncOperandMutable());
          note(work.getWaitOperandsMutable());
        });
  });
  if (namesDevice || llvm::any_of(uses, [](OpOperand *use) { return !llvm::isUInt<31>(constantOf(use->get()).value_or(-1)); }))
    return;
  // Queue 0 keeps its number, because a runtime may use it as the default one.
  DenseMap<int64_t, int64_t> numbers{{0, 0}};
  for (OpOperand *use : uses) {
    int64_t next = numbers.size();
    int64_t number = numbers.try_emplace(*constantOf(use->get()), next).first->second;
    b.setInsertionPointAfterValue(use->get());
    use->set(arith::ConstantOp::create(b, use->get().getLoc(), b.getIntegerAttr(use->get().getType(), number)));
  }
}

/// Reads single elements of a construct's unchanged input on the host, and passes them by value.
void loadScalarsOnHost(acc::CopyinOp op, RewriterBase &b, bool fixed) {
  Operation *construct = constructOf(op);
  SmallVector<Value> reads, writes;
  if (!construct || !op.getBounds().empty() || failed(listAccesses(construct, reads, writes)))
    return;
  // The host must see at the clause what it would see when the construct starts.
  if (construct->hasAttr("waitOnly") || construct->hasAttr("waitOperandsSegments"))
    return;
  for (Operation *next = op; next != construct; next = next->getNextNode())
    if (!next || !(isPlain(next) || isa<ACC_DATA_ENTRY_OPS, acc::DataBoundsOp>(next)))
      return;
  auto isOther = [&](Value memory) { return areDistinct(variableOf(memory), variableOf(op.getVar())); };
  bool mayBePresent = false;
  programOf(op)->walk([&](Operation *other) {
    mayBePresent |= other != op && isa<ACC_DATA_ENTRY_OPS>(other) && !isOther(acc::getVar(other));
  });
  if (!llvm::all_of(writes, isOther) || (fixed && mayBePresent))
    return;
  ArrayRef<int64_t> shape = cast<MemRefType>(op.getVar().getType()).getShape();
  for (Operation *user : llvm::to_vector(op->getUsers())) {
    auto load = dyn_cast<memref::LoadOp>(user);
    auto isInBounds = [](auto pair) {
      int64_t i = constantOf(std::get<0>(pair)).value_or(-1);
      return i >= 0 && i < std::get<1>(pair);
    };
    if (!load || !llvm::all_of(llvm::zip(load.getIndices(), shape), isInBounds))
      continue;
    SmallVector<Value> subscripts;
    for (Value subscript : load.getIndices())
      subscripts.push_back(arith::ConstantIndexOp::create(b, load.getLoc(), *constantOf(subscript)));
    Value element = memref::LoadOp::create(b, load.getLoc(), op.getVar(), subscripts);
    b.replaceOp(load, element);
  }
}

const Definition passes[] = {
    {"erase-repeated-awaits", eraseRepeatedAwaits},
    {"forward-task-results", forwardTaskResults},
    {"reduce-by-butterfly", reduceByButterfly},
    {"flatten-grids", flattenGrids},
    {"renumber-queues", renumberQueues},
    {"load-scalars-on-host", loadScalarsOnHost},
};
} // namespace
} // namespace faulty
