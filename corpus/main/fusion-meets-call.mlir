// check: --route=tensor --device=sim
// area: sequential
// cause: An op with effects that the analysis does not expect, such as a print in a loop, reaches `llvm_unreachable` in the graph of dependences.
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %alloc = memref.alloc() : memref<1x1xi32>
    affine.for %arg0 = 0 to 0 {
      affine.store %c0_i32, %alloc[0, 0] : memref<1x1xi32>
    }
    affine.for %arg0 = 0 to 0 {
      vector.print %c0_i32 : i32
      %0 = affine.load %alloc[0, 0] : memref<1x1xi32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(affine-loop-fusion)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
