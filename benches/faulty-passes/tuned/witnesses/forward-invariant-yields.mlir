func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant 0 : i32
  %yes = arith.constant 1 : i32
  %count = arith.subi %c1, %c1 : index
  %ran = scf.for %i = %c0 to %count step %c1 iter_args(%flag = %no) -> i32 {
    scf.yield %yes : i32
  }
  vector.print %ran : i32
  return
}
