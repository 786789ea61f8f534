// `check` must give each part no judgement. `// !` gives the verdict and part of the message, on the line that is
// reported. `// ^` marks the other line of a race.

func.func @main() {
  %max = arith.constant 127 : i8
  %0 = arith.addi %max, %max overflow<nsw> : i8
  vector.print %0 : i8 // ! undefined: poison
  return
}

// -----

func.func @main() {
  %zero = arith.constant 0 : i32
  %0 = arith.remui %zero, %zero : i32 // ! undefined: division by zero
  return
}

// -----

func.func @main() {
  %min = arith.constant -128 : i8
  %minus_one = arith.constant -1 : i8
  %0 = arith.divsi %min, %minus_one : i8 // ! undefined: divided by -1
  return
}

// -----

func.func @main() {
  %big = arith.constant 300.0 : f32
  %0 = arith.fptosi %big : f32 to i8
  vector.print %0 : i8 // ! undefined: leaves open
  return
}

// -----

func.func @main() {
  %cell = memref.alloca() : memref<i1>
  %flag = memref.load %cell[] : memref<i1>
  scf.if %flag {} // ! undefined: uninitialised
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %row = memref.alloc() : memref<2xindex>
  memref.store %c2, %row[%c2] : memref<2xindex> // ! undefined: out of bounds
  return
}

// -----

func.func @main() {
  %cell = memref.alloc() : memref<i1>
  memref.dealloc %cell : memref<i1> // ^
  %0 = memref.load %cell[] : memref<i1> // ! undefined: used after it is freed
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  scf.for %i = %c0 to %c0 step %c0 {} // ! undefined: step is not positive
  return
}

// -----

func.func @main() {
  %cell = memref.alloc() : memref<index>
  scf.forall (%i) in (2) {
    memref.store %i, %cell[] : memref<index> // ! undefined: race on memory
  }
  return
}

// -----

// The task happens to run first here, but nothing says that it must.
func.func @main() {
  %c1 = arith.constant 1 : index
  %cell = memref.alloc() : memref<index>
  memref.store %c1, %cell[] : memref<index>
  %token = async.execute {
    memref.store %c1, %cell[] : memref<index> // ^
    async.yield
  }
  %0 = memref.load %cell[] : memref<index> // ! undefined: race on memory
  async.await %token : !async.token
  return
}

// -----

// Awaiting a task does not await the tasks that it started.
func.func @main() {
  %c1 = arith.constant 1 : index
  %outer = async.execute {
    %inner = async.execute {
      vector.print %c1 : index // ^
      async.yield
    }
    async.yield
  }
  async.await %outer : !async.token
  vector.print %c1 : index // ! undefined: race on the output
  return
}

// -----

func.func @main() {
  %one = arith.constant 1 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  scf.forall (%i) in (2) {
    %ticket = memref.atomic_rmw addi %one, %cell[] : (i32, memref<i32>) -> i32 // ! undefined: depends on the schedule
    %next = arith.addi %ticket, %one : i32
  }
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%c3) -> index { // ! undefined: order of a reduction
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %difference = arith.subi %a, %b : index
      scf.reduce.return %difference : index
    }
  }
  return
}

// -----

func.func @main() {
  %token = async.execute { async.yield }
  %0 = async.runtime.is_error %token : !async.token // ! undefined: read before an await
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %group = async.create_group %c1 : !async.group // ^
  async.await_all %group // ! undefined: deadlock
  return
}

// -----

// The drop comes last here, but could come first.
func.func @main() {
  %token = async.runtime.create : !async.token
  async.runtime.set_available %token : !async.token
  %user = async.execute {
    async.runtime.await %token : !async.token // ^
    async.yield
  }
  async.runtime.drop_ref %token {count = 1 : i64} : !async.token // ! undefined: after its last reference
  return
}

// -----

func.func @main() {
  %x = arith.constant 1.0 : f32
  %0 = llvm.fneg %x : f32 // ! unsupported: `llvm.fneg`
  return
}

// -----

func.func @main() {
  func.call @main() : () -> () // ! limit: nest more than
  return
}

// -----

// Run in sequence, which is legal, the task would wait forever.
func.func @main() {
  %later = async.runtime.create : !async.token
  %task = async.execute {
    async.await %later : !async.token // ! undefined: some legal order
    async.yield
  }
  async.runtime.set_available %later : !async.token
  async.await %task : !async.token
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %flag = async.runtime.create : !async.token
  scf.forall (%i) in (2) {
    %is_first = arith.cmpi eq, %i, %c0 : index
    scf.if %is_first {
      async.runtime.set_available %flag : !async.token
    } else {
      async.await %flag : !async.token // ! undefined: some legal order
    }
  }
  return
}

// -----

// Either of the two unit dimensions may be the one that is dropped.
func.func @main() {
  %grid = memref.alloc() : memref<4x8xi32>
  %one = memref.subview %grid[0, 0] [1, 1] [1, 1] : memref<4x8xi32> to memref<1xi32, strided<[8]>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %one : memref<1xi32, strided<[8]>> -> memref<i32>, index, index, index
  vector.print %stride : index // ! undefined: leaves open
  return
}

// -----

// Compiled code keeps each iteration's allocation until the function returns.
func.func @main() {
  scf.forall (%i) in (1000) {
    %row = memref.alloca() : memref<2000xf64> // ! limit: bytes of stack
  }
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%c0) -> index { // ! unsupported: does more than compute
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      vector.print %a : index
      scf.reduce.return %a : index
    }
  }
  return
}

// -----

func.func @main() {
  scf.forall (%i, %j) in (4000000000000, 0) { // ! limit: out of fuel
  }
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<4xi32>
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [2, 2], strides: [1, 1] : memref<4xi32> to memref<2x2xi32, strided<[1, 1]>> // ! undefined: may overlap
  return
}

// -----

func.func @main() {
  %before = arith.constant -1 : index
  %m = memref.alloca() : memref<4xi32>
  %v = memref.reinterpret_cast %m to offset: [%before], sizes: [4], strides: [1] : memref<4xi32> to memref<4xi32, strided<[1], offset: ?>> // ! undefined: negative offset
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca() : memref<4xi32>
  %empty = memref.subview %m[%c3][%c0][1] : memref<4xi32> to memref<?xi32, strided<[1], offset: ?>>
  %plain = memref.cast %empty : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %plain : memref<?xi32> -> memref<i32>, index, index, index
  vector.print %offset : index // ! undefined: leaves open
  return
}
