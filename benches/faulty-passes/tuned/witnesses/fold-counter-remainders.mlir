func.func @main() {
  affine.for %i = 1 to 6 step 4 {
    %x = affine.apply affine_map<(d0) -> (d0 mod 2)>(%i)
    vector.print %x : index
  }
  return
}
