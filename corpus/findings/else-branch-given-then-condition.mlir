// check: --route=affine
// area: sequential
// cause: The dependence analysis gives an access in the `else` branch of an `affine.if` the condition of the `then` branch, and so misses its dependences.
#set = affine_set<() : (-1 >= 0)>
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %alloc = memref.alloc() : memref<1x1xi32>
    affine.for %arg0 = 0 to 3 step 2 {
      affine.if #set() {
      } else {
        affine.store %c0_i32, %alloc[0, 0] : memref<1x1xi32>
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-parallelize))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
