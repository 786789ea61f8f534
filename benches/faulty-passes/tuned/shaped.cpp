// Passes on vector, tensor and linalg. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace faulty {
namespace {
/// Extracts a lane of a shuffle from the operand that it came from.
void extractThroughShuffle(vector::ExtractOp op, RewriterBase &b, bool fixed) {
  auto shuffle = op.getSource().getDefiningOp<vector::ShuffleOp>();
  if (!shuffle || shuffle.getV1VectorType().getRank() != 1 || op.getNumIndices() != 1 ||
      isa<VectorType>(op.getType()))
    return;
  std::optional<int64_t> position = getConstantIntValue(op.getMixedPosition()[0]);
  if (!position || *position < 0 || *position >= int64_t(shuffle.getMask().size()))
    return;
  int64_t lane = shuffle.getMask()[*position];
  int64_t first = shuffle.getV1VectorType().getDimSize(0), second = shuffle.getV2VectorType().getDimSize(0);
  if (lane >= first)
    b.replaceOpWithNewOp<vector::ExtractOp>(op, shuffle.getV2(), fixed ? lane - first : lane % second);
  else if (lane >= 0)
    b.replaceOpWithNewOp<vector::ExtractOp>(op, shuffle.getV1(), lane);
}

/// Replaces a read of a tensor by the vector that was just written there.
void forwardTransfers(vector::TransferReadOp op, RewriterBase &b, bool fixed) {
  auto write = op.getBase().getDefiningOp<vector::TransferWriteOp>();
  if (!write || op.getMask() || write.getMask() || isa<vector::MaskOp>(op->getParentOp()))
    return;
  if (op.getVectorType() != write.getVectorType() || op.getPermutationMap() != write.getPermutationMap())
    return;
  for (auto [read, written] : llvm::zip(op.getIndices(), write.getIndices()))
    if (read != written && !(constantOf(read) && constantOf(read) == constantOf(written)))
      return;
  if (!fixed || !op.hasOutOfBoundsDim())
    b.replaceOp(op, write.getValueToStore());
}

/// Makes reads that miss an inserted slice use the tensor that it was inserted into.
void bypassDisjointInserts(tensor::InsertSliceOp op, RewriterBase &b, bool fixed) {
  using Span = std::optional<std::pair<int64_t, int64_t>>;
  auto spanOf = [](OffsetSizeAndStrideOpInterface slice, unsigned dim, bool strided) -> Span {
    int64_t offset = getConstantIntValue(slice.getMixedOffsets()[dim]).value_or(-1);
    int64_t size = getConstantIntValue(slice.getMixedSizes()[dim]).value_or(-1);
    int64_t stride = getConstantIntValue(slice.getMixedStrides()[dim]).value_or(-1);
    if (!llvm::isUInt<30>(offset) || !llvm::isUInt<30>(size) || !llvm::isUInt<30>(stride) || !size)
      return {};
    return {{offset, offset + (size - 1) * (strided ? stride : 1)}};
  };
  b.replaceUsesWithIf(op.getResult(), op.getDest(), [&](OpOperand &use) {
    for (unsigned dim = 0; dim < op.getDestType().getRank(); ++dim) {
      Span written = spanOf(op, dim, fixed), read;
      if (auto slice = dyn_cast<tensor::ExtractSliceOp>(use.getOwner()))
        read = spanOf(slice, dim, true);
      else if (auto element = dyn_cast<tensor::ExtractOp>(use.getOwner()))
        if (auto index = constantOf(element.getIndices()[dim]))
          read = {*index, *index};
      if (written && read && (read->second < written->first || written->second < read->first))
        return true;
    }
    return false;
  });
}

/// Replaces a generic op that applies one arithmetic op to its inputs by the named op.
void nameElementwiseOps(linalg::GenericOp op, RewriterBase &b, bool fixed) {
  Block *body = op.getBody();
  Operation *scalar = &body->front();
  if (!op.hasPureTensorSemantics() || op.getNumDpsInits() != 1 || op.getNumReductionLoops() ||
      body->getOperations().size() != 2 || scalar->getNumOperands() != 2 ||
      body->back().getOperand(0).getDefiningOp() != scalar ||
      !llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) { return map.isIdentity(); }))
    return;
  Type type = op->getResult(0).getType(), element = getElementTypeOrSelf(type);
  SmallVector<unsigned> positions;
  for (Value operand : scalar->getOperands()) {
    auto argument = dyn_cast<BlockArgument>(operand);
    if (!argument || argument.getOwner() != body || argument.getArgNumber() >= op.getNumDpsInputs() ||
        op->getOperand(argument.getArgNumber()).getType() != type)
      return;
    positions.push_back(argument.getArgNumber());
  }
  if (!element.isIntOrFloat() || element.isInteger(1))
    return;
  if (!fixed)
    llvm::sort(positions);
  SmallVector<Value> inputs{op->getOperand(positions[0]), op->getOperand(positions[1])};
  if (isa<arith::AddIOp, arith::AddFOp>(scalar))
    b.replaceOpWithNewOp<linalg::AddOp>(op, inputs, op.getOutputs());
  else if (isa<arith::SubIOp, arith::SubFOp>(scalar))
    b.replaceOpWithNewOp<linalg::SubOp>(op, inputs, op.getOutputs());
  else if (isa<arith::MulIOp, arith::MulFOp>(scalar))
    b.replaceOpWithNewOp<linalg::MulOp>(op, inputs, op.getOutputs());
  else if (isa<arith::DivSIOp, arith::DivFOp>(scalar))
    b.replaceOpWithNewOp<linalg::DivOp>(op, inputs, op.getOutputs());
}

