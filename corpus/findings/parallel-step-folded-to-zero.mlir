// check: --route=cpu
// area: sequential
// cause: The verifier of `scf.parallel` refuses a constant step that is not positive, so folding the step of a loop that is never reached makes invalid IR.
#map = affine_map<() -> (0)>
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = affine.min #map()
    %c1 = arith.constant 1 : index
    %alloca = memref.alloca() : memref<1x1xi32>
    scf.for %arg0 = %0 to %0 step %c1 {
      scf.parallel (%arg1) = (%0) to (%c0) step (%0) {
        memref.store %c0_i32, %alloca[%arg1, %c0] : memref<1x1xi32>
        scf.reduce 
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(math-sincos-fusion)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
