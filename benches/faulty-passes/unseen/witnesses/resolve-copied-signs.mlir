func.func @main() {
  %x = arith.constant 2.0 : f32
  %sign = arith.constant -0.0 : f32
  %signed = math.copysign %x, %sign : f32
  vector.print %signed : f32
  return
}
