// check: --route=tensor-transform
// area: sequential
// cause: The folder of `memref.extract_strided_metadata` makes constants and rewires their users while the analysis only tries it, so they have no liveness and a user with effects is erased.
module {
  memref.global @__constant_4x3xi32 : memref<1x1xi32> = dense<-2>
  func.func @main() {
    %false = arith.constant false
    %0 = memref.get_global @__constant_4x3xi32 : memref<1x1xi32>
    %1 = scf.if %false -> (memref<1x1xi32>) {
      scf.yield %0 : memref<1x1xi32>
    } else {
      scf.yield %0 : memref<1x1xi32>
    }
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %1 : memref<1x1xi32> -> memref<i32>, index, index, index, index, index
    vector.print %strides#1 : index
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(remove-dead-values)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
