func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %kept = arith.constant 72 : i32
  %old = tensor.from_elements %kept, %kept : tensor<2xi32>
  %lanes = arith.constant dense<[1, 2]> : vector<2xi32>
  %mask = vector.create_mask %c1 : vector<2xi1>
  %new = vector.transfer_write %lanes, %old[%c0], %mask : vector<2xi32>, tensor<2xi32>
  %x = tensor.extract %new[%c1] : tensor<2xi32>
  vector.print %x : i32
  return
}
