// check: --route=cpu
// area: sequential
// cause: Narrowing a loop changes the type of its counter but not the width of its stored range, so trying to narrow it again adds integers of two widths.
module {
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f32
    %c0_i8 = arith.constant 0 : i8
    %c1_i8 = arith.constant 1 : i8
    scf.for %arg0 = %c0_i8 to %c1_i8 step %c1_i8  : i8 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.for %arg1 = %c0 to %c1 step %c1 {
        vector.print %cst : f32
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(arith-int-range-narrowing{int-bitwidths-supported=1,8,16,24,32})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
