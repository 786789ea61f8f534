func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %differ = arith.cmpi ne, %one, %two : i32
  cf.cond_br %differ, ^join(%one : i32), ^join(%two : i32)
^join(%x: i32):
  vector.print %x : i32
  return
}
