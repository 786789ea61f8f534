// check: --route=gpu-unlowered
// area: sequential
// cause: When an `scf.if` before a loop's condition is moved into the body, a result that the condition forwards twice gets the `else` value the second time.
// reported: https://github.com/llvm/llvm-project/issues/219456
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c1_i32 = arith.constant 1 : i32
    %c2 = arith.constant 2 : index
    %0:3 = scf.while (%arg0 = %c0, %arg1 = %c0) : (index, index) -> (index, i32, i32) {
      %1 = arith.cmpi slt, %arg0, %c2 : index
      %2 = scf.if %1 -> (i32) {
        vector.print %arg1 : index
        scf.yield %c1_i32 : i32
      } else {
        %c0_i32 = arith.constant 0 : i32
        scf.yield %c0_i32 : i32
      }
      scf.condition(%1) %arg0, %2, %2 : index, i32, i32
    } do {
    ^bb0(%arg0: index, %arg1: i32, %arg2: i32):
      %1 = arith.index_castui %arg2 : i32 to index
      %2 = arith.addi %arg0, %c1 : index
      scf.yield %2, %1 : index, index
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(canonicalize)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
