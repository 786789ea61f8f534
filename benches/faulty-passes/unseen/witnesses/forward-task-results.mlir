func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  %done, %status = async.execute -> !async.value<i32> {
    memref.store %two, %cell[] : memref<i32>
    async.yield %one : i32
  }
  %code = async.await %status : !async.value<i32>
  %x = memref.load %cell[] : memref<i32>
  %sum = arith.addi %x, %code : i32
  vector.print %sum : i32
  async.await %done : !async.token
  return
}
