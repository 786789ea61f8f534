// check: --route=tensor
// area: tensor
// cause: Folding an `extract_slice` of a `tensor.concat` sizes its offsets by the rank of the result, so a rank-reducing slice indexes past them.
module {
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<3x3x4xi32>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %extracted_slice = tensor.extract_slice %cst[0, 0, %c0] [%c1, 3, 3] [1, 1, 1] : tensor<3x3x4xi32> to tensor<?x3x3xi32>
    %extracted_slice_0 = tensor.extract_slice %extracted_slice[0, %c1, 0] [1, %c1, 3] [1, 2, 1] : tensor<?x3x3xi32> to tensor<?x3xi32>
    %extracted_slice_1 = tensor.extract_slice %extracted_slice_0[%c0, %c0] [%c1, %c1] [1, 1] : tensor<?x3xi32> to tensor<?x?xi32>
    %concat = tensor.concat dim(1) %extracted_slice_0, %extracted_slice_1 : (tensor<?x3xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
    %extracted_slice_2 = tensor.extract_slice %concat[%c0, 0] [1, 4] [2, 1] : tensor<?x?xi32> to tensor<4xi32>
    %extracted = tensor.extract %extracted_slice_2[%c0] : tensor<4xi32>
    vector.print %extracted : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(pre-sparsification-rewrite)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
