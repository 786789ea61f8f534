func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %three = arith.constant 3 : i32
  %total = scf.for %i = %c0 to %c5 step %c2 iter_args(%sum = %three) -> i32 {
    %next = arith.addi %sum, %three : i32
    scf.yield %next : i32
  }
  vector.print %total : i32
  return
}
