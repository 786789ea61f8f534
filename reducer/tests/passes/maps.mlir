// maps::drop_results
//   ~affine.min map=affine_map<(d0, d1)[s0] -> (s0)>
//   ~affine.min map=affine_map<(d0, d1)[s0] -> ((d1 floordiv 32))>
//   ~affine.if condition=affine_set<(d0)[s0, s1] : (s1 == 0)>
//   ~affine.if condition=affine_set<(d0)[s0, s1] : (d0 >= 0)>
// maps::simplify_terms
//   ~affine.min map=affine_map<(d0, d1)[s0] -> ((d1 floordiv 2), s0)>
//   ~affine.min map=affine_map<(d0, d1)[s0] -> (32, s0)>
//   ~affine.min map=affine_map<(d0, d1)[s0] -> (d1, s0)>
//   ~affine.min map=affine_map<(d0, d1)[s0] -> (0, s0)>
//   ~affine.min map=affine_map<(d0, d1)[s0] -> ((d1 floordiv 32), 0)>
//   ~affine.if condition=affine_set<(d0)[s0, s1] : (0 >= 0, s1 == 0)>
//   ~affine.if condition=affine_set<(d0)[s0, s1] : (d0 >= 0, 0 == 0)>
// maps::drop_inputs
//   ~affine.min(%1, %2) map=affine_map<(d0)[s0] -> ((d0 floordiv 32), s0)>
//   ~affine.if(%0, %2) condition=affine_set<(d0)[s0] : (d0 >= 0, s0 == 0)>
// maps::drop_layouts
//   ~func.func function_type=(index, index, index, memref<4xf32>) -> ()
"func.func"() <{function_type = (index, index, index, memref<4xf32, affine_map<(d0) -> (d0 * 2)>>) -> (), sym_name = "f"}> ({
^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: memref<4xf32, affine_map<(d0) -> (d0 * 2)>>):
  %0 = "affine.min"(%arg0, %arg1, %arg2) <{map = affine_map<(d0, d1)[s0] -> (d1 floordiv 32, s0)>}> : (index, index, index) -> index
  "affine.if"(%arg0, %arg1, %arg2) <{condition = affine_set<(d0)[s0, s1] : (d0 >= 0, s1 == 0)>}> ({
    "affine.yield"() : () -> ()
  }, {
  }) : (index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
