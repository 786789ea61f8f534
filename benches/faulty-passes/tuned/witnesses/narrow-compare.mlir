func.func @main() {
  %a = arith.constant 200 : i8
  %b = arith.constant 3 : i8
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %less = arith.cmpi slt, %x, %y : i32
  vector.print %less : i1
  return
}
