func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %fibonacci:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%a = %c1, %b = %c0) -> (index, index) {
    %sum = arith.addi %a, %b : index
    scf.yield %sum, %a : index, index
  }
  vector.print %fibonacci#0 : index
  return
}
