// check: --route=async --device=sim
module {
  func.func @main() {
    %token = async.execute {
      async.yield
    }
    %c1 = arith.constant 1 : index
    %0 = async.create_group %c1 : !async.group
    %1 = async.add_to_group %token, %0 : !async.token
    %2 = async.create_group %c1 : !async.group
    %3 = async.add_to_group %token, %2 : !async.token
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(cse)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
