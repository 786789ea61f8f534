func.func @main() {
  %x = arith.constant 3 : i8
  %five = arith.constant 5 : i8
  %once = arith.shli %x, %five : i8
  %twice = arith.shli %once, %five : i8
  vector.print %twice : i8
  return
}
