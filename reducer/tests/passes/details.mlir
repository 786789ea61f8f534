// details::drop_locations
//   ~own.use -loc
// details::drop_attributes
//   ~func.func -sym_name
//   ~own.pair -colour
// details::drop_operands_and_results
//   ~own.pair -> (i32)
//   ~own.use()
// details::empty_regions
//   -own.pair; -own.use; -func.return; ~func.func ^[] sym_visibility="private"
// hoist::unwrap_symbols
//   -func.func; -func.return
"func.func"() <{function_type = () -> (), sym_name = "f"}> ({
  %0:2 = "own.pair"() {colour = 1 : i32} : () -> (i32, i64)
  "own.use"(%0#0) : (i32) -> () loc("here")
  "func.return"() : () -> ()
}) : () -> ()
