//! `scf`.

use mlir_hunt_ir::Value;

use crate::kinds::*;
use crate::{Dialect, Drift, OpExt};

pub const DIALECT: Dialect = Dialect { namespace: "scf", ops: &[OPS], drift: &[DRIFT] };

ops! {
    Condition = "scf.condition" { traits(Pure, Terminator) operands(condition: One, args: Variadic) }
    ExecuteRegion = "scf.execute_region" { properties(no_inline = "no_inline": Unit) regions(body) }
    For = "scf.for" {
        traits(AutomaticAllocationScope)
        operands(lower_bound: One, upper_bound: One, step: One, init_args: Variadic)
        properties(unsigned_cmp = "unsignedCmp": Unit)
        regions(body)
    }
    Forall = "scf.forall" {
        traits(AutomaticAllocationScope)
        operands(
            dynamic_lower_bound: Variadic, dynamic_upper_bound: Variadic, dynamic_step: Variadic,
            outputs: Variadic
        )
        properties(
            static_lower_bound = "staticLowerBound": I64Array,
            static_upper_bound = "staticUpperBound": I64Array, static_step = "staticStep": I64Array,
            mapping = "mapping": Array
        )
        regions(body)
    }
    InParallel = "scf.forall.in_parallel" { traits(NoTerminator, Pure, Terminator) regions(body) }
    If = "scf.if" { operands(condition: One) regions(then_region, else_region) }
    IndexSwitch = "scf.index_switch" {
        operands(arg: One)
        properties(cases = "cases": I64Array)
        regions(default_region)
        more_regions(case_regions)
    }
    Parallel = "scf.parallel" {
        traits(AutomaticAllocationScope)
        operands(lower_bound: Variadic, upper_bound: Variadic, step: Variadic, init_vals: Variadic)
        regions(body)
    }
    Reduce = "scf.reduce" { traits(Terminator) operands(arguments: Variadic) more_regions(reductions) }
    ReduceReturn = "scf.reduce.return" { traits(Pure, Terminator) operands(result: One) }
    While = "scf.while" { operands(inits: Variadic) regions(before, after) }
    Yield = "scf.yield" { traits(Pure, Terminator) operands(yielded: Variadic) }
}

impl<'a> For<'a> {
    /// One, unless the op is malformed.
    pub fn induction_variables(self) -> &'a [Value] {
        self.body().entry_arguments().get(..1).unwrap_or_default()
    }
}

impl<'a> Parallel<'a> {
    pub fn induction_variables(self) -> &'a [Value] {
        self.body().entry_arguments()
    }

    /// Its terminator.
    pub fn reduce(self) -> Option<Reduce<'a>> {
        self.body().blocks.first()?.ops.last()?.view()
    }
}

const DRIFT: &[Drift] = &[
    Drift::Probe("scf.execute_region { scf.yield }"),
    Drift::Sample(
        "func.func @loops(%n: index, %x: i32) {
          %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 {
            scf.reduce(%x : i32) {
            ^bb0(%a: i32, %b: i32):
              scf.reduce.return %a : i32
            }
          }
          scf.for %i = %n to %n step %n {
          }
          return
        }",
    ),
];
