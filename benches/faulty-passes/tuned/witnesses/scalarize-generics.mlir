func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %matrix = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %empty = tensor.empty() : tensor<2x2xi32>
  %turned = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>],
                            iterator_types = ["parallel", "parallel"]}
      ins(%matrix : tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) {
  ^body(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x2xi32>
  %x = tensor.extract %turned[%c0, %c1] : tensor<2x2xi32>
  vector.print %x : i32
  return
}
