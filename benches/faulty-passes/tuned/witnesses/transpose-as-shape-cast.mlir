func.func @main() {
  %square = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %turned = vector.transpose %square, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  %x = vector.extract %turned[0, 1] : i32 from vector<2x2xi32>
  vector.print %x : i32
  return
}
