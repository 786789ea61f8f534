// check: --route=acc-codegen
// area: acc
// debatable: An empty `acc.kernel_environment` is erased though it has data clauses, so their entry and exit ops belong to no construct.
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<i1>
    %true = arith.constant true
    memref.store %true, %alloc[] : memref<i1>
    %0 = acc.create varPtr(%alloc : memref<i1>) -> memref<i1> {dataClause = #acc<data_clause acc_copyout_zero>}
    acc.serial dataOperands(%0 : memref<i1>) {
      acc.yield
    }
    acc.copyout accPtr(%0 : memref<i1>) to varPtr(%alloc : memref<i1>)
    %1 = memref.load %alloc[] : memref<i1>
    vector.print %1 : i1
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(acc-compute-lowering),canonicalize)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
