// Each part runs through `interpret`, and through `run` at two levels. `// >` lines give what it prints.

// Integers at their edges.
func.func @main() {
  %min = arith.constant -128 : i8
  %seven = arith.constant 7 : i8
  %minus_two = arith.constant -2 : i8
  %0 = arith.ceildivsi %seven, %minus_two : i8
  vector.print %0 : i8 // > -3
  %1 = arith.floordivsi %seven, %minus_two : i8
  vector.print %1 : i8 // > -4
  %2 = arith.remsi %min, %seven : i8
  vector.print %2 : i8 // > -2
  %3 = arith.ceildivui %min, %seven : i8
  vector.print %3 : i8 // > 19
  %low, %high = arith.mulsi_extended %min, %seven : i8
  vector.print %high : i8 // > -4
  %sum, %carry = arith.addui_extended %min, %minus_two : i8, i1
  vector.print %carry : i1 // > 1
  %4 = arith.shrsi %min, %seven : i8
  vector.print %4 : i8 // > -1
  %odd = arith.trunci %seven : i8 to i3
  vector.print %odd : i3 // > -1
  %5 = math.ctlz %seven : i8
  vector.print %5 : i8 // > 5
  %6 = arith.index_cast %minus_two : i8 to index
  vector.print %6 : index // > 18446744073709551614
  %two = index.constant 2
  %7 = index.floordivs %6, %two
  %8 = index.cmp slt(%7, %two)
  vector.print %8 : i1 // > 1
  return
}

// -----

// Poison that is not selected does no harm.
func.func @main() -> i32 {
  %max = arith.constant 2147483647 : i32
  %false = arith.constant false
  %poison = arith.addi %max, %max overflow<nsw> : i32
  %wrapped = arith.addi %max, %max : i32
  %0 = arith.select %false, %poison, %wrapped : i32
  return %0 : i32 // > -2
}

// -----

// Floats round once, to their own type.
func.func @main() {
  %big = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %0 = arith.addf %big, %one : f16
  vector.print %0 : f16 // > 2048
  %n = arith.constant 259 : i32
  %1 = arith.sitofp %n : i32 to bf16
  vector.print %1 : bf16 // > 260
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %2 = arith.minimumf %zero, %minus_zero : f32
  vector.print %2 : f32 // > -0
  %nan = arith.divf %zero, %zero : f32
  vector.print %nan : f32 // > nan
  %3 = arith.cmpf une, %nan, %nan : f32
  vector.print %3 : i1 // > 1
  %x = arith.constant 2.5 : f64
  %4 = math.roundeven %x : f64
  vector.print %4 : f64 // > 2
  %long = arith.constant dense<[1234567.0, 0.0001, 0.00001234, 100000.0]> : vector<4xf64>
  vector.print %long : vector<4xf64> // > ( 1.23457e+06, 0.0001, 1.234e-05, 100000 )
  // 4097 squared is 2^24 + 8193, which f32 cannot hold.
  %a = arith.constant 4097.0 : f32
  %c = arith.constant -16777216.0 : f32
  %5 = math.fma %a, %a, %c : f32
  vector.print %5 : f32 // > 8193
  return
}

// -----

// Control flow.
func.func private @fibonacci(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %is_small = arith.cmpi ule, %n, %c1 : index
  cf.cond_br %is_small, ^done(%n : index), ^recurse
^recurse:
  %m = arith.subi %n, %c1 : index
  %k = arith.subi %m, %c1 : index
  %a = call @fibonacci(%m) : (index) -> index
  %b = call @fibonacci(%k) : (index) -> index
  %sum = arith.addi %a, %b : index
  cf.br ^done(%sum : index)
^done(%result: index):
  return %result : index
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %0 = call @fibonacci(%c10) : (index) -> index
  vector.print %0 : index // > 55
  %from = arith.constant 126 : i8
  %to = arith.constant -126 : i8
  %step = arith.constant 3 : i8
  scf.for unsigned %i = %from to %to step %step : i8 {
    vector.print %i : i8
    // > 126
    // > -127
  }
  %1 = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi slt, %i, %c10 : index
    scf.condition(%goes_on) %i : index
  } do {
  ^bb0(%i: index):
    %next = arith.addi %i, %c3 : index
    scf.yield %next : index
  }
  %2 = scf.index_switch %1 -> index case 3 { scf.yield %c0 : index } case 12 { scf.yield %c3 : index } default { scf.yield %c10 : index }
  vector.print %2 : index // > 3
  %3 = affine.for %i = -5 to 2 step 3 iter_args(%sum = %c10) -> index {
    %term = affine.apply affine_map<(d0) -> (d0 floordiv 2 + d0 mod 4)>(%i)
    %next = arith.addi %sum, %term : index
    affine.yield %next : index
  }
  vector.print %3 : index // > 12
  %4 = scf.parallel (%i, %j) = (%c0, %c0) to (%c10, %c3) step (%c3, %c3) init (%c10) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  vector.print %4 : index // > 28
  return
}

