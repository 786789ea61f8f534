func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  cf.switch %one : i32, [default: ^join(%one : i32), 1: ^join(%two : i32), 2: ^join(%one : i32)]
^join(%x: i32):
  vector.print %x : i32
  return
}
