// keep: llvm.extractvalue
// ops: 2
// gone: f64
// gone: ptr
!pair = !llvm.struct<(f64, struct<(ptr, i32, f64)>, ptr)>
llvm.func @f(%s: !pair, %x: f64) -> i32 {
  %0 = llvm.insertvalue %x, %s[0] : !pair
  %1 = llvm.extractvalue %0[1, 1] : !pair
  llvm.return %1 : i32
}
