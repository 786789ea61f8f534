// Passes on vector, tensor and linalg. Each has one bug, which `fixed` mends and passes.tsv describes.
#include "../plugin.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace faulty {
namespace {
/// Also false for a dynamic entry, which is stored as a negative number.
bool areNatural(ArrayRef<int64_t> numbers) {
  return llvm::all_of(numbers, [](int64_t n) { return n >= 0; });
}

/// Pads once where a padded tensor is padded again.
void mergePads(tensor::PadOp op, RewriterBase &b, bool fixed) {
  auto inner = op.getSource().getDefiningOp<tensor::PadOp>();
  if (!inner || inner.getNofold() || !areNatural(op.getStaticLow()) || !areNatural(op.getStaticHigh()) ||
      !areNatural(inner.getStaticLow()) || !areNatural(inner.getStaticHigh()))
    return;
  Value first = inner.getConstantPaddingValue(), second = op.getConstantPaddingValue();
  if (!first || !second)
    return;
  Attribute one, other;
  bool agree = first == second ||
               (matchPattern(first, m_Constant(&one)) && matchPattern(second, m_Constant(&other)) && one == other);
  auto adds = [](ArrayRef<int64_t> amounts) { return llvm::any_of(amounts, [](int64_t n) { return n > 0; }); };
  if (!agree && (adds(inner.getStaticLow()) || (fixed && adds(inner.getStaticHigh()))))
    return;
  SmallVector<int64_t> low(op.getStaticLow()), high(op.getStaticHigh());
  for (unsigned i = 0; i < low.size(); ++i) {
    low[i] += inner.getStaticLow()[i];
    high[i] += inner.getStaticHigh()[i];
  }
  op.getSourceMutable().assign(inner.getSource());
  op.setStaticLow(low);
  op.setStaticHigh(high);
}

/// Makes a mask with constant bounds a constant mask.
void foldConstantMasks(vector::CreateMaskOp op, RewriterBase &b, bool fixed) {
  VectorType type = op.getVectorType();
  if (type.isScalable() || type.getRank() == 0)
    return;
  SmallVector<int64_t> bounds;
  for (auto [operand, size] : llvm::zip(op->getOperands(), type.getShape())) {
    std::optional<int64_t> bound = constantOf(operand);
    if (!bound)
      return;
    bounds.push_back(fixed ? std::clamp<int64_t>(*bound, 0, size) : int64_t(std::min<uint64_t>(*bound, size)));
  }
  // The verifier wants an empty mask to be empty in every dimension.
  if (llvm::is_contained(bounds, 0))
    bounds.assign(bounds.size(), 0);
  b.replaceOpWithNewOp<vector::ConstantMaskOp>(op, type, b.getDenseI64ArrayAttr(bounds));
}

/// Computes an outer product of integers from two broadcasts.
void expandOuterProducts(vector::OuterProductOp op, RewriterBase &b, bool fixed) {
  VectorType type = op.getResultVectorType();
  if (type.isScalable() || !type.getElementType().isSignlessInteger() || isa<vector::MaskOp>(op->getParentOp()))
    return;
  Location loc = op.getLoc();
  Value left = op.getLhs();
  if (type.getRank() == 2) {
    auto column = VectorType::get({type.getDimSize(0), 1}, type.getElementType());
    left = vector::ShapeCastOp::create(b, loc, column, left);
    left = vector::BroadcastOp::create(b, loc, type, left);
  }
  Value right = vector::BroadcastOp::create(b, loc, type, op.getRhs());
  Value result = arith::MulIOp::create(b, loc, left, right);
  if (Value accumulator = op.getAcc())
    result = vector::makeArithReduction(b, loc, fixed ? op.getKind() : vector::CombiningKind::ADD, result, accumulator);
  b.replaceOp(op, result);
}

/// Computes only the slice of an elementwise result that is taken.
void sliceBeforeComputing(tensor::ExtractSliceOp op, RewriterBase &b, bool fixed) {
  auto generic = op.getSource().getDefiningOp<linalg::GenericOp>();
  if (!generic || generic->getNumResults() != 1 || !generic.hasPureTensorSemantics() ||
      generic.getNumReductionLoops() || !isMemoryEffectFree(generic) || !op.hasUnitStride() ||
      !areNatural(op.getStaticOffsets()) || !areNatural(op.getStaticSizes()) ||
      op.getType().getShape() != op.getStaticSizes())
    return;
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  if (!maps.back().isPermutation() || !llvm::all_of(maps, [](AffineMap map) { return map.isProjectedPermutation(); }))
    return;
  for (Operation &inner : generic.getBody()->without_terminator())
    if (!isPlain(&inner) && !isa<linalg::IndexOp, tensor::ExtractOp>(inner))
      return;
  SmallVector<int64_t> starts(generic.getNumLoops()), lengths(starts);
  for (unsigned i = 0; i < starts.size(); ++i) {
    starts[maps.back().getDimPosition(i)] = op.getStaticOffsets()[i];
    lengths[maps.back().getDimPosition(i)] = op.getStaticSizes()[i];
  }
  Location loc = op.getLoc();
  SmallVector<Value> operands(generic->getOperands());
  for (auto [operand, map] : llvm::zip(operands, maps)) {
    if (!map.getNumResults() || !isa<RankedTensorType>(operand.getType()))
      continue;
    SmallVector<OpFoldResult> offsets, sizes, strides(map.getNumResults(), b.getIndexAttr(1));
    for (unsigned i = 0; i < map.getNumResults(); ++i) {
      offsets.push_back(b.getIndexAttr(starts[map.getDimPosition(i)]));
      sizes.push_back(b.getIndexAttr(lengths[map.getDimPosition(i)]));
    }
    operand = tensor::ExtractSliceOp::create(b, loc, operand, offsets, sizes, strides);
  }
  auto part = cast<linalg::GenericOp>(b.clone(*generic));
  part->setOperands(operands);
  part->getResult(0).setType(operands.back().getType());
  if (fixed)
    for (linalg::IndexOp counter : llvm::to_vector(part.getBody()->getOps<linalg::IndexOp>())) {
      b.setInsertionPointAfter(counter);
      Value start = arith::ConstantIndexOp::create(b, loc, starts[counter.getDim()]);
      auto moved = arith::AddIOp::create(b, loc, counter.getResult(), start);
      b.replaceAllUsesExcept(counter.getResult(), moved.getResult(), moved);
    }
  b.replaceOp(op, part->getResults());
  if (generic->use_empty())
    b.eraseOp(generic);
}

/// Builds a small tensor at once from a chain of insertions at constant positions.
void collectInserts(tensor::InsertOp op, RewriterBase &b, bool fixed) {
  auto type = cast<RankedTensorType>(op.getType());
  if (!type.hasStaticShape() || type.getNumElements() > 64 ||
      llvm::any_of(op->getUsers(), llvm::IsaPred<tensor::InsertOp>))
    return;
  SmallVector<Value> elements(type.getNumElements());
  Value base = op.getResult();
  while (auto insert = base.getDefiningOp<tensor::InsertOp>()) {
    int64_t position = 0;
    for (auto [subscript, size] : llvm::zip(insert.getIndices(), type.getShape())) {
      int64_t i = constantOf(subscript).value_or(-1);
      if (i < 0 || i >= size)
        return;
      position = position * size + i;
    }
    if (!fixed || !elements[position])
      elements[position] = insert.getScalar();
    base = insert.getDest();
  }
  // Any other base may have elements that were never set.
  if (llvm::is_contained(elements, Value()) &&
      !isa_and_nonnull<arith::ConstantOp, tensor::FromElementsOp, tensor::SplatOp, tensor::GenerateOp, linalg::FillOp>(
          base.getDefiningOp()))
    return;
  for (unsigned position = 0; position < elements.size(); ++position) {
    if (elements[position])
      continue;
    SmallVector<Value> subscripts;
    for (int64_t i : delinearize(position, computeStrides(type.getShape())))
      subscripts.push_back(arith::ConstantIndexOp::create(b, op.getLoc(), i));
    elements[position] = tensor::ExtractOp::create(b, op.getLoc(), base, subscripts);
  }
  b.replaceOpWithNewOp<tensor::FromElementsOp>(op, type, elements);
}

const Definition passes[] = {
    {"merge-pads", mergePads},
    {"fold-constant-masks", foldConstantMasks},
    {"expand-outer-products", expandOuterProducts},
    {"slice-before-computing", sliceBeforeComputing},
    {"collect-inserts", collectInserts},
};
} // namespace
} // namespace faulty
