func.func @main() {
  %x = arith.constant 16777217 : i32
  %real = arith.sitofp %x : i32 to f32
  %back = arith.fptosi %real : f32 to i32
  vector.print %back : i32
  return
}
