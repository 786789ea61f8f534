// check: --route=async
// area: sequential
// cause: The expansion of `math.ctlz` halves the width and rounds down, so it counts too few zeros if the width is no power of two.
module {
  func.func @main() {
    %c1_i32 = arith.constant 1 : i32
    %0 = arith.extsi %c1_i32 : i32 to i58
    %1 = math.ctlz %0 : i58
    vector.print %1 : i58
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(math-expand-ops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
