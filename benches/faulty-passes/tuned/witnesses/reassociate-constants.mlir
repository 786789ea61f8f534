func.func @main() {
  %x = arith.constant 120 : i8
  %c = arith.constant 10 : i8
  %d = arith.constant 5 : i8
  %wrapped = arith.addi %x, %c : i8
  %sum = arith.addi %wrapped, %d overflow<nsw> : i8
  vector.print %sum : i8
  return
}
