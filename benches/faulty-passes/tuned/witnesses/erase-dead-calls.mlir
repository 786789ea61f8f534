memref.global "private" @state : memref<i32> = dense<1>

func.func private @set(%x: i32) {
  %state = memref.get_global @state : memref<i32>
  memref.store %x, %state[] : memref<i32>
  return
}

func.func @main() {
  %five = arith.constant 5 : i32
  call @set(%five) : (i32) -> ()
  %state = memref.get_global @state : memref<i32>
  %x = memref.load %state[] : memref<i32>
  vector.print %x : i32
  return
}
