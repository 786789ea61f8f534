// check: --route=tensor
// area: tensor
// cause: The folder gives a transfer of one element the minor identity map though it is not in bounds, so the dimension that was checked no longer is.
#map = affine_map<(d0, d1, d2, d3) -> (d0)>
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc(%c1, %c1) : memref<1x?x1x?xi32>
    %c0_i32 = arith.constant 0 : i32
    %0 = vector.transfer_read %alloc[%c1, %c0, %c0, %c0], %c0_i32 {permutation_map = #map} : memref<1x?x1x?xi32>, vector<1xi32>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(bufferization-lower-deallocations)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
