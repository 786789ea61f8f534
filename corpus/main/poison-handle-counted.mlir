// check: --route=async
// area: async
// cause: Reference counting takes a `ub.poison` of an async type, which `remove-dead-values` leaves for an unused handle, for a real handle, and drops a reference to it.
module {
  func.func @function2(%arg0: !async.group) {
    return
  }
  func.func @main() {
    %c0 = arith.constant 0 : index
    %0 = async.create_group %c0 : !async.group
    call @function2(%0) : (!async.group) -> ()
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(remove-dead-values,async-runtime-ref-counting)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
