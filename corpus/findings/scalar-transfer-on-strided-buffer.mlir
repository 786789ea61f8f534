// check: --route=tensor-transform
// area: tensor
// cause: A `transfer_write` of rank 0 to a buffer whose last stride is not 1 is lowered by neither `convert-vector-to-scf` nor `convert-vector-to-llvm`.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step1(%arg0: !transform.any_op) {
    %0 = transform.structured.vectorize_children_and_apply_patterns %arg0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<4xi32>
    %cst_0 = arith.constant dense<0> : tensor<1xi32>
    %cst_1 = arith.constant dense<0> : tensor<i32>
    %inserted_slice = tensor.insert_slice %cst_0 into %cst[0] [1] [2] : tensor<1xi32> into tensor<4xi32>
    %extracted_slice = tensor.extract_slice %inserted_slice[3] [1] [2] : tensor<4xi32> to tensor<1xi32>
    %inserted_slice_2 = tensor.insert_slice %cst_1 into %extracted_slice[0] [1] [2] : tensor<i32> into tensor<1xi32>
    %c0 = arith.constant 0 : index
    %extracted = tensor.extract %inserted_slice_2[%c0] : tensor<1xi32>
    vector.print %extracted : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{entry-point=step1},symbol-dce,one-shot-bufferize{bufferize-function-boundaries=true allow-return-allocs-from-loops=true},expand-strided-metadata,convert-vector-to-llvm,convert-to-llvm)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
