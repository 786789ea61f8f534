func.func @main() {
  %nan = arith.constant 0x7FC00000 : f32
  %limit = arith.constant 2.0 : f32
  %below = arith.cmpf ult, %nan, %limit : f32
  %x = arith.select %below, %nan, %limit : f32
  vector.print %x : f32
  return
}
