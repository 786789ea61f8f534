// Passes on scf, affine and memref. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace faulty {
namespace {
/// Unrolls a small loop with constant bounds completely.
void unrollShortLoops(scf::ForOp op, RewriterBase &b, bool fixed) {
  auto lower = constantOf(op.getLowerBound()), upper = constantOf(op.getUpperBound());
  auto step = constantOf(op.getStep());
  for (std::optional<int64_t> value : {lower, upper, step})
    if (!value || !llvm::isInt<32>(*value))
      return;
  if (op.getUnsignedCmp() || *step <= 0 || *lower >= *upper)
    return;
  int64_t trips = (*upper - *lower + *step - 1) / *step, size = 0;
  op.walk([&](Operation *) { ++size; });
  if (trips > 8 || trips * size > 512)
    return;
  Value counter = op.getInductionVar();
  SmallVector<Value> carried(op.getInitArgs());
  for (int64_t i = *lower; i < *upper; i += *step) {
    IRMapping values;
    Value constant = arith::ConstantOp::create(b, op.getLoc(), b.getIntegerAttr(counter.getType(), i));
    values.map(counter, constant);
    values.map(op.getRegionIterArgs(), carried);
    for (Operation &inner : op.getBody()->without_terminator())
      b.clone(inner, values);
    for (auto [position, yielded] : llvm::enumerate(op.getYieldedValues())) {
      carried[position] = values.lookupOrDefault(yielded);
      if (!fixed)
        values.map(op.getRegionIterArg(position), carried[position]);
    }
  }
  b.replaceOp(op, carried);
}

/// Turns a parallel loop of several dimensions into one over the product of their trip counts.
void flattenParallel(scf::ParallelOp op, RewriterBase &b, bool fixed) {
  auto isSmall = [](Value step) { return llvm::isUInt<16>(constantOf(step).value_or(-1)); };
  if (op.getNumLoops() < 2 || op->hasAttr("mapping") || !llvm::all_of(op.getStep(), isSmall))
    return;
  Location loc = op.getLoc();
  Value zero = arith::ConstantIndexOp::create(b, loc, 0), one = arith::ConstantIndexOp::create(b, loc, 1);
  Value total = one;
  SmallVector<Value> counts;
  for (auto [lower, upper, step] : llvm::zip(op.getLowerBound(), op.getUpperBound(), op.getStep())) {
    Value end = fixed ? arith::MaxSIOp::create(b, loc, lower, upper).getResult() : upper;
    counts.push_back(arith::CeilDivSIOp::create(b, loc, arith::SubIOp::create(b, loc, end, lower), step));
    total = arith::MulIOp::create(b, loc, total, counts.back());
  }
  Block *body = op.getBody();
  unsigned rank = op.getNumLoops();
  Value rest = body->addArgument(b.getIndexType(), loc);
  b.setInsertionPointToStart(body);
  for (unsigned d = rank; d--;) {
    Value trip = arith::RemSIOp::create(b, loc, rest, counts[d]);
    Value offset = arith::MulIOp::create(b, loc, trip, op.getStep()[d]);
    b.replaceAllUsesWith(body->getArgument(d), arith::AddIOp::create(b, loc, op.getLowerBound()[d], offset));
    rest = arith::DivSIOp::create(b, loc, rest, counts[d]);
  }
  body->eraseArguments(0, rank);
  op.getLowerBoundMutable().assign(zero);
  op.getUpperBoundMutable().assign(total);
  op.getStepMutable().assign(one);
}

using Interval = std::optional<std::pair<int64_t, int64_t>>;

/// The least and greatest value of a sum of products of constants and loop counters.
Interval intervalOf(AffineExpr expr, ValueRange dims, ValueRange symbols) {
  auto small = [](int64_t low, int64_t high) {
    return low <= high && llvm::isInt<31>(low) && llvm::isInt<31>(high) ? Interval({low, high}) : Interval();
  };
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return small(constant.getValue(), constant.getValue());
  if (auto binary = dyn_cast<AffineBinaryOpExpr>(expr)) {
    Interval x = intervalOf(binary.getLHS(), dims, symbols), y = intervalOf(binary.getRHS(), dims, symbols);
    if (x && y && expr.getKind() == AffineExprKind::Add)
      return small(x->first + y->first, x->second + y->second);
    if (!x || !y || expr.getKind() != AffineExprKind::Mul)
      return {};
    auto ends = {x->first * y->first, x->first * y->second, x->second * y->first, x->second * y->second};
    return small(std::min(ends), std::max(ends));
  }
  auto dim = dyn_cast<AffineDimExpr>(expr);
  Value value = dim ? dims[dim.getPosition()] : symbols[cast<AffineSymbolExpr>(expr).getPosition()];
  if (auto constant = constantOf(value))
    return small(*constant, *constant);
  affine::AffineForOp loop = affine::getForInductionVarOwner(value);
  if (!loop || !loop.hasConstantBounds() || loop.getConstantLowerBound() >= loop.getConstantUpperBound())
    return {};
  return small(loop.getConstantLowerBound(), loop.getConstantUpperBound() - 1);
}

/// Removes a floordiv or mod whose quotient is the same in every iteration.
void simplifyBoundedDivision(Operation *op, RewriterBase &, bool fixed) {
  using namespace affine;
  if (!isa<AffineApplyOp, AffineMinOp, AffineMaxOp, AffineLoadOp, AffineStoreOp>(op))
    return;
  AffineMap map = cast<AffineMapAttr>(op->getAttr("map")).getValue();
  ValueRange inputs = op->getOperands().take_back(map.getNumInputs());
  DenseMap<AffineExpr, AffineExpr> simpler;
  for (AffineExpr result : map.getResults())
    result.walk([&](AffineExpr expr) {
      if (expr.getKind() != AffineExprKind::Mod && expr.getKind() != AffineExprKind::FloorDiv)
        return;
      AffineExpr dividend = cast<AffineBinaryOpExpr>(expr).getLHS();
      auto divisor = dyn_cast<AffineConstantExpr>(cast<AffineBinaryOpExpr>(expr).getRHS());
      Interval range = intervalOf(dividend, inputs, inputs.drop_front(map.getNumDims()));
      if (!range || !divisor || divisor.getValue() <= 0 || !llvm::isInt<31>(divisor.getValue()))
        return;
      int64_t by = divisor.getValue();
      auto divide = [&](int64_t x) { return fixed ? llvm::divideFloorSigned(x, by) : x / by; };
      AffineExpr quotient = getAffineConstantExpr(divide(range->first), op->getContext());
      if (divide(range->first) == divide(range->second))
        simpler[expr] = expr.getKind() == AffineExprKind::Mod ? dividend - quotient * by : quotient;
    });
  if (!simpler.empty())
    op->setAttr("map", AffineMapAttr::get(map.replace(simpler, map.getNumDims(), map.getNumSymbols())));
}

/// Makes a load from nested subviews read their source.
void foldSubviewChains(memref::LoadOp op, RewriterBase &b, bool fixed) {
  Location loc = op.getLoc();
  // An OpenACC construct maps the views that its region names, so those must stay.
  Operation *construct = op->getParentOp();
  while (construct && !inDialect(construct, {"acc"}))
    construct = construct->getParentOp();
  auto value = [&](OpFoldResult x) { return getValueOrCreateConstantIndexOp(b, loc, x); };
  SmallVector<Value> indices(op.getIndices()), offsets(indices.size());
  while (auto view = op.getMemRef().getDefiningOp<memref::SubViewOp>()) {
    auto dropped = computeRankReductionMask(view.getStaticSizes(), view.getType().getShape());
    if (!dropped || (construct && !construct->isAncestor(view)))
      return;
    SmallVector<Value> outerIndices, outerOffsets, sums;
    for (unsigned d = 0, kept = 0; d < view.getSourceType().getRank(); ++d) {
      Value offset = value(view.getMixedOffsets()[d]), index = value(b.getIndexAttr(0));
      if (!dropped->contains(d)) {
        Value stride = value(view.getMixedStrides()[d]), inner = offsets[kept];
        index = arith::MulIOp::create(b, loc, indices[kept++], stride);
        if (inner && fixed)
          inner = arith::MulIOp::create(b, loc, inner, stride);
        if (inner)
          offset = arith::AddIOp::create(b, loc, offset, inner);
      }
      outerIndices.push_back(index);
      outerOffsets.push_back(offset);
      sums.push_back(arith::AddIOp::create(b, loc, offset, index));
    }
    op.getMemrefMutable().assign(view.getSource());
    op.getIndicesMutable().assign(sums);
    indices = outerIndices;
    offsets = outerOffsets;
  }
}

const Definition passes[] = {
    {"unroll-short-loops", unrollShortLoops},
    {"flatten-parallel", flattenParallel},
    {"simplify-bounded-division", simplifyBoundedDivision},
    {"fold-subview-chains", foldSubviewChains},
};
} // namespace
} // namespace faulty
