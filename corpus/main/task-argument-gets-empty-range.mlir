// check: --route=async
// area: async
// cause: The range of an `!async.value`, which has no bits, is passed on to the integer that a task unwraps from it, and arithmetic on that range fails an assertion.
module {
  func.func @main() {
    %cst = arith.constant dense<0> : vector<1xindex>
    %0 = async.runtime.create : !async.value<vector<1xindex>>
    async.runtime.store %cst, %0 : <vector<1xindex>>
    async.runtime.set_available %0 : !async.value<vector<1xindex>>
    %token = async.execute (%0 as %arg0: !async.value<vector<1xindex>>) {
      %cst_0 = arith.constant dense<0> : vector<1xi64>
      %1 = arith.index_castui %arg0 : vector<1xindex> to vector<1xi64>
      %2 = arith.muli %1, %cst_0 : vector<1xi64>
      async.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(int-range-optimizations)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
