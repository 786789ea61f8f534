// check: --route=shapes
// The sign of a NaN is open. An element at an open position is open too, and not poison.
module {
  memref.global @input1 : memref<f64> = dense<0x7FF8000000000000>
  memref.global @table2 : memref<2xi32> = dense<[-374099636, 758811059]>
  func.func @main() {
    %0 = memref.get_global @input1 : memref<f64>
    %1 = memref.load %0[] : memref<f64>
    %2 = math.roundeven %1 : f64
    %cst = arith.constant 0.000000e+00 : f64
    %3 = arith.cmpf ult, %2, %cst : f64
    %4 = memref.get_global @table2 : memref<2xi32>
    %c0 = arith.constant 0 : index
    %5 = vector.load %4[%c0] : memref<2xi32>, vector<2xi32>
    %6 = arith.index_cast %3 : i1 to index
    %c2 = arith.constant 2 : index
    %7 = arith.remui %6, %c2 : index
    %8 = vector.extract %5[%7] : i32 from vector<2xi32>
    vector.print %8 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(math-expand-ops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
