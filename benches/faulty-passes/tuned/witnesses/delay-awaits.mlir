func.func @main() {
  %five = arith.constant 5 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %five, %cell[] : memref<i32>
  %printed = async.execute {
    %x = memref.load %cell[] : memref<i32>
    vector.print %x : i32
    async.yield
  }
  async.await %printed : !async.token
  memref.dealloc %cell : memref<i32>
  return
}
