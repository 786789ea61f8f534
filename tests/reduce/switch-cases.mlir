// keep: 77: ^bb
// ops: 4
// gone: 11:
// gone: 99:
// gone: ^bb2
func.func @f(%flag: i32, %a: i64, %b: i64) -> i64 {
  cf.switch %flag : i32, [default: ^end(%a : i64), 11: ^twice(%b : i64), 77: ^end(%b : i64), 99: ^twice(%a : i64)]
^twice(%x: i64):
  %y = arith.addi %x, %x : i64
  cf.br ^end(%y : i64)
^end(%result: i64):
  return %result : i64
}
