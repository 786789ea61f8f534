// check: --route=gpu-parallel --device=sim
module {
  func.func @main() {
    %c-10 = arith.constant -10 : index
    affine.for %arg0 = 0 to 1 {
      affine.for %arg1 = -8 to %c-10 {
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(convert-affine-for-to-gpu))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
