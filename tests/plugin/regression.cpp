// Plants a regression in upstream's own mlir-opt, which loads this as a dialect plugin.
// $REGRESSION is "PASS DEED [OP [ARGUMENT]]": after PASS, DEED is done to each OP.
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

#include <sstream>

using namespace mlir;

namespace {
struct Regression {
  std::string pass, deed, victim, argument;

  void spoil(Operation *op) const {
    if (deed == "rename") {
      op->replaceAllUsesWith(OpBuilder(op).create(op->getLoc(), StringAttr::get(op->getContext(), argument),
                                                  op->getOperands(), op->getResultTypes()));
      op->erase();
    } else if (deed == "swap") {
      op->setOperands({op->getOperand(1), op->getOperand(0)});
    } else if (deed == "erase" && op->use_empty()) {
      op->erase();
    } else if (deed == "sink") {
      op->moveBefore(&op->getBlock()->back());
    } else if (deed == "abort") {
      abort();
    }
  }

  void operator()(function_ref<void()> proceed, const tracing::Action &action) const {
    const auto *run = static_cast<const PassExecutionAction *>(&action);
    if (action.getTag() != PassExecutionAction::tag || run->getPass().getArgument() != pass)
      return proceed();
    if (deed == "skip")
      return;
    proceed();
    SmallVector<Operation *> victims;
    run->getOp()->walk([&](Operation *op) {
      if (op->getName().getStringRef() == victim)
        victims.push_back(op);
    });
    for (Operation *op : victims)
      spoil(op);
  }
};
} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "regression", "1", [](DialectRegistry *registry) {
            registry->addExtension(+[](MLIRContext *context, BuiltinDialect *) {
              Regression it;
              std::istringstream(getenv("REGRESSION")) >> it.pass >> it.deed >> it.victim >> it.argument;
              context->registerActionHandler(it);
            });
          }};
}
