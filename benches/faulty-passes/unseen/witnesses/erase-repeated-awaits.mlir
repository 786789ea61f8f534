func.func @main() {
  %early = arith.constant false
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  %written = async.execute {
    memref.store %two, %cell[] : memref<i32>
    async.yield
  }
  scf.if %early {
    async.await %written : !async.token
  }
  async.await %written : !async.token
  %x = memref.load %cell[] : memref<i32>
  vector.print %x : i32
  return
}
