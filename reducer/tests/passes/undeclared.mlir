// erase::any_ops
//   -own.first; ~own.loop(0:i32)
//   -own.loop; -own.yield; ~own.last(0:i32)
//   -own.flow; -own.goto; -own.end
// erase::guessed_terminators
//   -own.last
// slots::guess_slots
//   ~own.loop -> (); ~own.yield(); ~own.last(0:i32)
//   ~own.loop() ^[0]; ~own.yield(0:i32)
// branches::merge_blocks
//   -own.goto; ~own.flow ^[0]
// hoist::hoist_bodies
//   -own.loop; -own.yield; ~own.last(own.first)
"own.unit"() ({
  %0 = "own.first"() : () -> i32
  %1 = "own.loop"(%0) ({
  ^bb0(%arg0: i32):
    "own.yield"(%arg0) : (i32) -> ()
  }) : (i32) -> i32
  "own.last"(%1) : (i32) -> ()
}) {sym_name = "unit"} : () -> ()
"own.flow"() ({
  "own.goto"()[^bb1] : () -> ()
^bb1:  // pred: ^bb0
  "own.end"() : () -> ()
}) : () -> ()
