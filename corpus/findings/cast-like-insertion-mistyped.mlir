// check: --route=tensor-transform
// area: tensor
// cause: An `insert_slice` that overwrites its whole destination is merged into the `extract_slice` before it, which gets the destination's type though other sizes of that are dynamic.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step1(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.tensor.drop_redundant_insert_slice_rank_expansion
    } : !transform.any_op
    transform.yield 
  }
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<2x3xi32>
    %cst_0 = arith.constant dense<0> : tensor<3x5xi32>
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %extracted_slice = tensor.extract_slice %cst_0[0, 0] [%c3, 5] [1, 1] : tensor<3x5xi32> to tensor<?x5xi32>
    %extracted_slice_1 = tensor.extract_slice %extracted_slice[1, %c0] [2, %c3] [1, 2] : tensor<?x5xi32> to tensor<2x?xi32>
    %extracted_slice_2 = tensor.extract_slice %extracted_slice_1[%c0, 0] [%c2, 3] [1, 1] : tensor<2x?xi32> to tensor<?x3xi32>
    %extracted_slice_3 = tensor.extract_slice %cst[%c0, 0] [2, %c3] [1, 1] : tensor<2x3xi32> to tensor<2x?xi32>
    %inserted_slice = tensor.insert_slice %extracted_slice_3 into %extracted_slice_2[%c0, 0] [2, %c3] [1, 1] : tensor<2x?xi32> into tensor<?x3xi32>
    %extracted = tensor.extract %inserted_slice[%c0, %c0] : tensor<?x3xi32>
    vector.print %extracted : i32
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
