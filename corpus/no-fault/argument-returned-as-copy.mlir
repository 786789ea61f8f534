// check: --route=tensor
// Deallocation's rules for functions make the result a copy, which misses the second store.
func.func private @same(%m: memref<i32>) -> memref<i32> {
  return %m : memref<i32>
}
func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = memref.alloc() : memref<i32>
  memref.store %one, %m[] : memref<i32>
  %r = func.call @same(%m) : (memref<i32>) -> memref<i32>
  memref.store %two, %m[] : memref<i32>
  %x = memref.load %r[] : memref<i32>
  vector.print %x : i32
  return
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