// -----

// Views, copies and the print helpers.
memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printI64(i64)
func.func private @printNewline()
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %corners = memref.subview %table[0, 0] [2, 2] [1, 2] : memref<2x3xi32> to memref<2x2xi32, strided<[3, 2]>>
  %copy = memref.alloc(%c2) : memref<?x2xi32>
  memref.copy %corners, %copy : memref<2x2xi32, strided<[3, 2]>> to memref<?x2xi32>
  %ten = arith.constant 10 : i32
  scf.forall (%i) in (5) {
    %old = memref.atomic_rmw addi %ten, %copy[%c1, %c0] : (i32, memref<?x2xi32>) -> i32
  }
  %unranked = memref.cast %copy : memref<?x2xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  // > Unranked Memref base@ = 0x0 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
  // > [[1,   3],
  // >  [54,   6]]
  %row = vector.load %table[%c1, %c1] : memref<2x3xi32>, vector<2xi32>
  %mixed = vector.shuffle %row, %row [1, 2, 3] : vector<2xi32>, vector<2xi32>
  %product = vector.reduction <mul>, %mixed : vector<3xi32> into i32
  %wide = arith.extsi %product : i32 to i64
  call @printI64(%wide) : (i64) -> ()
  call @printNewline() : () -> () // > 180
  memref.dealloc %copy : memref<?x2xi32>
  return
}

// -----

// Memory is handed from task to task, and a group joins a fan-out.
async.func private @add_one(%input: !async.value<memref<i32>>) -> !async.value<memref<i32>> {
  %cell = async.await %input : !async.value<memref<i32>>
  %one = arith.constant 1 : i32
  %old = memref.load %cell[] : memref<i32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %cell[] : memref<i32>
  return %cell : memref<i32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %five = arith.constant 5 : i32
  %made, %first = async.execute -> !async.value<memref<i32>> {
    %cell = memref.alloc() : memref<i32>
    memref.store %five, %cell[] : memref<i32>
    vector.print %five : i32 // > 5
    async.yield %cell : memref<i32>
  }
  %second = async.call @add_one(%first) : (!async.value<memref<i32>>) -> !async.value<memref<i32>>
  %group = async.create_group %c4 : !async.group
  scf.for %i = %c0 to %c4 step %c1 {
    %token = async.execute (%second as %cell: !async.value<memref<i32>>) {
      %old = memref.atomic_rmw addi %five, %cell[] : (i32, memref<i32>) -> i32
      async.yield
    }
    %rank = async.add_to_group %token, %group : !async.token
  }
  async.await_all %group
  %cell = async.await %second : !async.value<memref<i32>>
  %total = memref.load %cell[] : memref<i32>
  vector.print %total : i32 // > 26
  return
}

// -----

// An error spreads through a dependency and a group, and a blocking await on it aborts.
func.func @main() {
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %failed = async.execute {
    cf.assert %false, "boom"
    async.yield
  }
  %skipped = async.execute [%failed] {
    vector.print %c1 : index
    async.yield
  }
  %group = async.create_group %c1 : !async.group
  %rank = async.add_to_group %skipped, %group : !async.token
  async.runtime.await %group : !async.group
  %is_error = async.runtime.is_error %group : !async.group
  vector.print %is_error : i1 // > 1
  async.await_all %group // > Awaited async operand is in error state
  return
}

// -----

func.func @main() {
  %all = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %even, %odd = vector.deinterleave %all : vector<4xi32> -> vector<2xi32>
  vector.print %even : vector<2xi32> // > ( 1, 3 )
  vector.print %odd : vector<2xi32> // > ( 2, 4 )
  return
}

// -----

// `flatten-memref` spells out the default layout.
func.func @main() {
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %flat = memref.alloc() : memref<4xindex, strided<[1]>>
  memref.store %c3, %flat[%c3] : memref<4xindex, strided<[1]>>
  %square = memref.reinterpret_cast %flat to offset: [0], sizes: [2, 2], strides: [2, 1]
    : memref<4xindex, strided<[1]>> to memref<2x2xindex>
  %last = memref.load %square[%c1, %c1] : memref<2x2xindex>
  vector.print %last : index // > 3
  return
}
