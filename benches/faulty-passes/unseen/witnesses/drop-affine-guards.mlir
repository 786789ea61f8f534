func.func @main() {
  affine.for %i = 0 to 3 {
    affine.if affine_set<(i) : (i == 0)>(%i) {
      vector.print %i : index
    }
  }
  return
}
