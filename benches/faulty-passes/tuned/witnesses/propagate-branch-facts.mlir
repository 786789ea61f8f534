func.func @main() {
  %x = arith.constant 7 : i32
  %zero = arith.constant 0 : i32
  %is_zero = arith.cmpi eq, %x, %zero : i32
  cf.cond_br %is_zero, ^join, ^other
^other:
  vector.print %is_zero : i1
  cf.br ^join
^join:
  vector.print %x : i32
  return
}
