func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %i1, %cell[] : memref<i32>
  %first = async.execute {
    memref.store %i2, %cell[] : memref<i32>
    async.yield
  }
  %second, %seen = async.execute [%first] -> !async.value<i32> {
    %read = memref.load %cell[] : memref<i32>
    async.yield %read : i32
  }
  %third, %value = async.execute [%second] -> !async.value<i32> {
    %read = memref.load %cell[] : memref<i32>
    async.yield %read : i32
  }
  %x = async.await %value : !async.value<i32>
  vector.print %x : i32
  return
}
