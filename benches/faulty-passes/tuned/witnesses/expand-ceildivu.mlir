func.func @main() {
  %a = arith.constant -2 : index
  %b = arith.constant 16 : index
  %quotient = index.ceildivu %a, %b
  vector.print %quotient : index
  return
}
