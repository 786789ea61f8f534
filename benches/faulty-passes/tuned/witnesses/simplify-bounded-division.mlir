func.func @main() {
  affine.for %i = 0 to 4 {
    %previous = affine.apply affine_map<(d0) -> ((d0 - 1) mod 4)>(%i)
    vector.print %previous : index
  }
  return
}
