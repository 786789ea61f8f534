func.func @main() {
  %column = arith.constant dense<[[1], [2]]> : vector<2x1xi32>
  %spread = vector.broadcast %column : vector<2x1xi32> to vector<2x2x3xi32>
  %cast = vector.shape_cast %spread : vector<2x2x3xi32> to vector<3x2x2xi32>
  %x = vector.extract %cast[0, 1, 0] : i32 from vector<3x2x2xi32>
  vector.print %x : i32
  return
}
