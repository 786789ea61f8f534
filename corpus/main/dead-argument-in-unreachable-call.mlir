// check: --route=async
// area: sequential
// cause: The uses of a dead function argument are dropped instead of replaced by poison, so a call that cannot be reached keeps a null operand.
// reported: https://github.com/llvm/llvm-project/pull/208881
module {
  func.func @main() {
    return
  }
  func.func private @parallel_compute_fn(memref<?xi32>)
  func.func private @async_dispatch_fn(%arg0: memref<?xi32>) {
    call @parallel_compute_fn(%arg0) : (memref<?xi32>) -> ()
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
