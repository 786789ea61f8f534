// check: --route=tensor-transform
// area: tensor
// cause: Asking for the bound of a dimension of an `arith.muli` or `arith.addi` on dynamic tensors reaches the `llvm_unreachable` of the value-bounds interface.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step2(%arg0: !transform.any_op) {
    %0 = transform.structured.match interface{LinalgOp} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.split %0 after 1  {dimension = 0 : i64} : !transform.any_op
    transform.yield 
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %splat = tensor.splat %c0_i32[%c0] : tensor<?xi32>
    %0 = arith.muli %splat, %splat : tensor<?xi32>
    %cst = arith.constant dense<0> : tensor<i32>
    %reduced = linalg.reduce ins(%0 : tensor<?xi32>) outs(%cst : tensor<i32>) dimensions = [0] 
      (%in: i32, %init: i32) {
        linalg.yield %c0_i32 : i32
      }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{entry-point=step2})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
