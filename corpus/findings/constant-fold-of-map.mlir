// check: --route=tensor-unlowered --device=sim
// area: tensor
// cause: The constant folder crashes on a structured op of rank 0.
module {
  func.func @main() {
    %cst = arith.constant dense<1> : tensor<i32>
    %cst_0 = arith.constant dense<0> : tensor<i32>
    %mapped = linalg.map ins(%cst_0 : tensor<i32>) outs(%cst : tensor<i32>)
      (%in: i32, %init: i32) {
        linalg.yield %in : i32
      }
    %extracted = tensor.extract %mapped[] : tensor<i32>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(linalg-fuse-elementwise-ops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
