// check: --route=tensor --device=sim
// area: sequential
// cause: Vectorising in two dimensions maps two loops to one dimension of the vector.
// reported: https://github.com/llvm/llvm-project/pull/224850
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<1x1x1xf32>
    affine.for %arg0 = 0 to 0 {
      affine.for %arg1 = 0 to 0 {
        affine.for %arg2 = 0 to 0 {
          %0 = affine.load %alloc[%arg1, %arg2, 0] : memref<1x1x1xf32>
          %1 = arith.index_cast %arg2 : index to i32
        }
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-super-vectorize{virtual-vector-size=2,2}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
