func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %matrix = arith.constant dense<0> : tensor<2x4xi32>
  %row = tensor.extract_slice %matrix[1, 0] [1, %c3] [1, 1] : tensor<2x4xi32> to tensor<?xi32>
  %length = tensor.dim %row, %c0 : tensor<?xi32>
  vector.print %length : index
  return
}
