func.func @main() {
  %i5 = arith.constant 5 : i32
  %lanes = vector.broadcast %i5 : i32 to vector<4xi32>
  %x = vector.reduction <xor>, %lanes : vector<4xi32> into i32
  vector.print %x : i32
  return
}
