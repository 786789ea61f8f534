// check: --route=async
// A global with internal linkage can have no visibility, so our step takes that away.
module {
  memref.global @input1 : memref<i1> = dense<false>
  func.func @main() {
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts,llvm-use-default-visibility{visibility=protected},mlir-hunt-decorate{linkage=internal})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
