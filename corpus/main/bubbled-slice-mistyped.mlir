// check: --route=tensor-transform
// area: tensor
// cause: A slice with a dynamic but constant size moves above an `expand_shape`, and gets a static type while the expansion's stays dynamic.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step1(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.tensor.bubble_up_extract_slice
    } : !transform.any_op
    transform.yield 
  }
  func.func @main() {
    %c1 = arith.constant 1 : index
    %cst = arith.constant dense<0> : tensor<1xi32>
    %expanded = tensor.expand_shape %cst [[0, 1]] output_shape [1, 1] : tensor<1xi32> into tensor<1x1xi32>
    %c0 = arith.constant 0 : index
    %extracted_slice = tensor.extract_slice %expanded[%c0, 0] [%c0, 1] [1, 1] : tensor<1x1xi32> to tensor<?x1xi32>
    %0 = scf.for %arg0 = %c0 to %c0 step %c1 iter_args(%arg1 = %extracted_slice) -> (tensor<?x1xi32>) {
      vector.print %c1 : index
      scf.yield %arg1 : tensor<?x1xi32>
    }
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
