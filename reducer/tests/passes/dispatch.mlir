// operands::drop_with_companions
//   ~own.func function_type=(!own.binding<0>, !own.binding<1>) -> (); ~own.dispatch(%1, %2, %3, %4)
//   ~own.func function_type=(!own.binding<1>, i32) -> (); ~own.dispatch(%0, %2, %4) accesses=["write"]
//   ~own.func function_type=(!own.binding<0>, i32) -> (); ~own.dispatch(%0, %1, %3) accesses=["read"]
//   ~own.dispatch(%0, %1, %2, %4) accesses=["write"]
//   ~own.dispatch(%0, %1, %2, %3) accesses=["read"]
"own.executable"() <{sym_name = "executable"}> ({
  "own.export"() <{function_ref = @kernel, sym_name = "entry"}> : () -> ()
  "builtin.module"() ({
    "own.func"() <{function_type = (!own.binding<0>, !own.binding<1>, i32) -> (), sym_name = "kernel"}> ({
    }) : () -> ()
  }) : () -> ()
}) : () -> ()
"own.host"() ({
^bb0(%x: i32, %a: !own.buffer, %b: !own.buffer, %i: index, %j: index):
  "own.dispatch"(%x, %a, %b, %i, %j) <{accesses = ["read", "write"], entry = @executable::@entry, operandSegmentSizes = array<i32: 1, 2, 2>}> : (i32, !own.buffer, !own.buffer, index, index) -> ()
}) : () -> ()
