// check: --route=tensor-transform
// `materialize_in_destination` is documented to fail then.
module {
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<1x1x1xi32>
    %c0_i32 = arith.constant 0 : i32
    %cst_0 = arith.constant dense<0> : tensor<1x1x1xi32>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %arg0 = %c0 to %c0 step %c1 {
      %padded = tensor.pad %cst_0 low[0, 0, 0] high[1, 3, 1] {
      ^bb0(%arg1: index, %arg2: index, %arg3: index):
        tensor.yield %c0_i32 : i32
      } : tensor<1x1x1xi32> to tensor<2x4x2xi32>
      %0 = bufferization.materialize_in_destination %cst in %cst_0 : (tensor<1x1x1xi32>, tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(eliminate-empty-tensors)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
