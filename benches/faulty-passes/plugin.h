// What the faulty passes share: a driver, their registration, and a few questions about ops.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

namespace faulty {
using namespace mlir;

/// Declares the dialects whose ops a pass creates, beside arith and that of the op it matches.
template <class... Dialects> void creates(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, Dialects...>();
}

/// A pass, as a function that is called once for each op of a kind, inner ops first. Its rewriter
/// inserts before that op. A static instance adds itself to the plugin.
struct Definition {
  template <class Op>
  Definition(StringRef name, void (*function)(Op, RewriterBase &, bool fixed),
             void (*dialects)(DialectRegistry &) = creates<>)
      : name(name), dialects(dialects) {
    rewrite = [function](Operation *op, RewriterBase &rewriter, bool fixed) {
      if constexpr (std::is_same_v<Op, Operation *>)
        function(op, rewriter, fixed);
      else if (auto matched = dyn_cast<Op>(op))
        function(matched, rewriter, fixed);
    };
    all().push_back(this);
  }

  static std::vector<const Definition *> &all() {
    static std::vector<const Definition *> definitions;
    return definitions;
  }

  SelfOwningTypeID id;
  StringRef name;
  void (*dialects)(DialectRegistry &);
  std::function<void(Operation *, RewriterBase &, bool)> rewrite;
};

class Driver : public OperationPass<ModuleOp> {
public:
  explicit Driver(const Definition &definition) : OperationPass(definition.id), definition(definition) {}
  Driver(const Driver &other) : OperationPass(other), definition(other.definition) {}

  StringRef getName() const final { return definition.name; }
  StringRef getArgument() const final { return definition.name; }
  void getDependentDialects(DialectRegistry &registry) const final { definition.dialects(registry); }
  std::unique_ptr<Pass> clonePass() const final { return std::make_unique<Driver>(*this); }

  void runOnOperation() final {
    ModuleOp module = getOperation();
    OwningOpRef<ModuleOp> original = module.clone();
    SmallVector<Operation *> ops;
    module.getBody()->walk([&](Operation *op) { ops.push_back(op); });

    Erasures erasures;
    IRRewriter rewriter(&getContext(), &erasures);
    for (Operation *op : ops) {
      if (erasures.ops.contains(op))
        continue;
      rewriter.setInsertionPoint(op);
      definition.rewrite(op, rewriter, fixed);
    }

    // Almost any rewrite can cost a value its standing as an affine symbol. The planted bugs must be
    // silent, so such a program is left as it was.
    ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) { return success(); });
    if (failed(verify(module)))
      module.getBodyRegion().takeBody(original->getBodyRegion());
  }

private:
  struct Erasures : RewriterBase::Listener {
    void notifyOperationErased(Operation *op) final { ops.insert(op); }
    DenseSet<Operation *> ops;
  };

  const Definition &definition;
  Option<bool> fixed{*this, "fixed", llvm::cl::desc("Mend the planted bug"), llvm::cl::init(false)};
};

inline bool inDialect(Operation *op, ArrayRef<StringRef> dialects) {
  return llvm::is_contained(dialects, op->getName().getDialectNamespace());
}

/// Whether the op only computes values: it has no effect, no region, and no tie to other threads.
inline bool isPlain(Operation *op) {
  return inDialect(op, {"arith", "math", "index", "affine", "memref", "vector"}) && !op->getNumRegions() &&
         !op->hasTrait<OpTrait::IsTerminator>() && isMemoryEffectFree(op);
}

/// The signed value of a scalar constant.
inline std::optional<int64_t> constantOf(Value value) {
  IntegerAttr attribute;
  if (!matchPattern(value, m_Constant(&attribute)))
    return std::nullopt;
  return attribute.getValue().trySExtValue();
}

/// The memref of which this one is a view.
inline Value rootOf(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>()) {
    if (!inDialect(view, {"memref"}))
      break;
    memref = view.getViewSource();
  }
  return memref;
}

/// Whether two memrefs are known to lie in different allocations.
inline bool areDistinct(Value a, Value b) {
  Operation *first = rootOf(a).getDefiningOp(), *second = rootOf(b).getDefiningOp();
  for (Operation *op : {first, second})
    if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(op))
      return false;
  auto one = dyn_cast<memref::GetGlobalOp>(first), other = dyn_cast<memref::GetGlobalOp>(second);
  return one && other ? one.getName() != other.getName() : first != second;
}

inline Operation *programOf(Operation *op) {
  while (op->getParentOp())
    op = op->getParentOp();
  return op;
}

/// Whether the program around `op` has an op with one of these names.
inline bool programHas(Operation *op, ArrayRef<StringRef> names) {
  auto visit = [&](Operation *other) {
    bool found = llvm::is_contained(names, other->getName().getStringRef());
    return found ? WalkResult::interrupt() : WalkResult::advance();
  };
  return programOf(op)->walk(visit).wasInterrupted();
}
} // namespace faulty

// Weak, so that the copies in a plugin's files become one.
extern "C" LLVM_ATTRIBUTE_WEAK mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  auto registerAll = [] {
    for (const faulty::Definition *definition : faulty::Definition::all())
      mlir::registerPass([definition] { return std::make_unique<faulty::Driver>(*definition); });
  };
  return {MLIR_PLUGIN_API_VERSION, "faulty-passes", "1", registerAll};
}
