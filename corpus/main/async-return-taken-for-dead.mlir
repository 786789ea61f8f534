// check: --route=async
// area: async
// cause: The backward analysis pairs returned values with a call's results by position, which an async function's token shifts by one, so a value that is awaited is replaced by poison if the token is unused.
module {
  async.func private @coroutine7() -> (!async.token, !async.value<i32>) {
    %c0_i32 = arith.constant 0 : i32
    return %c0_i32 : i32
  }
  func.func @main() {
    %0:2 = async.call @coroutine7() : () -> (!async.token, !async.value<i32>)
    %1 = async.await %0#1 : !async.value<i32>
    vector.print %1 : i32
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
