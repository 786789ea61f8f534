// Passes on scf, affine and memref. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace faulty {
namespace {
bool isPrint(Operation *op) { return op->getName().getStringRef() == "vector.print"; }

/// Replaces a value that a while loop carries unchanged by its initial value.
void forwardWhileInvariants(scf::WhileOp op, RewriterBase &b, bool fixed) {
  OperandRange forwarded = op.getConditionOp().getArgs();
  for (BlockArgument argument : op.getBeforeArguments()) {
    unsigned i = argument.getArgNumber();
    auto yielded = dyn_cast<BlockArgument>(op.getYieldOp().getOperand(i));
    if (!argument.getType().isIntOrIndexOrFloat() || !yielded || yielded.getOwner() != op.getAfterBody())
      continue;
    if (fixed ? forwarded[yielded.getArgNumber()] == argument : llvm::is_contained(forwarded, argument))
      b.replaceAllUsesWith(argument, op.getInits()[i]);
  }
}

/// Carries in a value the element that every iteration of a loop loads and then stores.
void promoteAccumulators(scf::ForOp op, RewriterBase &b, bool fixed) {
  auto lower = constantOf(op.getLowerBound()), upper = constantOf(op.getUpperBound());
  if (op.getUnsignedCmp() || !lower || !upper || *lower >= *upper)
    return;
  for (memref::StoreOp store : op.getBody()->getOps<memref::StoreOp>()) {
    Value memory = store.getMemRef();
    auto isOutside = [&](Value value) { return op.isDefinedOutsideOfLoop(value); };
    if (!isOutside(memory) || !llvm::all_of(store.getIndices(), isOutside) ||
        !store.getValueToStore().getType().isIntOrIndexOrFloat())
      continue;
    memref::LoadOp load;
    for (memref::LoadOp other : op.getBody()->getOps<memref::LoadOp>())
      if (other.getMemRef() == memory && llvm::equal(other.getIndices(), store.getIndices()))
        load = other;
    if (!load || !load->isBeforeInBlock(store))
      continue;
    auto misses = [&](auto access) {
      if (access.getMemRef() != memory || !cast<MemRefType>(memory.getType()).getLayout().isIdentity())
        return areDistinct(access.getMemRef(), memory);
      for (auto [one, other] : llvm::zip(access.getIndices(), store.getIndices())) {
        auto first = constantOf(one), second = constantOf(other);
        if (first != second && (!fixed || (first && second)))
          return true;
      }
      return false;
    };
    bool alone = true;
    op.getBody()->walk([&](Operation *inner) {
      if (auto read = dyn_cast<memref::LoadOp>(inner))
        alone &= read == load || misses(read);
      else if (auto write = dyn_cast<memref::StoreOp>(inner))
        alone &= write == store || misses(write);
      else
        alone &= isPlain(inner) || isPrint(inner) || inDialect(inner, {"scf"});
    });
    if (!alone)
      continue;
    Value initial = b.clone(*load)->getResult(0);
    auto yield = [&](OpBuilder &, Location, ArrayRef<BlockArgument>) {
      return SmallVector<Value>{store.getValueToStore()};
    };
    auto loop = cast<scf::ForOp>(op.replaceWithAdditionalYields(b, initial, false, yield)->getOperation());
    b.replaceOp(load, loop.getRegionIterArgs().back());
    b.moveOpAfter(store, loop);
    store->setOperand(0, loop.getResults().back());
    return;
  }
}

/// Folds the remainder of a loop's counter by a divisor of its step.
void foldCounterRemainders(Operation *op, RewriterBase &b, bool fixed) {
  if (!isa<affine::AffineApplyOp, affine::AffineLoadOp, affine::AffineStoreOp>(op))
    return;
  AffineMap map = cast<AffineMapAttr>(op->getAttr("map")).getValue(), folded = map;
  OperandRange operands = op->getOperands().take_back(map.getNumInputs());
  for (AffineExpr result : map.getResults())
    result.walk([&](AffineExpr expr) {
      if (expr.getKind() != AffineExprKind::Mod)
        return;
      auto dim = dyn_cast<AffineDimExpr>(cast<AffineBinaryOpExpr>(expr).getLHS());
      auto divisor = dyn_cast<AffineConstantExpr>(cast<AffineBinaryOpExpr>(expr).getRHS());
      if (!dim || !divisor || divisor.getValue() < 1)
        return;
      affine::AffineForOp loop = affine::getForInductionVarOwner(operands[dim.getPosition()]);
      if (!loop || loop.getStepAsInt() % divisor.getValue())
        return;
      if (fixed && (!loop.hasConstantLowerBound() || loop.getConstantLowerBound() % divisor.getValue()))
        return;
      folded = folded.replace(expr, b.getAffineConstantExpr(0), map.getNumDims(), map.getNumSymbols());
    });
  op->setAttr("map", AffineMapAttr::get(folded));
}

/// Makes the loads of a copy that is only read use the original.
void bypassCopies(memref::CopyOp op, RewriterBase &b, bool fixed) {
  Value source = op.getSource(), copy = op.getTarget();
  Operation *allocation = copy.getDefiningOp();
  Block *block = op->getBlock();
  if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(allocation) || allocation->getBlock() != block ||
      source.getType() != copy.getType() || source == copy)
    return;
  Operation *last = op;
  for (Operation *user : copy.getUsers()) {
    if (user == op || isa<memref::DeallocOp>(user))
      continue;
    Operation *place = block->findAncestorOpInBlock(*user);
    if (!isa<memref::LoadOp, affine::AffineLoadOp>(user) || !place || place->isBeforeInBlock(op))
      return;
    if (last->isBeforeInBlock(place))
      last = place;
  }
  bool unchanged = true;
  for (Operation *next = op; next != last;) {
    next = next->getNextNode();
    next->walk([&](Operation *inner) {
      if (isa<memref::StoreOp, affine::AffineStoreOp>(inner))
        unchanged &= (!fixed && next == last) || areDistinct(inner->getOperand(1), source);
      else
        unchanged &= isPlain(inner) || isPrint(inner) || inDialect(inner, {"scf"}) ||
                     isa<memref::LoadOp, memref::AllocOp, memref::AllocaOp, affine::AffineLoadOp,
                         affine::AffineForOp, affine::AffineIfOp, affine::AffineYieldOp>(inner);
    });
  }
  if (!unchanged)
    return;
  b.eraseOp(op);
  b.replaceUsesWithIf(copy, source, [](OpOperand &use) { return !isa<memref::DeallocOp>(use.getOwner()); });
}

const Definition passes[] = {
    {"forward-while-invariants", forwardWhileInvariants},
    {"promote-loop-elements", promoteAccumulators},
    {"fold-counter-remainders", foldCounterRemainders},
    {"bypass-copies", bypassCopies},
};
} // namespace
} // namespace faulty
