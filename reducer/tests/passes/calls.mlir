// signatures::drop_parameters_and_results
//   ~func.func ^[1] function_type=(i64) -> (i32); ~func.return(0:i32); ~func.call(%1)
//   ~func.func ^[1] function_type=(i32) -> (i32); ~func.call(%0)
//   ~func.func function_type=(i32, i64) -> (); ~func.call -> (); ~vector.print(0:i32); ~func.return()
//   ~func.func ^[1] function_type=(i64) -> (); ~func.call(0:i32, %0)
//   ~func.func ^[1] function_type=(i32) -> (); ~func.call(%0, 0:i64)
// inline::inline_calls
//   -func.func; -func.return; -func.call; +scf.execute_region(); +scf.yield(%0); ~vector.print(scf.execute_region)
// hide::hide_values
//   ~func.func ^[1] function_type=(i64) -> (i32); +memref.get_global(); +memref.load(memref.get_global); ~func.return(memref.load); ~func.call(%1); +memref.global()
//   ~func.func ^[1] function_type=(i32) -> (i32); ~func.call(%0)
//   -func.call; +memref.get_global(); +memref.load(memref.get_global); ~vector.print(memref.load); +memref.global()
//   -vector.print
"func.func"() <{function_type = (i32, i64) -> i32, sym_name = "g", sym_visibility = "private"}> ({
^bb0(%arg2: i32, %arg3: i64):
  "func.return"(%arg2) : (i32) -> ()
}) : () -> ()
"func.func"() <{function_type = (i32, i64) -> (), sym_name = "f"}> ({
^bb0(%arg0: i32, %arg1: i64):
  %0 = "func.call"(%arg0, %arg1) <{callee = @g}> : (i32, i64) -> i32
  "vector.print"(%0) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
