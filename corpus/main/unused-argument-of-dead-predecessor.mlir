// check: --route=acc-host
// area: sequential
// cause: `mem2reg` erases the operand for an unused block argument from every predecessor, though one that cannot be reached was never given it.
module {
  func.func @main() {
    %alloca = memref.alloca() : memref<i32>
    cf.br ^bb2
  ^bb1:  // no predecessors
    cf.br ^bb2
  ^bb2:  // 3 preds: ^bb0, ^bb1, ^bb2
    %c0_i32 = arith.constant 0 : i32
    memref.store %c0_i32, %alloca[] : memref<i32>
    %false = arith.constant false
    cf.cond_br %false, ^bb2, ^bb3
  ^bb3:  // pred: ^bb2
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(mem2reg)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
