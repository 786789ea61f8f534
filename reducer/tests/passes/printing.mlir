// print_directly
//   -memref.store; +vector.print(math.absi)
//   -math.absi; ~memref.store(0:i32, %0); ~vector.print(memref.load)
"func.func"() <{function_type = (memref<i32>) -> (), sym_name = "main"}> ({
^bb0(%arg0: memref<i32>):
  %0 = "memref.load"(%arg0) : (memref<i32>) -> i32
  %1 = "math.absi"(%0) : (i32) -> i32
  "memref.store"(%1, %arg0) : (i32, memref<i32>) -> ()
  "vector.print"(%1) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
