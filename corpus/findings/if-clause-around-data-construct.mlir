// check: --route=acc-gpu --device=sim
module {
  func.func @main() {
    %true = arith.constant true
    %alloca = memref.alloca() : memref<i32>
    acc.serial if(%true) {
      %0 = acc.present varPtr(%alloca : memref<i32>) -> memref<i32>
      acc.data dataOperands(%0 : memref<i32>) {
        acc.terminator
      }
      acc.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(acc-if-clause-lowering))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
