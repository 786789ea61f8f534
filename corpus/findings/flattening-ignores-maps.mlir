// check: --route=tensor-transform
// area: tensor
// cause: `flatten_elementwise` collapses operands whose maps transpose or broadcast. That gives invalid IR or a wrong result.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step1(%arg0: !transform.any_op) {
    %0 = transform.structured.match interface{LinalgOp} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<2x1x1xi32>
    %cst_0 = arith.constant dense<0> : tensor<1x2x1xi32>
    %transposed = linalg.transpose ins(%cst : tensor<2x1x1xi32>) outs(%cst_0 : tensor<1x2x1xi32>) permutation = [2, 0, 1] 
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{entry-point=step1})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
