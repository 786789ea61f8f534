func.func @main() {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %r:3 = scf.while (%n = %i0, %a = %i1, %b = %i2) : (i32, i32, i32) -> (i32, i32, i32) {
    vector.print %a : i32
    %again = arith.cmpi slt, %n, %i1 : i32
    scf.condition(%again) %n, %a, %b : i32, i32, i32
  } do {
  ^body(%m: i32, %p: i32, %q: i32):
    %next = arith.addi %m, %i1 : i32
    scf.yield %next, %q, %p : i32, i32, i32
  }
  return
}
