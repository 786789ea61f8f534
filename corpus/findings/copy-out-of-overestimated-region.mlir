// check: --route=affine
// area: sequential
// cause: A store at a symbol `mod` 2 is taken to write both elements, so the whole fast buffer is copied back though it was never copied in.
module {
  memref.global @table2 : memref<2xi32> = dense<[861665822, 32478961]>
  func.func @main() {
    %0 = memref.get_global @opaque12 : memref<index>
    %1 = memref.load %0[] : memref<index>
    %c1 = arith.constant 1 : index
    %cst = arith.constant dense<0> : vector<2xi32>
    %2 = memref.get_global @table2 : memref<2xi32>
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %2[%1 mod 2] : memref<2xi32>
    %alloca = memref.alloca() : memref<2x2xi32>
    affine.for %arg0 = 0 to 2 {
      affine.vector_store %cst, %alloca[0, 0] : memref<2x2xi32>, vector<2xi32>
      %4 = affine.load %alloca[%arg0, 0] : memref<2x2xi32>
    }
    %3 = memref.load %2[%c1] : memref<2xi32>
    vector.print %3 : i32
    return
  }
  memref.global @opaque12 : memref<index> = dense<0>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-data-copy-generate{fast-mem-space=0}),convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
