func.func @main() {
  %c3 = arith.constant 3 : index
  %i9 = arith.constant 9 : i32
  %row = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %padded = tensor.pad %row low[1] high[1] {
  ^body(%i: index):
    tensor.yield %i9 : i32
  } : tensor<3xi32> to tensor<5xi32>
  %x = tensor.extract %padded[%c3] : tensor<5xi32>
  vector.print %x : i32
  return
}
