// keep: no predecessors
// ops: 3
// gone: arith.muli
// gone: cf.cond_br
func.func @f(%a: i32, %again: i1) -> i32 {
  %square = arith.muli %a, %a : i32
  cf.cond_br %again, ^exit(%square : i32), ^exit(%a : i32)
^first:
  cf.br ^exit(%a : i32)
^second:
  %cube = arith.muli %square, %a : i32
  cf.br ^exit(%cube : i32)
^cycle:
  cf.br ^back
^back:
  cf.br ^cycle
^exit(%x: i32):
  return %x : i32
}
