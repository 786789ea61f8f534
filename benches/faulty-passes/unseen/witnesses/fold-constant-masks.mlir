func.func @main() {
  %bound = arith.constant -1 : index
  %mask = vector.create_mask %bound : vector<4xi1>
  %x = vector.extract %mask[0] : i1 from vector<4xi1>
  vector.print %x : i1
  return
}
