// check: --route=cpu
// area: sequential
// cause: A `memref.reinterpret_cast` to offset 0 is folded to its source if their types are equal, though the source's offset is dynamic and not 0.
module {
  memref.global @table12 : memref<24xi32> = dense<[-2, -1949044877, 1708527449, 404001397, 4, -2, -22356127, 7, 0, 6, 8, -129, -2, -1, -2, 1, 5, 326567987, -3, -1, -910169848, 1, 1, -2147483647]>
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c24 = arith.constant 24 : index
    %alloca = memref.alloca(%c24) : memref<?xi32>
    %0 = memref.get_global @table12 : memref<24xi32>
    memref.copy %0, %alloca : memref<24xi32> to memref<?xi32>
    %subview = memref.subview %alloca[%c0] [19] [1] : memref<?xi32> to memref<19xi32, strided<[1], offset: ?>>
    %subview_0 = memref.subview %subview[11] [1] [1] : memref<19xi32, strided<[1], offset: ?>> to memref<1xi32, strided<[1], offset: ?>>
    %reinterpret_cast = memref.reinterpret_cast %subview_0 to offset: [0], sizes: [1], strides: [1] : memref<1xi32, strided<[1], offset: ?>> to memref<1xi32, strided<[1], offset: ?>>
    %1 = memref.load %reinterpret_cast[%c0] : memref<1xi32, strided<[1], offset: ?>>
    vector.print %1 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(math-sincos-fusion)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
