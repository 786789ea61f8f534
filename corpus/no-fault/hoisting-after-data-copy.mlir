// check: --route=cpu
// The first pass frees its fast buffer, and hoisting is for allocations that are not yet freed.
memref.global @table : memref<6x6xi32> = dense<3>
func.func @main() {
  %zero = arith.constant 0 : index
  %table = memref.get_global @table : memref<6x6xi32>
  affine.for %row = 0 to 6 step 2 {
    affine.for %column = 0 to 6 {
      %x = affine.load %table[%row, %column] : memref<6x6xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %table[%row, %column] : memref<6x6xi32>
    }
  }
  %first = memref.load %table[%zero, %zero] : memref<6x6xi32>
  vector.print %first : i32
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0 skip-non-unit-stride-loops=true}),func.func(buffer-loop-hoisting))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
