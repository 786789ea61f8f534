// check: --route=cpu
// area: sequential
// cause: A buffer that is freed through an alias is moved to the stack and still freed, because only a direct `memref.dealloc` is looked for. `flatten-memref` and `ownership-based-buffer-deallocation` make such aliases.
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<1x1xi32>
    memref.dealloc %alloc : memref<1x1xi32>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(flatten-memref,func.func(promote-buffers-to-stack),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
