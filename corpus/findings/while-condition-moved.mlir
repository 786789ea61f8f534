// check: --route=gpu-unlowered
// area: sequential
// cause: An `scf.if` before a loop's condition is moved into the body. If it yields an argument of the first region, the body uses that argument out of scope.
module {
  memref.global @sink : memref<i32>
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0 = scf.while (%arg0 = %c0) : (index) -> index {
      %1 = arith.cmpi slt, %arg0, %c0 : index
      %2 = scf.if %1 -> (index) {
        scf.yield %arg0 : index
      } else {
        scf.yield %c0 : index
      }
      scf.condition(%1) %2 : index
    } do {
    ^bb0(%arg0: index):
      %1 = arith.index_castui %arg0 : index to i32
      %2 = memref.get_global @sink : memref<i32>
      %3 = memref.atomic_rmw addi %1, %2[] : (i32, memref<i32>) -> i32
      scf.yield %c1 : index
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(canonicalize)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
