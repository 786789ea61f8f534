// check: --route=affine
// area: sequential
// cause: The lower bound is subtracted from the upper one without a check, so a loop without iterations whose end is the least index gets a huge trip count.
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c-9223372036854775808 = arith.constant -9223372036854775808 : index
    %0 = affine.for %arg0 = 1 to %c-9223372036854775808 iter_args(%arg1 = %c0_i32) -> (i32) {
      %c1_i32 = arith.constant 1 : i32
      %1 = arith.addi %c1_i32, %arg1 : i32
      affine.yield %1 : i32
    }
    vector.print %0 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-normalize),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
