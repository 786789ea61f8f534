// Passes on scalars, control flow and memory. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"

namespace faulty {
namespace {
Value makeInteger(RewriterBase &b, Location loc, Type type, int64_t value) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  return arith::ConstantOp::create(b, loc, b.getIntegerAttr(type, APInt(64, value, true).sextOrTrunc(width)));
}

bool areEqual(Value a, Value b) { return a == b || (constantOf(a) && constantOf(a) == constantOf(b)); }

/// Merges two shifts of one kind by constants.
void mergeShifts(Operation *op, RewriterBase &b, bool fixed) {
  StringRef name = op->getName().getStringRef();
  bool keepsSign = name == "arith.shrsi" || name == "index.shrs";
  if (!keepsSign && !isa<arith::ShLIOp, arith::ShRUIOp>(op) && name != "index.shl" && name != "index.shru")
    return;
  Operation *inner = op->getOperand(0).getDefiningOp();
  Type type = op->getResult(0).getType();
  if (!inner || inner->getName() != op->getName() || !type.isIntOrIndex())
    return;
  int64_t width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  int64_t first = constantOf(inner->getOperand(1)).value_or(-1);
  int64_t second = constantOf(op->getOperand(1)).value_or(-1);
  if (first < 0 || second < 0 || first >= width || second >= width)
    return;
  if (fixed && !keepsSign && first + second >= width)
    return b.replaceOp(op, makeInteger(b, op->getLoc(), type, 0));
  Value amount = makeInteger(b, op->getLoc(), type, std::min(first + second, width - 1));
  OperationState state(op->getLoc(), op->getName());
  state.addOperands({inner->getOperand(0), amount});
  state.addTypes(type);
  b.replaceOp(op, b.create(state));
}

/// Skips the conversion of an integer to a float and back, if the float can hold it.
void skipFloatRoundTrips(Operation *op, RewriterBase &b, bool fixed) {
  if (!isa<arith::FPToSIOp, arith::FPToUIOp>(op))
    return;
  Operation *inner = op->getOperand(0).getDefiningOp();
  bool undoes = isa<arith::FPToSIOp>(op) ? isa_and_nonnull<arith::SIToFPOp>(inner)
                                         : isa_and_nonnull<arith::UIToFPOp>(inner);
  if (!undoes || inner->getOperand(0).getType() != op->getResult(0).getType())
    return;
  auto real = cast<FloatType>(getElementTypeOrSelf(op->getOperand(0)));
  unsigned exact = fixed ? real.getFPMantissaWidth() : real.getWidth();
  if (getElementTypeOrSelf(op->getResult(0)).getIntOrFloatBitWidth() <= exact)
    b.replaceOp(op, inner->getOperand(0));
}

/// Replaces the copying of a constant's sign by an absolute value or its negation.
void resolveCopiedSigns(math::CopySignOp op, RewriterBase &b, bool fixed) {
  APFloat sign(0.0);
  if (!matchPattern(op.getRhs(), m_ConstantFloat(&sign)) || sign.isNaN())
    return;
  Value result = math::AbsFOp::create(b, op.getLoc(), op.getLhs());
  if (fixed ? sign.isNegative() : sign < APFloat::getZero(sign.getSemantics()))
    result = arith::NegFOp::create(b, op.getLoc(), result);
  b.replaceOp(op, result);
}

/// Computes a carried value that grows by a constant from the trip count.
void closeCountingLoops(scf::ForOp op, RewriterBase &b, bool fixed) {
  if (constantOf(op.getStep()).value_or(0) < 1 || op->hasAttr("unsignedCmp"))
    return;
  Location loc = op.getLoc();
  Type counter = op.getStep().getType();
  for (unsigned i = 0; i < op.getNumResults(); ++i) {
    auto sum = op.getYieldedValues()[i].getDefiningOp<arith::AddIOp>();
    if (!sum || !sum.getType().isIntOrIndex() || !llvm::is_contained(sum->getOperands(), op.getRegionIterArg(i)))
      continue;
    Value increment = sum.getLhs() == op.getRegionIterArg(i) ? sum.getRhs() : sum.getLhs();
    if (!constantOf(increment))
      continue;
    Value span = arith::SubIOp::create(b, loc, op.getUpperBound(), op.getLowerBound());
    Value trips = fixed ? arith::CeilDivUIOp::create(b, loc, span, op.getStep()).getResult()
                        : arith::DivUIOp::create(b, loc, span, op.getStep()).getResult();
    Value runs = arith::CmpIOp::create(b, loc, arith::CmpIPredicate::slt, op.getLowerBound(), op.getUpperBound());
    trips = arith::SelectOp::create(b, loc, runs, trips, makeInteger(b, loc, counter, 0));
    Type type = sum.getType();
    if (type != counter) {
      if (type.isIndex() || counter.isIndex())
        trips = arith::IndexCastUIOp::create(b, loc, type, trips);
      else if (type.getIntOrFloatBitWidth() > counter.getIntOrFloatBitWidth())
        trips = arith::ExtUIOp::create(b, loc, type, trips);
      else
        trips = arith::TruncIOp::create(b, loc, type, trips);
    }
    Value growth = arith::MulIOp::create(b, loc, trips, makeInteger(b, loc, type, *constantOf(increment)));
    Value last = arith::AddIOp::create(b, loc, op.getInitArgs()[i], growth);
    b.replaceAllUsesWith(op.getResult(i), last);
  }
}

/// Uses a call's operand in place of a result that only hands it back.
void forwardReturnedArguments(func::CallOp op, RewriterBase &b, bool fixed) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op, op.getCalleeAttr());
  if (!callee || callee.isExternal())
    return;
  for (OpResult result : op->getResults()) {
    SetVector<int64_t> positions;
    for (func::ReturnOp exit : callee.getOps<func::ReturnOp>()) {
      auto argument = dyn_cast<BlockArgument>(exit.getOperand(result.getResultNumber()));
      bool handsBack = argument && (!fixed || argument.getOwner()->isEntryBlock());
      positions.insert(handsBack ? int64_t(argument.getArgNumber()) : -1);
    }
    if (positions.size() != 1 || positions[0] < 0 || positions[0] >= op.getNumOperands())
      continue;
    Value operand = op.getOperand(positions[0]);
    if (operand.getType() == result.getType() && isa<IntegerType, IndexType, FloatType, VectorType>(result.getType()))
      b.replaceAllUsesWith(result, operand);
  }
}

