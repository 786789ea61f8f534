// Passes on vector, tensor and linalg. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

namespace faulty {
namespace {
/// Computes only the element of a parallel generic op that is extracted.
void scalarizeGenerics(tensor::ExtractOp op, RewriterBase &b, bool fixed) {
  auto generic = op.getTensor().getDefiningOp<linalg::GenericOp>();
  if (!generic || !generic.hasPureTensorSemantics() || generic.getNumDpsInits() != 1 ||
      generic.getNumReductionLoops())
    return;
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  Block *body = generic.getBody();
  if (!maps.back().isPermutation() ||
      !llvm::all_of(maps, [](AffineMap map) { return map.isProjectedPermutation(); }) ||
      !llvm::all_of(body->without_terminator(),
                    [](Operation &inner) { return isPlain(&inner) || isa<linalg::IndexOp>(inner); }))
    return;
  SmallVector<Value> counters(op.getIndices());
  if (fixed)
    for (unsigned dim = 0; dim < counters.size(); ++dim)
      counters[maps.back().getDimPosition(dim)] = op.getIndices()[dim];
  IRMapping values;
  for (auto [operand, map, argument] : llvm::zip(generic->getOperands(), maps, body->getArguments())) {
    Value element = operand;
    if (!argument.use_empty() && isa<RankedTensorType>(operand.getType())) {
      SmallVector<Value> indices;
      for (unsigned dim = 0; dim < map.getNumResults(); ++dim)
        indices.push_back(counters[map.getDimPosition(dim)]);
      element = tensor::ExtractOp::create(b, op.getLoc(), operand, indices);
    }
    values.map(Value(argument), element);
  }
  for (Operation &inner : body->without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner))
      values.map(Value(index.getResult()), counters[index.getDim()]);
    else
      b.clone(inner, values);
  }
  b.replaceOp(op, values.lookupOrDefault(body->getTerminator()->getOperand(0)));
}

/// Rewrites a matmul of static shapes as a generic op.
void generalizeMatmuls(linalg::MatmulOp op, RewriterBase &b, bool fixed) {
  SmallVector<ArrayRef<int64_t>> shapes;
  for (Type type : op->getOperandTypes()) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped || !shaped.hasStaticShape() || shaped.getRank() != 2)
      return;
    shapes.push_back(shaped.getShape());
  }
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (!fixed && shapes[0][0] == shapes[2][0] && shapes[0][1] == shapes[1][0] && shapes[1][1] == shapes[2][1])
    maps = linalg::MatmulOp::getDefaultIndexingMaps(b.getContext());
  auto generic = linalg::GenericOp::create(b, op.getLoc(), op->getResultTypes(), op.getInputs(), op.getOutputs(),
                                           maps, op.getIteratorTypesArray());
  b.inlineRegionBefore(op.getRegion(), generic.getRegion(), generic.getRegion().begin());
  b.replaceOp(op, generic->getResults());
}

/// Broadcasts straight to the shape that a broadcast is cast to.
void mergeBroadcastCasts(vector::ShapeCastOp op, RewriterBase &b, bool fixed) {
  auto broadcast = op.getSource().getDefiningOp<vector::BroadcastOp>();
  VectorType middle = op.getSourceVectorType(), type = op.getResultVectorType();
  if (!broadcast || middle.isScalable() || type.isScalable() ||
      vector::isBroadcastableTo(broadcast.getSourceType(), type) != vector::BroadcastableToResult::Success)
    return;
  if (auto source = dyn_cast<VectorType>(broadcast.getSourceType()); source && fixed) {
    size_t rank = source.getShape().drop_while([](int64_t size) { return size == 1; }).size();
    if (middle.getShape().take_back(rank) != type.getShape().take_back(rank))
      return;
  }
  b.replaceOpWithNewOp<vector::BroadcastOp>(op, type, broadcast.getSource());
}

/// Makes a write of a whole tensor start from an empty one.
void dropOverwrittenTensors(vector::TransferWriteOp op, RewriterBase &b, bool fixed) {
  auto type = dyn_cast<RankedTensorType>(op.getBase().getType());
  VectorType written = op.getVectorType();
  if (!type || type.getEncoding() || written.isScalable() || type.getShape() != written.getShape() ||
      type.getElementType() != written.getElementType() || !op.getPermutationMap().isIdentity() ||
      op.getBase().getDefiningOp<tensor::EmptyOp>() || isa<vector::MaskOp>(op->getParentOp()))
    return;
  if ((fixed && op.getMask()) || !llvm::all_of(op.getIndices(), [](Value index) { return constantOf(index) == 0; }))
    return;
  Value empty = tensor::EmptyOp::create(b, op.getLoc(), type.getShape(), type.getElementType());
  op.getBaseMutable().assign(empty);
}

/// Takes an element of a padded tensor from the source or the padding.
void extractThroughPads(tensor::ExtractOp op, RewriterBase &b, bool fixed) {
  auto pad = op.getTensor().getDefiningOp<tensor::PadOp>();
  if (!pad || pad.getNofold() || !pad.getSourceType().hasStaticShape())
    return;
  Value padding = pad.getRegion().front().getTerminator()->getOperand(0);
  if (pad.getRegion().isAncestor(padding.getParentRegion()))
    return;
  SmallVector<int64_t> position;
  bool inside = true;
  for (auto [subscript, width, size] :
       llvm::zip(op.getIndices(), pad.getMixedLowPad(), pad.getSourceType().getShape())) {
    int64_t index = constantOf(subscript).value_or(-1), low = getConstantIntValue(width).value_or(-1);
    if (index < 0 || low < 0)
      return;
    inside &= index >= low && (fixed ? index - low : index) < size;
    position.push_back(index - low);
  }
  if (!inside)
    return b.replaceOp(op, padding);
  SmallVector<Value> indices;
  for (int64_t index : position)
    indices.push_back(arith::ConstantIndexOp::create(b, op.getLoc(), index));
  b.replaceOpWithNewOp<tensor::ExtractOp>(op, pad.getSource(), indices);
}

const Definition passes[] = {
    {"scalarize-generics", scalarizeGenerics},
    {"generalize-matmuls", generalizeMatmuls},
    {"merge-broadcast-casts", mergeBroadcastCasts},
    {"drop-overwritten-tensors", dropOverwrittenTensors, creates<tensor::TensorDialect>},
    {"extract-through-pads", extractThroughPads},
};
} // namespace
} // namespace faulty
