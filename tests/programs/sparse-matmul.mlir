#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @main() {
  %d = arith.constant dense<[[1.0,0.0],[0.0,3.0]]> : tensor<2x2xf32>
  %s = sparse_tensor.convert %d : tensor<2x2xf32> to tensor<2x2xf32,#CSR>
  %z = arith.constant dense<0.0> : tensor<2x2xf32>
  %r = linalg.matmul ins(%s,%d : tensor<2x2xf32,#CSR>, tensor<2x2xf32>) outs(%z: tensor<2x2xf32>) -> tensor<2x2xf32>
  %c1 = arith.constant 1 : index
  %e = tensor.extract %r[%c1,%c1] : tensor<2x2xf32>
  vector.print %e : f32
  return
}
