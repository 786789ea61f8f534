// check: --route=tensor
// area: sequential
// cause: A load is hoisted out of a loop that passes its buffer to a call, because an op with unknown effects does not count as a write.
module {
  func.func @main() {
    %cst = arith.constant -1.000000e+00 : f32
    %alloc = memref.alloc() : memref<1xf32>
    affine.store %cst, %alloc[0] : memref<1xf32>
    affine.for %arg0 = 0 to 2 {
      %0 = affine.load %alloc[0] : memref<1xf32>
      vector.print %0 : f32
      func.call @outlined248(%alloc) : (memref<1xf32>) -> ()
    }
    return
  }
  func.func @outlined248(%arg0: memref<1xf32>) {
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    memref.store %cst, %arg0[%c0] : memref<1xf32>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-invariant-code-motion))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
