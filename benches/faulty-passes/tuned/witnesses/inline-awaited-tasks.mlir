func.func @main() {
  %five = arith.constant 5 : i32
  %cell = memref.alloc() : memref<i32>
  %written = async.execute {
    memref.store %five, %cell[] : memref<i32>
    async.yield
  }
  %printed = async.execute [%written] {
    %x = memref.load %cell[] : memref<i32>
    vector.print %x : i32
    async.yield
  }
  async.await %printed : !async.token
  return
}
