// check: --route=affine
// area: sequential
// debatable: Unroll-and-jam checks no dependences, so it reorders the effects of an inner loop. That check may be left to its caller.
// reported: https://github.com/llvm/llvm-project/pull/196554
module {
  func.func @main() {
    affine.for %arg0 = 0 to 2 {
      affine.for %arg1 = 0 to 2 {
        vector.print %arg1 : index
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
