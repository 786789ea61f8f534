// check: --route=tensor
// area: tensor
// cause: A `collapse_shape` of an `expand_shape` becomes one expansion whose output shape is folded to constants, while its type keeps a dynamic size.
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0> : tensor<5xi32>
    %c5 = arith.constant 5 : index
    %c1 = arith.constant 1 : index
    %from_elements = tensor.from_elements %c5, %c1 : tensor<2xindex>
    %reshape = tensor.reshape %cst(%from_elements) : (tensor<5xi32>, tensor<2xindex>) -> tensor<?x?xi32>
    %collapsed = tensor.collapse_shape %reshape [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
    %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [1, %c5] : tensor<?xi32> into tensor<1x?xi32>
    %expanded_0 = tensor.expand_shape %expanded [[0, 1], [2]] output_shape [1, 1, %c5] : tensor<1x?xi32> into tensor<1x1x?xi32>
    %collapsed_1 = tensor.collapse_shape %expanded_0 [[0], [1, 2]] : tensor<1x1x?xi32> into tensor<1x?xi32>
    %extracted = tensor.extract %collapsed_1[%c0, %c0] : tensor<1x?xi32>
    vector.print %extracted : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(canonicalize)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
