// splat_results
//   -own.mix; +tensor.splat(0x0:f32, 0:index); ~func.return(tensor.splat)
"func.func"() <{function_type = (tensor<?x2xf32>) -> tensor<?x2xf32>, sym_name = "f"}> ({
^bb0(%arg0: tensor<?x2xf32>):
  %0 = "own.mix"(%arg0, %arg0, %arg0) : (tensor<?x2xf32>, tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  "func.return"(%0) : (tensor<?x2xf32>) -> ()
}) : () -> ()
