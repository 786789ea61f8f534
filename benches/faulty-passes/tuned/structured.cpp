// Passes on vector, tensor and linalg. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace faulty {
namespace {
/// Reduces an integer vector by combining its halves, again and again.
void halveReductions(vector::ReductionOp op, RewriterBase &b, bool fixed) {
  VectorType type = op.getSourceVectorType();
  if (type.getRank() != 1 || type.isScalable() || !type.getElementType().isSignlessInteger() ||
      isa<vector::MaskOp>(op->getParentOp()) || type.getDimSize(0) % 2)
    return;
  Value lanes = op.getVector();
  for (int64_t length = type.getDimSize(0); length > 1 && (!fixed || length % 2 == 0); length /= 2) {
    auto half = [&](int64_t offset) -> Value {
      return vector::ExtractStridedSliceOp::create(b, op.getLoc(), lanes, ArrayRef<int64_t>{offset},
                                                   ArrayRef<int64_t>{length / 2}, ArrayRef<int64_t>{1});
    };
    Value low = half(0), high = half(length / 2);
    lanes = vector::makeArithReduction(b, op.getLoc(), op.getKind(), low, high);
  }
  op.getVectorMutable().assign(lanes);
}

/// Replaces a transposition that moves only unit dimensions by a shape cast.
void transposeAsShapeCast(vector::TransposeOp op, RewriterBase &b, bool fixed) {
  VectorType source = op.getSourceVectorType();
  if (source.isScalable() || isa<vector::MaskOp>(op->getParentOp()))
    return;
  SmallVector<int64_t> before, after;
  auto note = [&](SmallVector<int64_t> &order, int64_t dim) {
    if (source.getDimSize(dim) != 1)
      order.push_back(fixed ? dim : source.getDimSize(dim));
  };
  for (auto [dim, from] : llvm::enumerate(op.getPermutation())) {
    note(before, dim);
    note(after, from);
  }
  if (before == after)
    b.replaceOpWithNewOp<vector::ShapeCastOp>(op, op.getResultVectorType(), op.getVector());
}

/// Replaces the dimension of a slice by the size that it was made with.
void resolveSliceDims(tensor::DimOp op, RewriterBase &b, bool fixed) {
  auto slice = op.getSource().getDefiningOp<tensor::ExtractSliceOp>();
  std::optional<int64_t> dim = constantOf(op.getIndex());
  if (!slice || !dim || *dim < 0 || *dim >= slice.getType().getRank())
    return;
  auto dropped = computeRankReductionMask(slice.getStaticSizes(), slice.getType().getShape());
  if (!dropped)
    return;
  SmallVector<OpFoldResult> sizes;
  for (auto [i, size] : llvm::enumerate(slice.getMixedSizes()))
    if (!fixed || !dropped->contains(i))
      sizes.push_back(size);
  b.replaceOp(op, getValueOrCreateConstantIndexOp(b, op.getLoc(), sizes[*dim]));
}

/// Orders a generic op's loops as its output's dimensions, with the reductions innermost.
void orderLoopsByOutput(linalg::GenericOp op, RewriterBase &b, bool fixed) {
  auto isSimple = [](Operation &inner) { return isPlain(&inner) || isa<linalg::IndexOp>(inner); };
  if (!op.hasPureTensorSemantics() || op.getNumDpsInits() != 1 ||
      !llvm::all_of(op.getBody()->without_terminator(), isSimple))
    return;
  AffineMap output = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (!output.isProjectedPermutation())
    return;
  SmallVector<unsigned> order;
  for (unsigned i = 0; i < output.getNumResults(); ++i)
    order.push_back(output.getDimPosition(i));
  op.getReductionDims(order);
  DenseSet<unsigned> loops(order.begin(), order.end());
  if (order.size() != op.getNumLoops() || loops.size() != order.size() || llvm::is_sorted(order))
    return;
  AffineMap oldLoops = inversePermutation(AffineMap::getPermutationMap(order, op.getContext()));
  SmallVector<AffineMap> maps;
  for (AffineMap map : op.getIndexingMapsArray())
    maps.push_back(map.compose(oldLoops));
  SmallVector<Attribute> iterators;
  for (unsigned dim : order)
    iterators.push_back(op.getIteratorTypes()[dim]);
  op.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
  op.setIteratorTypesAttr(b.getArrayAttr(iterators));
  if (fixed)
    for (linalg::IndexOp index : op.getBody()->getOps<linalg::IndexOp>())
      index.setDim(oldLoops.getDimPosition(index.getDim()));
}

/// Makes the body of a generic op use the scalar with which an operand was filled.
void inlineFills(linalg::GenericOp op, RewriterBase &b, bool fixed) {
  if (!op.hasPureTensorSemantics())
    return;
  for (OpOperand &operand : op->getOpOperands()) {
    auto fill = operand.get().getDefiningOp<linalg::FillOp>();
    BlockArgument element = op.getMatchingBlockArgument(&operand);
    if (!fill || fill.value().getType() != element.getType())
      continue;
    AffineMap map = op.getMatchingIndexingMap(&operand);
    bool isVisitedOnce = fixed ? map.isPermutation() : map.isProjectedPermutation();
    if (op.isDpsInput(&operand) || isVisitedOnce)
      b.replaceAllUsesWith(element, fill.value());
  }
}

const Definition passes[] = {
    {"halve-reductions", halveReductions},
    {"transpose-as-shape-cast", transposeAsShapeCast},
    {"resolve-slice-dims", resolveSliceDims},
    {"order-loops-by-output", orderLoopsByOutput},
    {"inline-fills", inlineFills},
};
} // namespace
} // namespace faulty
