func.func @main() {
  %true = arith.constant true
  %c2 = arith.constant 2 : index
  %five = arith.constant 5 : i32
  %cell = memref.alloc() : memref<i32>
  %group = async.create_group %c2 : !async.group
  %idle = async.execute {
    async.yield
  }
  %first = async.add_to_group %idle, %group : !async.token
  scf.if %true {
    %written = async.execute {
      memref.store %five, %cell[] : memref<i32>
      async.yield
    }
    %second = async.add_to_group %written, %group : !async.token
  }
  async.await_all %group
  %x = memref.load %cell[] : memref<i32>
  vector.print %x : i32
  return
}
