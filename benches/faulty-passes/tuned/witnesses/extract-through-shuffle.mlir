func.func @main() {
  %a = arith.constant dense<[1, 2]> : vector<2xi32>
  %b = arith.constant dense<[3, 4, 5]> : vector<3xi32>
  %mixed = vector.shuffle %a, %b [0, 2] : vector<2xi32>, vector<3xi32>
  %x = vector.extract %mixed[1] : i32 from vector<2xi32>
  vector.print %x : i32
  return
}