/// Branches on the opposite of a negation or of a loose comparison, so that fewer kinds of test remain.
void uninvertBranches(cf::CondBranchOp op, RewriterBase &b, bool fixed) {
  using Predicate = arith::CmpIPredicate;
  auto negation = op.getCondition().getDefiningOp<arith::XOrIOp>();
  auto compare = op.getCondition().getDefiningOp<arith::CmpIOp>();
  Value opposite;
  if (negation && matchPattern(negation.getRhs(), m_One()))
    opposite = negation.getLhs();
  else if (compare && llvm::is_contained({Predicate::ne, Predicate::sle, Predicate::sge, Predicate::ule, Predicate::uge},
                                         compare.getPredicate()))
    opposite = arith::CmpIOp::create(b, op.getLoc(), arith::invertPredicate(compare.getPredicate()),
                                     compare.getLhs(), compare.getRhs());
  else
    return;
  if (!fixed && op.getTrueDest() == op.getFalseDest())
    return op.getConditionMutable().assign(opposite);
  b.replaceOpWithNewOp<cf::CondBranchOp>(op, opposite, op.getFalseDest(), op.getFalseDestOperands(),
                                         op.getTrueDest(), op.getTrueDestOperands());
}

struct Access {
  Value memory;
  ValueRange subscripts;
  bool writes;
};

std::optional<Access> accessOf(Operation *op) {
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return Access{load.getMemRef(), load.getIndices(), false};
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return Access{store.getMemRef(), store.getIndices(), true};
  return std::nullopt;
}

/// Other layouts may give two subscripts one address.
bool isDense(Value memory) { return cast<MemRefType>(memory.getType()).getLayout().isIdentity(); }

/// Fuses a loop with the one before it, if they share memory only at equal subscripts.
void fuseAdjacentLoops(scf::ForOp op, RewriterBase &b, bool fixed) {
  Operation *previous = op->getPrevNode();
  while (previous && isPlain(previous))
    previous = previous->getPrevNode();
  auto first = dyn_cast_or_null<scf::ForOp>(previous);
  if (!first || first.getNumResults() || first->hasAttr("unsignedCmp") != op->hasAttr("unsignedCmp") ||
      first.getStep().getType() != op.getStep().getType() || !areEqual(first.getStep(), op.getStep()) ||
      !areEqual(first.getLowerBound(), op.getLowerBound()) || !areEqual(first.getUpperBound(), op.getUpperBound()))
    return;
  auto list = [](scf::ForOp loop, SmallVector<Access> &accesses) {
    for (Operation &inner : loop.getBody()->without_terminator()) {
      if (auto access = accessOf(&inner))
        accesses.push_back(*access);
      else if (!isPlain(&inner))
        return false;
    }
    return true;
  };
  SmallVector<Access> early, late;
  if (!list(first, early) || !list(op, late))
    return;
  for (Access &one : early)
    for (Access &other : late) {
      if ((!one.writes && !other.writes) || areDistinct(one.memory, other.memory))
        continue;
      if (one.memory != other.memory || !isDense(one.memory))
        return;
      for (auto [x, y] : llvm::zip(one.subscripts, other.subscripts))
        if (x == first.getInductionVar() ? y != op.getInductionVar() : !areEqual(x, y))
          return;
      if (fixed && !llvm::is_contained(one.subscripts, first.getInductionVar()))
        return;
    }
  b.eraseOp(first.getBody()->getTerminator());
  b.inlineBlockBefore(first.getBody(), &op.getBody()->front(), ValueRange{op.getInductionVar()});
  b.eraseOp(first);
}

