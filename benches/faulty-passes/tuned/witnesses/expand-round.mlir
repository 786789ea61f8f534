func.func @main() {
  %x = arith.constant 0.49999997 : f32
  %rounded = math.round %x : f32
  vector.print %rounded : f32
  return
}
