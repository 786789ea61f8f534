func.func @main() {
  %zero = arith.constant 0 : i32
  %row = arith.constant dense<[1, 2, 1]> : tensor<3xi32>
  %empty = tensor.empty() : tensor<i32>
  %init = linalg.fill ins(%zero : i32) outs(%empty : tensor<i32>) -> tensor<i32>
  %total = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
                           iterator_types = ["reduction"]}
      ins(%row : tensor<3xi32>) outs(%init : tensor<i32>) {
  ^bb0(%in: i32, %out: i32):
    %sum = arith.addi %in, %out : i32
    linalg.yield %sum : i32
  } -> tensor<i32>
  %x = tensor.extract %total[] : tensor<i32>
  vector.print %x : i32
  return
}
