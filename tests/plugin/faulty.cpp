// A pass plugin with two planted faults, as a user's own passes might have them.
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

struct DropAwaits : PassWrapper<DropAwaits, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DropAwaits)
  StringRef getArgument() const final { return "drop-awaits"; }
  void runOnOperation() final {
    getOperation()->walk([](Operation *op) {
      if (op->getName().getStringRef() == "async.await" && op->getNumResults() == 0)
        op->erase();
    });
  }
};

// With a note, it asserts that no printed string holds a script.
struct FearScripts : PassWrapper<FearScripts, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FearScripts)
  FearScripts() = default;
  FearScripts(const FearScripts &other) : PassWrapper(other) {}
  Option<std::string> note{*this, "note"};
  StringRef getArgument() const final { return "fear-scripts"; }
  void runOnOperation() final {
    getOperation()->walk([&](Operation *op) {
      if (auto text = op->getAttrOfType<StringAttr>("stringLiteral"); text && !note.empty())
        assert(!text.getValue().contains("<script>") && "``` </code><img src=x> $(touch pwned)");
    });
  }
};

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "faulty", "1", [] {
            PassRegistration<DropAwaits>();
            PassRegistration<FearScripts>();
          }};
}
