func.func @main() {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %a = gpu.alloc host_shared () : memref<2xi32>
  %b = gpu.alloc host_shared () : memref<2xi32>
  %start = gpu.wait async
  %left = gpu.memset async [%start] %a, %five : memref<2xi32>, i32
  %right = gpu.memset async [%start] %b, %five : memref<2xi32>, i32
  gpu.wait [%left, %right]
  %x = memref.load %a[%c0] : memref<2xi32>
  vector.print %x : i32
  return
}
