// check: --route=cpu
// area: sequential
// debatable: With `canonicalize=false`, a loop without effects is left with poison for its bounds.
module {
  memref.global @input4 : memref<i32> = dense<2>
  func.func @main() {
    %0 = memref.get_global @input4 : memref<i32>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %arg0 = %c0 to %c1 step %c1 {
      %1 = memref.load %0[] : memref<i32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(remove-dead-values{canonicalize=false})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
