func.func @double(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  cf.br ^exit(%sum : i32)
^exit(%result: i32):
  return %result : i32
}

func.func @main() {
  %three = arith.constant 3 : i32
  %six = func.call @double(%three) : (i32) -> i32
  vector.print %six : i32
  return
}
