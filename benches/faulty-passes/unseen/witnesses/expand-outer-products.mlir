func.func @main() {
  %a = arith.constant dense<[2, 3]> : vector<2xi32>
  %b = arith.constant dense<[4, 5]> : vector<2xi32>
  %floor = arith.constant dense<9> : vector<2x2xi32>
  %table = vector.outerproduct %a, %b, %floor {kind = #vector.kind<maxsi>} : vector<2xi32>, vector<2xi32>
  %x = vector.extract %table[0, 0] : i32 from vector<2x2xi32>
  vector.print %x : i32
  return
}
