// Passes on scf, affine and memref. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Affine/Analysis/AffineAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace faulty {
namespace {
/// Computes outside a loop each result for which it yields a value from outside.
void forwardInvariantYields(scf::ForOp op, RewriterBase &b, bool fixed) {
  if (op.getUnsignedCmp())
    return;
  auto lower = constantOf(op.getLowerBound()), upper = constantOf(op.getUpperBound());
  bool runs = lower && upper ? *lower < *upper : !fixed;
  for (auto [result, init, yielded] : llvm::zip(op.getResults(), op.getInitArgs(), op.getYieldedValues())) {
    if (result.use_empty() || !result.getType().isIntOrIndexOrFloat() || !op.isDefinedOutsideOfLoop(yielded))
      continue;
    Value value = yielded;
    if (!runs) {
      Value entered = arith::CmpIOp::create(b, op.getLoc(), arith::CmpIPredicate::slt, op.getLowerBound(),
                                            op.getUpperBound());
      value = arith::SelectOp::create(b, op.getLoc(), entered, yielded, init);
    }
    b.replaceAllUsesWith(result, value);
  }
}

/// Moves a load into the one branch of a following scf.if that needs its value.
void sinkLoadsIntoBranches(memref::LoadOp op, RewriterBase &b, bool fixed) {
  auto writesNothing = [](Operation *other) { return isPlain(other) || isa<memref::LoadOp>(other); };
  Operation *next = op->getNextNode();
  while (next && writesNothing(next))
    next = next->getNextNode();
  auto branch = dyn_cast_or_null<scf::IfOp>(next);
  if (!branch || op->use_empty() || !op.getType().isIntOrIndexOrFloat())
    return;
  for (Region *region : {&branch.getThenRegion(), &branch.getElseRegion()}) {
    auto isInside = [&](Operation *user) { return region->isAncestor(user->getParentRegion()); };
    if (!llvm::all_of(op->getUsers(), isInside))
      continue;
    Operation *place = &region->front().front();
    auto isInPlace = [&](Operation *user) { return place->isAncestor(user); };
    while (llvm::none_of(op->getUsers(), isInPlace) && (!fixed || writesNothing(place)))
      place = place->getNextNode();
    b.moveOpBefore(op, place);
    return;
  }
}

/// The constant k, if the access's subscript in this dimension is the loop's counter plus k.
std::optional<int64_t> shiftOf(const affine::MemRefAccess &access, unsigned dim, affine::AffineForOp loop) {
  AffineMap map = cast<AffineMapAttr>(access.opInst->getAttr("map")).getValue();
  for (unsigned i = 0; i < map.getNumDims(); ++i) {
    AffineExpr rest = map.getResult(dim) - getAffineDimExpr(i, loop.getContext());
    rest = simplifyAffineExpr(rest, map.getNumDims(), map.getNumSymbols());
    auto shift = dyn_cast<AffineConstantExpr>(rest);
    if (shift && access.indices[i] == loop.getInductionVar())
      return shift.getValue();
  }
  return std::nullopt;
}

/// Makes a loop parallel if its iterations are independent.
void parallelizeAffineLoops(affine::AffineForOp op, RewriterBase &, bool fixed) {
  using namespace affine;
  SmallVector<MemRefAccess> accesses;
  bool understood = op.getNumResults() == 0;
  op.getBody()->walk([&](Operation *inner) {
    if (isa<AffineLoadOp, AffineStoreOp>(inner))
      understood &= op.isDefinedOutsideOfLoop(accesses.emplace_back(inner).memref);
    else
      understood &= isPlain(inner) || isa<AffineForOp, AffineParallelOp, AffineIfOp, AffineYieldOp>(inner);
  });
  if (!understood || accesses.empty())
    return;
  for (const MemRefAccess &store : accesses)
    for (const MemRefAccess &other : accesses) {
      if (!store.isStore() || areDistinct(store.memref, other.memref))
        continue;
      auto separates = [&](unsigned dim) {
        auto written = shiftOf(store, dim, op), touched = shiftOf(other, dim, op);
        return written && touched && (*touched == *written || (!fixed && *touched > *written));
      };
      if (store.memref != other.memref || llvm::none_of(llvm::seq(store.getRank()), separates))
        return;
    }
  (void)affineParallelize(op);
}

/// Whether the op cannot read the memref, nor let another thread do so.
bool cannotRead(Operation *op, Value memory, bool fixed) {
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return areDistinct(load.getMemRef(), memory);
  if (!inDialect(op, {"scf"}))
    return isPlain(op) || isa<memref::StoreOp>(op) || op->getName().getStringRef() == "vector.print";
  for (Region &region : fixed ? op->getRegions() : op->getRegions().take_front())
    for (Operation &inner : region.getOps())
      if (!cannotRead(&inner, memory, fixed))
        return false;
  return true;
}

/// Erases a store that another in its block overwrites before anything reads it.
void eraseOverwrittenStores(memref::StoreOp op, RewriterBase &b, bool fixed) {
  for (Operation *next = op->getNextNode(); next; next = next->getNextNode()) {
    auto store = dyn_cast<memref::StoreOp>(next);
    if (store && store.getMemRef() == op.getMemRef() && llvm::equal(store.getIndices(), op.getIndices()))
      return b.eraseOp(op);
    if (!cannotRead(next, op.getMemRef(), fixed))
      return;
  }
}

const Definition passes[] = {
    {"forward-invariant-yields", forwardInvariantYields},
    {"sink-loads-into-branches", sinkLoadsIntoBranches},
    {"parallelize-affine-loops", parallelizeAffineLoops},
    {"erase-overwritten-stores", eraseOverwrittenStores},
};
} // namespace
} // namespace faulty
