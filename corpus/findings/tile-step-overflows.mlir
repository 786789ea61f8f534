// check: --route=openmp
// area: sequential
// cause: The step is multiplied by the tile size without a check, so a huge step wraps to a negative one.
module {
  func.func @main() {
    %c9223372036854775806 = arith.constant 9223372036854775806 : index
    %c0 = arith.constant 0 : index
    scf.parallel (%arg0) = (%c0) to (%c0) step (%c9223372036854775806) {
      scf.reduce 
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
