memref.global "private" @cell : memref<i32> = dense<0>

func.func @main() {
  %false = arith.constant false
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %cell = memref.get_global @cell : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  %x = scf.if %false -> i32 {
    scf.yield %two : i32
  } else {
    %loaded = memref.load %cell[] : memref<i32>
    scf.yield %loaded : i32
  }
  memref.store %two, %cell[] : memref<i32>
  vector.print %x : i32
  return
}
