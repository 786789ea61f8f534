#same = affine_map<(i) -> (i)>

func.func @main() {
  %c0 = arith.constant 0 : index
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<[10, 20]> : tensor<2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %gaps = linalg.generic {indexing_maps = [#same, #same, #same], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<2xi32>, tensor<2xi32>) outs(%empty : tensor<2xi32>) {
  ^bb0(%x: i32, %y: i32, %out: i32):
    %gap = arith.subi %y, %x : i32
    linalg.yield %gap : i32
  } -> tensor<2xi32>
  %first = tensor.extract %gaps[%c0] : tensor<2xi32>
  vector.print %first : i32
  return
}
