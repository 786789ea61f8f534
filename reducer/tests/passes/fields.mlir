// fields::drop_fields
//   ~llvm.func function_type=!llvm.func<void (struct<"outer, too", packed (array<2 x struct<(i16, f32)>>)>, ptr, f32)>; ~llvm.insertvalue -> (!llvm.struct<"outer, too", packed (array<2 x struct<(i16, f32)>>)>) position=array<i64: 0, 0, 1>
//   -llvm.insertvalue; ~llvm.func function_type=!llvm.func<void (struct<"outer, too", packed (i8)>, ptr, f32)>; ~own.use(%0, llvm.getelementptr)
//   ~llvm.func function_type=!llvm.func<void (struct<"outer, too", packed (i8, array<2 x struct<(f32)>>)>, ptr, f32)>; ~llvm.insertvalue -> (!llvm.struct<"outer, too", packed (i8, array<2 x struct<(f32)>>)>) position=array<i64: 1, 0, 0>; ~llvm.getelementptr elem_type=!llvm.struct<(f32)> rawConstantIndices=array<i32: 1, 0>; ~llvm.mlir.constant -> (!llvm.struct<(f32)>) value=[0x0 : f32]
//   -llvm.insertvalue; -llvm.getelementptr; ~llvm.func function_type=!llvm.func<void (struct<"outer, too", packed (i8, array<2 x struct<(i16)>>)>, ptr, f32)>; ~llvm.mlir.constant -> (!llvm.struct<(i16)>) value=[5 : i16]; ~own.use(%0, %1)
//   ~own.use type=tuple<(i2, i3) -> i4>
//   ~own.use type=tuple<i1>
"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (struct<"outer, too", packed (i8, array<2 x struct<(i16, f32)>>)>, ptr, f32)>, linkage = #llvm.linkage<external>, sym_name = "f", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
^bb0(%arg0: !llvm.struct<"outer, too", packed (i8, array<2 x struct<(i16, f32)>>)>, %arg1: !llvm.ptr, %arg2: f32):
  %0 = "llvm.insertvalue"(%arg0, %arg2) <{position = array<i64: 1, 0, 1>}> : (!llvm.struct<"outer, too", packed (i8, array<2 x struct<(i16, f32)>>)>, f32) -> !llvm.struct<"outer, too", packed (i8, array<2 x struct<(i16, f32)>>)>
  %1 = "llvm.getelementptr"(%arg1) <{elem_type = !llvm.struct<(i16, f32)>, noWrapFlags = 0 : i32, rawConstantIndices = array<i32: 1, 1>}> : (!llvm.ptr) -> !llvm.ptr
  %2 = "llvm.mlir.constant"() <{value = [5 : i16, 0.000000e+00 : f32]}> : () -> !llvm.struct<(i16, f32)>
  "own.use"(%0, %1) <{type = tuple<i1, (i2, i3) -> i4>}> : (!llvm.struct<"outer, too", packed (i8, array<2 x struct<(i16, f32)>>)>, !llvm.ptr) -> ()
  "llvm.return"() : () -> ()
}) : () -> ()
