// check: --route=tensor-transform
// area: sequential
// cause: Casts are folded into a `memref.copy` in a branch that never runs, though the static shapes then differ, which does not verify.
#map = affine_map<() -> (2)>
module {
  func.func @main() {
    %0 = memref.get_global @opaque10 : memref<i32>
    %1 = memref.load %0[] : memref<i32>
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc(%c1, %c1) : memref<?x1x?x1xi32>
    %2 = arith.trunci %1 : i32 to i1
    scf.if %2 {
      %3 = affine.apply #map()
      %alloc_0 = memref.alloc(%3, %c1) : memref<?x1x?x1xi32>
      memref.copy %alloc, %alloc_0 : memref<?x1x?x1xi32> to memref<?x1x?x1xi32>
    }
    return
  }
  memref.global @opaque10 : memref<i32> = dense<0>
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
