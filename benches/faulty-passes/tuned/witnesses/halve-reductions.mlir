func.func @main() {
  %lanes = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi32>
  %sum = vector.reduction <add>, %lanes : vector<6xi32> into i32
  vector.print %sum : i32
  return
}
