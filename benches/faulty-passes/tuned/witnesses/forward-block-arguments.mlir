func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %no = arith.constant false
  cf.cond_br %no, ^join(%i1 : i32), ^join(%i2 : i32)
^join(%x: i32):
  vector.print %x : i32
  return
}
