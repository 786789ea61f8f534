// Passes on arith, math, index, cf and func. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace faulty {
namespace {
/// Compares extended integers, or one and a constant that fits, in their narrow type.
void narrowCompare(arith::CmpIOp op, RewriterBase &b, bool fixed) {
  Operation *left = op.getLhs().getDefiningOp(), *right = op.getRhs().getDefiningOp();
  if (!isa_and_nonnull<arith::ExtSIOp, arith::ExtUIOp>(left) || !right)
    return;
  bool isSigned = isa<arith::ExtSIOp>(left);
  Value lhs = left->getOperand(0), rhs;
  IntegerAttr constant;
  if (right->getName() == left->getName() && right->getOperand(0).getType() == lhs.getType()) {
    rhs = right->getOperand(0);
  } else if (matchPattern(right, m_Constant(&constant))) {
    unsigned width = lhs.getType().getIntOrFloatBitWidth();
    APInt value = constant.getValue();
    if (isSigned ? !value.isSignedIntN(width) : !value.isIntN(width))
      return;
    rhs = arith::ConstantOp::create(b, op.getLoc(), b.getIntegerAttr(lhs.getType(), value.trunc(width)));
  } else {
    return;
  }
  using P = arith::CmpIPredicate;
  P predicate = op.getPredicate();
  if (fixed && !isSigned)
    for (auto [from, to] : {std::pair{P::slt, P::ult}, {P::sle, P::ule}, {P::sgt, P::ugt}, {P::sge, P::uge}})
      if (predicate == from)
        predicate = to;
  b.replaceOpWithNewOp<arith::CmpIOp>(op, predicate, lhs, rhs);
}

/// Expands math.round into ops that more targets have.
void expandRound(math::RoundOp op, RewriterBase &b, bool fixed) {
  Type type = op.getType(), element = getElementTypeOrSelf(type);
  if (isa<TensorType>(type) || !isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element))
    return;
  Location loc = op.getLoc();
  auto constant = [&](double number) -> Value {
    TypedAttr value = b.getFloatAttr(element, number);
    if (auto vector = dyn_cast<VectorType>(type))
      value = DenseElementsAttr::get(vector, Attribute(value));
    return arith::ConstantOp::create(b, loc, value);
  };
  Value size = math::AbsFOp::create(b, loc, op.getOperand()), half = constant(0.5), rounded;
  if (fixed) {
    Value whole = math::FloorOp::create(b, loc, size);
    Value fraction = arith::SubFOp::create(b, loc, size, whole);
    Value up = arith::CmpFOp::create(b, loc, arith::CmpFPredicate::OGE, fraction, half);
    Value next = arith::AddFOp::create(b, loc, whole, constant(1));
    rounded = arith::SelectOp::create(b, loc, up, next, whole);
  } else {
    rounded = math::FloorOp::create(b, loc, arith::AddFOp::create(b, loc, size, half));
  }
  Value x = op.getOperand(), isNan = arith::CmpFOp::create(b, loc, arith::CmpFPredicate::UNO, x, x);
  b.replaceOpWithNewOp<arith::SelectOp>(op, isNan, x, math::CopySignOp::create(b, loc, rounded, x));
}

/// Expands an unsigned ceiling division into an ordinary one.
void expandCeilDivU(index::CeilDivUOp op, RewriterBase &b, bool fixed) {
  Location loc = op.getLoc();
  Value dividend = op.getLhs(), divisor = op.getRhs();
  Value one = arith::ConstantIndexOp::create(b, loc, 1);
  if (fixed) {
    Value rest = index::RemUOp::create(b, loc, dividend, divisor);
    Value quotient = index::DivUOp::create(b, loc, dividend, divisor);
    b.replaceOpWithNewOp<index::AddOp>(op, quotient, index::MinUOp::create(b, loc, rest, one));
    return;
  }
  Value raised = index::AddOp::create(b, loc, dividend, index::SubOp::create(b, loc, divisor, one));
  b.replaceOpWithNewOp<index::DivUOp>(op, raised, divisor);
}

/// Drops the cases of a switch that do what its default does.
void pruneSwitchCases(cf::SwitchOp op, RewriterBase &b, bool fixed) {
  if (!op.getCaseValues())
    return;
  SmallVector<APInt> values;
  SmallVector<Block *> destinations;
  SmallVector<ValueRange> operands;
  for (auto [i, value] : llvm::enumerate(op.getCaseValues()->getValues<APInt>())) {
    Block *destination = op.getCaseDestinations()[i];
    if (destination == op.getDefaultDestination() &&
        (!fixed || llvm::equal(op.getCaseOperands(i), op.getDefaultOperands())))
      continue;
    values.push_back(value);
    destinations.push_back(destination);
    operands.push_back(op.getCaseOperands(i));
  }
  if (values.empty())
    b.replaceOpWithNewOp<cf::BranchOp>(op, op.getDefaultDestination(), op.getDefaultOperands());
  else if (values.size() < op.getCaseDestinations().size())
    b.replaceOpWithNewOp<cf::SwitchOp>(op, op.getFlag(), op.getDefaultDestination(), op.getDefaultOperands(),
                                       values, destinations, operands);
}

/// Erases a call whose results are unused, if the callee changes only its own memory.
void eraseDeadCalls(func::CallOp op, RewriterBase &b, bool fixed) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op, op.getCalleeAttr());
  if (!op->use_empty() || !callee || callee.isExternal() || programHas(op, {"acc.routine"}))
    return;
  auto isUnseen = [&](MemoryEffects::EffectInstance &effect) {
    if (!effect.getValue())
      return false;
    if (isa<MemoryEffects::Read, MemoryEffects::Allocate>(effect.getEffect()))
      return true;
    Operation *origin = rootOf(effect.getValue()).getDefiningOp();
    return origin && (!fixed || isa<memref::AllocOp, memref::AllocaOp>(origin));
  };
  WalkResult result = callee.getBody().walk([&](Operation *inner) {
    if (!inDialect(inner, {"arith", "math", "index", "scf", "cf", "affine", "memref", "func", "vector"}))
      return WalkResult::interrupt();
    auto effects = getEffectsRecursively(inner);
    return effects && llvm::all_of(*effects, isUnseen) ? WalkResult::advance() : WalkResult::interrupt();
  });
  if (!result.wasInterrupted())
    b.eraseOp(op);
}

const Definition passes[] = {
    {"narrow-compare", narrowCompare},
    {"expand-round", expandRound},
    {"expand-ceildivu", expandCeilDivU},
    {"prune-switch-cases", pruneSwitchCases},
    {"erase-dead-calls", eraseDeadCalls},
};
} // namespace
} // namespace faulty
