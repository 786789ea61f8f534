// check: --route=shapes
// area: sequential
// cause: `(x - c0) - c1` becomes `x - (c0 + c1)` and keeps `nsw`, though the constants may wrap.
// reported: https://github.com/llvm/llvm-project/pull/189164
module {
  memref.global @input3 : memref<i8> = dense<127>
  func.func @main() {
    %0 = memref.get_global @input3 : memref<i8>
    %1 = memref.load %0[] : memref<i8>
    %c127_i8 = arith.constant 127 : i8
    %2 = arith.subi %1, %c127_i8 overflow<nsw> : i8
    %3 = arith.subi %2, %c127_i8 overflow<nsw> : i8
    vector.print %3 : i8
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
