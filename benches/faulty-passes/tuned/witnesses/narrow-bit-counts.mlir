func.func @main() {
  %x = arith.constant 0 : i8
  %wide = arith.extui %x : i8 to i32
  %zeros = math.cttz %wide : i32
  vector.print %zeros : i32
  return
}
