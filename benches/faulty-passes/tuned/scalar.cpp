// Passes on arith, math, index, cf and func. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Dominance.h"

namespace faulty {
namespace {
/// Rewrites (x + c) + d as x + (c + d), and likewise for products.
void reassociateConstants(arith::ArithIntegerOverflowFlagsInterface op, RewriterBase &b, bool fixed) {
  if (!isa<arith::AddIOp, arith::MulIOp>(op))
    return;
  Operation *inner = op->getOperand(0).getDefiningOp();
  APInt c, d;
  if (!inner || inner->getName() != op->getName() || !matchPattern(inner->getOperand(1), m_ConstantInt(&c)) ||
      !matchPattern(op->getOperand(1), m_ConstantInt(&d)))
    return;
  Type type = op->getResult(0).getType();
  TypedAttr merged = b.getIntegerAttr(getElementTypeOrSelf(type), isa<arith::AddIOp>(op) ? c + d : c * d);
  if (auto shaped = dyn_cast<ShapedType>(type)) {
    if (!shaped.hasStaticShape())
      return;
    merged = DenseElementsAttr::get(shaped, Attribute(merged));
  }
  Value x = inner->getOperand(0), constant = arith::ConstantOp::create(b, op.getLoc(), merged);
  auto flags = fixed ? arith::IntegerOverflowFlags::none : op.getOverflowAttr().getValue();
  if (isa<arith::AddIOp>(op))
    b.replaceOpWithNewOp<arith::AddIOp>(op, x, constant, flags);
  else
    b.replaceOpWithNewOp<arith::MulIOp>(op, x, constant, flags);
}

/// Counts the bits of a zero-extended integer in its narrow type.
void narrowBitCounts(Operation *op, RewriterBase &b, bool fixed) {
  if (!isa<math::CtPopOp, math::CountLeadingZerosOp, math::CountTrailingZerosOp>(op))
    return;
  auto extension = op->getOperand(0).getDefiningOp<arith::ExtUIOp>();
  if (!extension || !extension.getType().isInteger())
    return;
  Location loc = op->getLoc();
  Value x = extension.getIn();
  Type wide = extension.getType(), narrow = x.getType();
  auto constant = [&](Type type, int64_t value) -> Value {
    return arith::ConstantOp::create(b, loc, b.getIntegerAttr(type, value));
  };
  Operation *count = b.create(loc, op->getName().getIdentifier(), x, narrow);
  Value result = arith::ExtUIOp::create(b, loc, wide, count->getResult(0));
  unsigned width = wide.getIntOrFloatBitWidth();
  if (isa<math::CountLeadingZerosOp>(op))
    result = arith::AddIOp::create(b, loc, result, constant(wide, width - narrow.getIntOrFloatBitWidth()));
  if (fixed && isa<math::CountTrailingZerosOp>(op)) {
    Value isZero = arith::CmpIOp::create(b, loc, arith::CmpIPredicate::eq, x, constant(narrow, 0));
    result = arith::SelectOp::create(b, loc, isZero, constant(wide, width), result);
  }
  b.replaceOp(op, result);
}

/// Converts between integer types directly, not by way of a 64-bit index.
void mergeIndexCasts(Operation *op, RewriterBase &b, bool fixed) {
  auto isCast = [](Operation *cast) {
    return isa_and_nonnull<index::CastSOp, index::CastUOp, arith::IndexCastOp, arith::IndexCastUIOp>(cast);
  };
  if (!isCast(op) || !op->getOperand(0).getType().isIndex() || !isCast(op->getOperand(0).getDefiningOp()))
    return;
  Operation *first = op->getOperand(0).getDefiningOp();
  Value x = first->getOperand(0);
  Type type = op->getResult(0).getType();
  if (!x.getType().isSignlessInteger() || !type.isSignlessInteger())
    return;
  unsigned from = x.getType().getIntOrFloatBitWidth(), to = type.getIntOrFloatBitWidth();
  if (from > 64 || to > 64)
    return;
  if (from == to)
    b.replaceOp(op, x);
  else if (from > to)
    b.replaceOpWithNewOp<arith::TruncIOp>(op, type, x);
  else if (isa<index::CastSOp, arith::IndexCastOp>(fixed ? first : op))
    b.replaceOpWithNewOp<arith::ExtSIOp>(op, type, x);
  else
    b.replaceOpWithNewOp<arith::ExtUIOp>(op, type, x);
}

/// Below a conditional branch, replaces its condition, and an integer that it shows to equal a constant.
void propagateBranchFacts(cf::CondBranchOp op, RewriterBase &b, bool fixed) {
  if (op.getTrueDest() == op.getFalseDest())
    return;
  DominanceInfo dominance;
  Region *region = op->getParentRegion();
  auto compare = op.getCondition().getDefiningOp<arith::CmpIOp>();
  for (bool taken : {true, false}) {
    Block *successor = taken ? op.getTrueDest() : op.getFalseDest();
    if (dominance.dominates(successor, op->getBlock()) || (fixed && !successor->getSinglePredecessor()))
      continue;
    auto assume = [&](Value value, TypedAttr known) {
      b.setInsertionPointToStart(successor);
      Value constant = arith::ConstantOp::create(b, op.getLoc(), known);
      b.replaceUsesWithIf(value, constant, [&](OpOperand &use) {
        Block *block = region->findAncestorBlockInRegion(*use.getOwner()->getBlock());
        return block && dominance.isReachableFromEntry(block) && dominance.dominates(successor, block);
      });
      if (constant.use_empty())
        b.eraseOp(constant.getDefiningOp());
    };
    assume(op.getCondition(), b.getBoolAttr(taken));
    IntegerAttr bound;
    if (compare && compare.getPredicate() == (taken ? arith::CmpIPredicate::eq : arith::CmpIPredicate::ne) &&
        matchPattern(compare.getRhs(), m_Constant(&bound)))
      assume(compare.getLhs(), bound);
  }
}

/// Replaces an argument of a private function by the constant that every call passes.
void propagateArguments(func::FuncOp op, RewriterBase &b, bool fixed) {
  auto uses = SymbolTable::getSymbolUses(op, op->getParentOp());
  if (!op.isPrivate() || op.isExternal() || !uses || programHas(op, {"acc.routine"}))
    return;
  for (BlockArgument argument : op.getArguments()) {
    TypedAttr common;
    auto agrees = [&](const SymbolTable::SymbolUse &use) {
      auto call = dyn_cast<func::CallOp>(use.getUser());
      if (!call)
        return false;
      Value passed = call.getOperand(argument.getArgNumber());
      if (op->isAncestor(call) && (!fixed || passed == argument))
        return true;
      TypedAttr value;
      if (!matchPattern(passed, m_Constant(&value)) || !isa<IntegerAttr, FloatAttr>(value))
        return false;
      if (!common)
        common = value;
      return common == value;
    };
    if (argument.use_empty() || !llvm::all_of(*uses, agrees) || !common)
      continue;
    b.setInsertionPointToStart(&op.front());
    b.replaceAllUsesWith(argument, arith::ConstantOp::create(b, op.getLoc(), common));
  }
}

const Definition passes[] = {
    {"reassociate-constants", reassociateConstants},
    {"narrow-bit-counts", narrowBitCounts},
    {"merge-index-casts", mergeIndexCasts},
    {"propagate-branch-facts", propagateBranchFacts},
    {"propagate-arguments", propagateArguments},
};
} // namespace
} // namespace faulty
