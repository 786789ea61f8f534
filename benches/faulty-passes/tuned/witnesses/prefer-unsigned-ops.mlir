func.func @main() {
  %i2 = arith.constant 2 : i32
  %i5 = arith.constant 5 : i32
  %n = arith.constant -8 : i32
  %rest = arith.remsi %n, %i5 : i32
  %x = arith.divsi %rest, %i2 : i32
  vector.print %x : i32
  return
}
