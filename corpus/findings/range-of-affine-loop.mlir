// check: --route=async --device=sim
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    affine.for %arg0 = 0 to %c0 {
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(int-range-optimizations)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
