// check: --route=tensor
// area: tensor
// cause: With `hoist-static-allocs`, an allocation that is returned twice is erased for the first result, and then read for the second.
module {
  func.func private @function2() -> (memref<1x1x1xi32>, memref<1x1x1xi32>) {
    %alloc = memref.alloc() : memref<1x1x1xi32>
    return %alloc, %alloc : memref<1x1x1xi32>, memref<1x1x1xi32>
  }
  func.func @main() {
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(buffer-results-to-out-params{hoist-static-allocs=true})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
