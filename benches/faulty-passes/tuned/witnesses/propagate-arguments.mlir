func.func private @double(%again: i1, %x: i32) {
  vector.print %x : i32
  scf.if %again {
    %false = arith.constant false
    %twice = arith.addi %x, %x : i32
    func.call @double(%false, %twice) : (i1, i32) -> ()
  }
  return
}

func.func @main() {
  %three = arith.constant 3 : i32
  %again = arith.cmpi eq, %three, %three : i32
  call @double(%again, %three) : (i1, i32) -> ()
  return
}
