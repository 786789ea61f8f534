// A pass plugin with two faulty patterns for one op, and a sound one that makes that op.
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace {
LogicalResult replace(PatternRewriter &rewriter, Operation *op, StringRef name, ValueRange operands) {
  rewriter.replaceOp(op, rewriter.create(op->getLoc(), rewriter.getStringAttr(name), operands, op->getResultTypes()));
  return success();
}

bool isWide(Operation *op) {
  Type type = op->getResult(0).getType();
  return type.isIndex() || type.isInteger(64);
}

struct WideSubAsAdd : RewritePattern {
  WideSubAsAdd(MLIRContext *context) : RewritePattern("arith.subi", 1, context) {}
  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    return isWide(op) ? replace(rewriter, op, "arith.addi", op->getOperands()) : failure();
  }
};

struct NarrowSubAsOr : RewritePattern {
  NarrowSubAsOr(MLIRContext *context) : RewritePattern("arith.subi", 1, context) {}
  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    return isWide(op) ? failure() : replace(rewriter, op, "arith.ori", op->getOperands());
  }
};

// a ^ b is (a | b) - (a & b).
struct XorAsSub : RewritePattern {
  XorAsSub(MLIRContext *context) : RewritePattern("arith.xori", 1, context) {}
  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    auto of = [&](StringRef name) {
      return rewriter.create(op->getLoc(), rewriter.getStringAttr(name), op->getOperands(), op->getResultTypes())->getResult(0);
    };
    return replace(rewriter, op, "arith.subi", {of("arith.ori"), of("arith.andi")});
  }
};

struct Peephole : PassWrapper<Peephole, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Peephole)
  StringRef getArgument() const final { return "peephole"; }
  void runOnOperation() final {
    RewritePatternSet patterns(&getContext());
    patterns.add<WideSubAsAdd, NarrowSubAsOr, XorAsSub>(&getContext());
    (void)applyPatternsGreedily(getOperation(), std::move(patterns), GreedyRewriteConfig().enableFolding(false));
  }
};
} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "patterns", "1", [] { PassRegistration<Peephole>(); }};
}
