func.func @main() {
  %c2 = arith.constant 2 : index
  %five = arith.constant 5 : i32
  %nine = arith.constant 9 : i32
  %row = arith.constant dense<[1, 2]> : tensor<2xi32>
  %once = tensor.pad %row low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %five : i32
  } : tensor<2xi32> to tensor<3xi32>
  %twice = tensor.pad %once low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<3xi32> to tensor<4xi32>
  %x = tensor.extract %twice[%c2] : tensor<4xi32>
  vector.print %x : i32
  return
}
