func.func @main() {
  %c2 = arith.constant 2 : index
  %zeros = arith.constant dense<0> : tensor<4xi32>
  %pair = arith.constant dense<[1, 2]> : tensor<2xi32>
  %spread = tensor.insert_slice %pair into %zeros[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
  %x = tensor.extract %spread[%c2] : tensor<4xi32>
  vector.print %x : i32
  return
}
