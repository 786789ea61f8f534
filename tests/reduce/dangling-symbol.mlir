// keep: @gone
// ops: 1
acc.routine @stale func(@gone) seq
func.func @one(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func @two(%x: i32) -> i32 {
  %y = func.call @one(%x) : (i32) -> i32
  return %y : i32
}
