func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %row = arith.constant dense<0> : tensor<2xi32>
  %first = tensor.insert %one into %row[%c0] : tensor<2xi32>
  %second = tensor.insert %two into %first[%c0] : tensor<2xi32>
  %x = tensor.extract %second[%c0] : tensor<2xi32>
  vector.print %x : i32
  return
}
