func.func @main() {
  %c1 = arith.constant 1 : index
  %padding = arith.constant 9 : i32
  %zeros = arith.constant dense<0> : tensor<3xi32>
  %lanes = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %written = vector.transfer_write %lanes, %zeros[%c1] : vector<4xi32>, tensor<3xi32>
  %read = vector.transfer_read %written[%c1], %padding : tensor<3xi32>, vector<4xi32>
  vector.print %read : vector<4xi32>
  return
}
