// Passes on arith, cf, func and vector. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"

namespace faulty {
namespace {
/// Whether the integer's sign bit is known to be clear.
bool isNonNegative(Value value, bool fixed, int depth = 0) {
  APInt constant;
  if (matchPattern(value, m_ConstantInt(&constant)))
    return constant.isNonNegative();
  Operation *op = value.getDefiningOp();
  if (!op || depth > 6)
    return false;
  auto known = [&](unsigned i) { return isNonNegative(op->getOperand(i), fixed, depth + 1); };
  if (isa<arith::ExtUIOp>(op))
    return true;
  if (isa<arith::AndIOp, arith::MaxSIOp, arith::MinUIOp, arith::RemUIOp>(op))
    return known(0) || known(1);
  if (isa<arith::OrIOp, arith::XOrIOp, arith::MinSIOp, arith::MaxUIOp, arith::DivSIOp>(op))
    return known(0) && known(1);
  if (isa<arith::ExtSIOp, arith::ShRSIOp, arith::ShRUIOp, arith::DivUIOp>(op))
    return known(0);
  if (isa<arith::RemSIOp>(op))
    return known(0) || (!fixed && known(1));
  return isa<arith::SelectOp>(op) && known(1) && known(2);
}

/// Makes a signed op unsigned if no operand is negative.
void preferUnsignedOps(Operation *op, RewriterBase &b, bool fixed) {
  if (!isa<arith::DivSIOp, arith::FloorDivSIOp, arith::RemSIOp, arith::ShRSIOp, arith::ExtSIOp>(op) ||
      !llvm::all_of(op->getOperands(), [&](Value operand) { return isNonNegative(operand, fixed); }))
    return;
  Value x = op->getOperand(0);
  if (isa<arith::ExtSIOp>(op))
    b.replaceOpWithNewOp<arith::ExtUIOp>(op, op->getResult(0).getType(), x);
  else if (isa<arith::RemSIOp>(op))
    b.replaceOpWithNewOp<arith::RemUIOp>(op, x, op->getOperand(1));
  else if (isa<arith::ShRSIOp>(op))
    b.replaceOpWithNewOp<arith::ShRUIOp>(op, x, op->getOperand(1));
  else
    b.replaceOpWithNewOp<arith::DivUIOp>(op, x, op->getOperand(1));
}

/// Turns a choice between a float and the constant that it is compared with into a minimum or maximum.
void formFloatClamps(arith::SelectOp op, RewriterBase &b, bool fixed) {
  using P = arith::CmpFPredicate;
  auto test = op.getCondition().getDefiningOp<arith::CmpFOp>();
  APFloat limit(0.0);
  if (!test || test.getFastmath() != arith::FastMathFlags::none ||
      !matchPattern(test.getRhs(), m_ConstantFloat(&limit)) || limit.isNaN() || limit.isZero())
    return;
  Value x = test.getLhs(), constant = test.getRhs();
  bool keeps = op.getTrueValue() == x && op.getFalseValue() == constant;
  if (!keeps && !(op.getTrueValue() == constant && op.getFalseValue() == x))
    return;
  P predicate = test.getPredicate();
  bool less = llvm::is_contained({P::OLT, P::OLE, P::ULT, P::ULE}, predicate);
  if (!less && !llvm::is_contained({P::OGT, P::OGE, P::UGT, P::UGE}, predicate))
    return;
  // A NaN must select the constant.
  bool holdsForNaN = fixed && llvm::is_contained({P::ULT, P::ULE, P::UGT, P::UGE}, predicate);
  if (holdsForNaN == keeps)
    return;
  if (less == keeps)
    b.replaceOpWithNewOp<arith::MinNumFOp>(op, x, constant);
  else
    b.replaceOpWithNewOp<arith::MaxNumFOp>(op, x, constant);
}

/// Replaces a block argument by the value that every edge passes for it.
void forwardBlockArguments(func::FuncOp op, RewriterBase &b, bool fixed) {
  if (op.isExternal())
    return;
  DominanceInfo dominance(op);
  for (Block &block : llvm::drop_begin(op.getBody())) {
    if (!dominance.isReachableFromEntry(&block))
      continue;
    for (BlockArgument argument : block.getArguments()) {
      SetVector<Value> incoming;
      bool understood = argument.getType().isIntOrIndexOrFloat();
      for (Block *from : block.getPredecessors()) {
        auto branch = dyn_cast<BranchOpInterface>(from->getTerminator());
        understood &= branch && inDialect(branch, {"cf"});
        for (unsigned i = 0; understood && i < from->getNumSuccessors(); ++i) {
          if (from->getSuccessor(i) != &block)
            continue;
          incoming.insert(branch.getSuccessorOperands(i)[argument.getArgNumber()]);
          if (!fixed)
            break;
        }
      }
      incoming.remove(argument);
      if (!understood || incoming.size() != 1)
        continue;
      Value value = incoming[0];
      if (dominance.properlyDominates(value.getParentBlock(), &block))
        b.replaceAllUsesWith(argument, value);
    }
  }
}

/// Reuses the results of an equal call to a function that writes nothing.
void mergeEqualCalls(func::CallOp op, RewriterBase &b, bool fixed) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op, op.getCalleeAttr());
  if (!callee || callee.isExternal() || !op.getNumResults() ||
      !llvm::all_of(op.getResultTypes(), [](Type type) { return type.isIntOrIndexOrFloat(); }))
    return;
  bool understood = true, reads = false;
  callee.getBody().walk([&](Operation *inner) {
    if (isa<memref::LoadOp>(inner))
      reads = true;
    else
      understood &= isPlain(inner) || inDialect(inner, {"scf"}) ||
                    isa<func::ReturnOp, cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(inner);
  });
  for (Operation *previous = op->getPrevNode(); understood && previous; previous = previous->getPrevNode()) {
    auto call = dyn_cast<func::CallOp>(previous);
    if (call && call.getCallee() == op.getCallee() && llvm::equal(call.getOperands(), op.getOperands()))
      return b.replaceOp(op, call.getResults());
    bool writesNothing = isPlain(previous) || isa<memref::LoadOp, vector::PrintOp>(previous);
    if (reads && !writesNothing && (fixed || !call))
      return;
  }
}