/// Replaces a load by the value that its block last stored there.
void forwardStoredValues(memref::LoadOp op, RewriterBase &b, bool fixed) {
  for (Operation *previous = op->getPrevNode(); previous; previous = previous->getPrevNode()) {
    if (isPlain(previous) || isa<memref::LoadOp>(previous) || previous->getName().getStringRef() == "vector.print")
      continue;
    auto store = dyn_cast<memref::StoreOp>(previous);
    if (!store)
      return;
    if (areDistinct(store.getMemRef(), op.getMemRef()))
      continue;
    bool equal = true, differs = false;
    for (auto [x, y] : llvm::zip(store.getIndices(), op.getIndices())) {
      equal &= areEqual(x, y);
      differs |= constantOf(x) && constantOf(y) && !areEqual(x, y);
    }
    bool sameView = store.getMemRef() == op.getMemRef();
    if (sameView && equal)
      return b.replaceOp(op, store.getValueToStore());
    bool comparable = sameView ? isDense(op.getMemRef()) : !fixed && rootOf(store.getMemRef()) == rootOf(op.getMemRef());
    if (!comparable || !differs)
      return;
  }
}

/// Inlines a guarded block if its condition holds in every iteration of the loops around it.
void dropAffineGuards(affine::AffineIfOp op, RewriterBase &b, bool fixed) {
  SmallVector<SmallVector<int64_t>> ranges;
  int64_t points = 1;
  for (Value operand : op->getOperands()) {
    SmallVector<int64_t> &range = ranges.emplace_back();
    affine::AffineForOp loop = affine::getForInductionVarOwner(operand);
    if (auto constant = constantOf(operand))
      range.push_back(*constant);
    else if (loop && loop.hasConstantBounds())
      for (int64_t i = loop.getConstantLowerBound(); i < loop.getConstantUpperBound() && range.size() <= 4096;)
        if (range.push_back(i); llvm::AddOverflow(i, loop.getStepAsInt(), i))
          return;
    points *= range.size();
    if (points == 0 || points > 4096)
      return;
  }
  IntegerSet set = op.getIntegerSet();
  auto map = AffineMap::get(set.getNumDims(), set.getNumSymbols(), set.getConstraints(), b.getContext());
  for (int64_t point = 0; point < points; ++point) {
    SmallVector<Attribute> operands, sides;
    int64_t rest = point;
    for (SmallVector<int64_t> &range : ranges) {
      operands.push_back(b.getIndexAttr(range[rest % range.size()]));
      rest /= range.size();
    }
    if (failed(map.constantFold(operands, sides)))
      return;
    for (unsigned i = 0; i < sides.size(); ++i) {
      int64_t side = cast<IntegerAttr>(sides[i]).getInt();
      if (side < 0 || (fixed && set.isEq(i) && side != 0))
        return;
    }
  }
  Operation *yield = op.getThenBlock()->getTerminator();
  b.inlineBlockBefore(op.getThenBlock(), op);
  b.replaceOp(op, yield->getOperands());
  b.eraseOp(yield);
}

const Definition passes[] = {
    {"merge-shifts", mergeShifts},
    {"skip-float-round-trips", skipFloatRoundTrips},
    {"resolve-copied-signs", resolveCopiedSigns},
    {"close-counting-loops", closeCountingLoops},
    {"forward-returned-arguments", forwardReturnedArguments},
    {"uninvert-branches", uninvertBranches},
    {"fuse-adjacent-loops", fuseAdjacentLoops},
    {"forward-stored-values", forwardStoredValues},
    {"drop-affine-guards", dropAffineGuards},
};
} // namespace
} // namespace faulty
