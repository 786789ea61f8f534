// check: --route=tensor
// The deallocations retain a poison buffer, but have nothing to compare it with.
module {
  func.func @main() {
    %false = arith.constant false
    %0 = scf.if %false -> (memref<1x1xi32>) {
      %1 = ub.poison : memref<1x1xi32>
      scf.yield %1 : memref<1x1xi32>
    } else {
      %1 = ub.poison : memref<1x1xi32>
      scf.yield %1 : memref<1x1xi32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(ownership-based-buffer-deallocation)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
