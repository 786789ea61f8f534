func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %i1, %cell[] : memref<i32>
  %first, %given = async.execute -> !async.value<i32> {
    memref.store %i2, %cell[] : memref<i32>
    async.yield %i1 : i32
  }
  %second, %value = async.execute (%given as %term: !async.value<i32>) -> !async.value<i32> {
    %read = memref.load %cell[] : memref<i32>
    %sum = arith.addi %read, %term : i32
    async.yield %sum : i32
  }
  %x = async.await %value : !async.value<i32>
  vector.print %x : i32
  return
}