/// Computes the reduction of a broadcast integer from the integer.
void reduceBroadcasts(vector::ReductionOp op, RewriterBase &b, bool fixed) {
  using Kind = vector::CombiningKind;
  auto broadcast = op.getVector().getDefiningOp<vector::BroadcastOp>();
  VectorType type = op.getSourceVectorType();
  if (!broadcast || !broadcast.getSourceType().isSignlessInteger() || type.isScalable() ||
      op.getKind() == Kind::MUL || isa<vector::MaskOp>(op->getParentOp()))
    return;
  Location loc = op.getLoc();
  Value result = broadcast.getSource();
  auto constant = [&](uint64_t value) -> Value {
    APInt bits = APInt(64, value).zextOrTrunc(type.getElementTypeBitWidth());
    return arith::ConstantOp::create(b, loc, b.getIntegerAttr(type.getElementType(), bits));
  };
  if (op.getKind() == Kind::ADD)
    result = arith::MulIOp::create(b, loc, result, constant(type.getNumElements()));
  else if (fixed && op.getKind() == Kind::XOR && type.getNumElements() % 2 == 0)
    result = constant(0);
  if (op.getAcc())
    result = vector::makeArithReduction(b, loc, op.getKind(), result, op.getAcc());
  b.replaceOp(op, result);
}

const Definition passes[] = {
    {"prefer-unsigned-ops", preferUnsignedOps},
    {"form-float-clamps", formFloatClamps},
    {"forward-block-arguments", forwardBlockArguments},
    {"merge-equal-calls", mergeEqualCalls},
    {"reduce-broadcasts", reduceBroadcasts},
};
} // namespace
} // namespace faulty
