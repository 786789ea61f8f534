func.func @main() {
  %x = arith.constant -3 : i8
  %index = index.castu %x : i8 to index
  %wide = index.casts %index : index to i32
  vector.print %wide : i32
  return
}