/// Replaces a reduction over dimensions of size one by a slice of its input.
void dropUnitReductions(linalg::ReduceOp op, RewriterBase &b, bool fixed) {
  Block *body = op.getBody();
  Operation *combiner = &body->front();
  if (!op.hasPureTensorSemantics() || op.getNumDpsInits() != 1 || body->getOperations().size() != 2 ||
      !combiner->hasTrait<OpTrait::IsCommutative>() || combiner->getNumResults() != 1 ||
      body->back().getOperand(0).getDefiningOp() != combiner)
    return;
  for (BlockArgument argument : body->getArguments())
    if (!llvm::is_contained(combiner->getOperands(), argument))
      return;
  Value input = op.getInputs()[0], init = op.getInits()[0];
  auto source = cast<RankedTensorType>(input.getType()), type = cast<RankedTensorType>(init.getType());
  if (!source.hasStaticShape() || !type.hasStaticShape() || !type.getElementType().isSignlessInteger() ||
      source.getElementType() != type.getElementType() ||
      !llvm::all_of(op.getDimensions(), [&](int64_t dim) { return source.getDimSize(dim) == 1; }))
    return;
  auto fill = init.getDefiningOp<linalg::FillOp>();
  APInt start;
  if (!matchPattern(fill ? fill.value() : init, m_ConstantInt(&start)) ||
      start.getBitWidth() != type.getElementTypeBitWidth())
    return;
  if (!isa<arith::AddIOp, arith::MulIOp, arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::MaxSIOp,
           arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp>(combiner))
    return;
  TypedAttr initial = b.getIntegerAttr(type.getElementType(), start);
  if (fixed && arith::getNeutralElement(combiner) != initial)
    return;
  b.replaceOp(op, tensor::createCanonicalRankReducingExtractSliceOp(b, op.getLoc(), input, type));
}

const Definition passes[] = {
    {"extract-through-shuffle", extractThroughShuffle},
    {"forward-transfers", forwardTransfers},
    {"bypass-disjoint-inserts", bypassDisjointInserts},
    {"name-elementwise-ops", nameElementwiseOps},
    {"drop-unit-reductions", dropUnitReductions, creates<tensor::TensorDialect>},
};
} // namespace
} // namespace faulty
