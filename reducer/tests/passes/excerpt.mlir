// excerpt::excerpt_arithmetic
//   -own.loop; -math.absi; -own.yield; +memref.get_global(); +memref.load(memref.get_global); +arith.select(memref.load, 0:index, 1:index); ~arith.index_cast(arith.select); +vector.print(arith.index_cast); +memref.global()
//   -own.loop; -arith.index_cast; -own.yield; +memref.get_global(); +memref.load(memref.get_global); +arith.select(memref.load, 0:i32, 1:i32); ~math.absi(arith.select); +vector.print(math.absi); +memref.global()
//   -own.loop; -own.yield; +memref.get_global(); +memref.load(memref.get_global); +arith.select(memref.load, 0:index, 1:index); ~arith.index_cast(arith.select); +vector.print(math.absi); +memref.global()
//   -own.loop; -math.absi; -own.yield; +memref.get_global(); +memref.load(memref.get_global); ~arith.index_cast(memref.load); +vector.print(arith.index_cast); +memref.global()
//   -own.loop; -arith.index_cast; -own.yield; +memref.get_global(); +memref.load(memref.get_global); ~math.absi(memref.load); +vector.print(math.absi); +memref.global()
//   -own.loop; -own.yield; +memref.get_global(); +memref.load(memref.get_global); ~arith.index_cast(memref.load); +vector.print(math.absi); +memref.global()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  "own.loop"() ({
  ^bb0(%i: index):
    %0 = "arith.index_cast"(%i) : (index) -> i32
    %1 = "math.absi"(%0) : (i32) -> i32
    "own.yield"(%1) : (i32) -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()
