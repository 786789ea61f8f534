func.func @main() {
  %c0 = arith.constant 0 : index
  %matrix = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %zeros = arith.constant dense<0> : tensor<2x2xi32>
  %product = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>]
      ins(%matrix, %matrix : tensor<2x2xi32>, tensor<2x2xi32>) outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %x = tensor.extract %product[%c0, %c0] : tensor<2x2xi32>
  vector.print %x : i32
  return
}
