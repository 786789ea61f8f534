// constants::simplify_constants
//   ~own.use(2:i64, 0x40200000:f32)
//   ~own.use(1:i64, 0x40200000:f32)
//   ~own.use(0:i64, 0x40200000:f32)
//   ~own.use(9:i64, 0x0:f32)
// types::simplify_elements
//   ~own.use(9:i32, 0x40200000:f32)
%0 = "arith.constant"() <{value = 9 : i64}> : () -> i64
%1 = "arith.constant"() <{value = 2.5 : f32}> : () -> f32
"own.use"(%0, %1) : (i64, f32) -> ()
