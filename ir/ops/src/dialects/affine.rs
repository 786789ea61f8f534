//! `affine`.

use crate::kinds::*;
use crate::{Dialect, Drift, arith};

pub const DIALECT: Dialect = Dialect { namespace: "affine", ops: &[OPS], drift: &[DRIFT] };

ops! {
    Apply = "affine.apply" { traits(Pure) operands(map_operands: Variadic) properties(map = "map": Map) }
    DelinearizeIndex = "affine.delinearize_index" {
        traits(Pure)
        operands(linear_index: One, dynamic_basis: Variadic)
        properties(static_basis = "static_basis": I64Array)
    }
    For = "affine.for" {
        traits(AutomaticAllocationScope)
        operands(lower_bound_operands: Variadic, upper_bound_operands: Variadic, inits: Variadic)
        properties(
            lower_bound_map = "lowerBoundMap": Map, upper_bound_map = "upperBoundMap": Map,
            step = "step": Index
        )
        regions(body)
    }
    If = "affine.if" {
        operands(arguments: Variadic)
        properties(condition = "condition": Set)
        regions(then_region, else_region)
    }
    LinearizeIndex = "affine.linearize_index" {
        traits(Pure)
        operands(multi_index: Variadic, dynamic_basis: Variadic)
        properties(static_basis = "static_basis": I64Array, disjoint = "disjoint": Any)
    }
    Load = "affine.load" { operands(memref: One, indices: Variadic) properties(map = "map": Map) }
    Max = "affine.max", Min = "affine.min" as Extreme {
        traits(Pure)
        operands(arguments: Variadic)
        properties(map = "map": Map)
    }
    Parallel = "affine.parallel" {
        traits(AutomaticAllocationScope)
        operands(map_operands: Variadic)
        properties(
            reductions = "reductions": Each<arith::AtomicRMWKind>, lower_bounds_map = "lowerBoundsMap": Map,
            lower_bounds_groups = "lowerBoundsGroups": Any, upper_bounds_map = "upperBoundsMap": Map,
            upper_bounds_groups = "upperBoundsGroups": Any, steps = "steps": Array
        )
        regions(body)
    }
    Store = "affine.store" {
        operands(value: One, memref: One, indices: Variadic)
        properties(map = "map": Map)
    }
    Yield = "affine.yield" { traits(Pure, Terminator) operands(arguments: Variadic) }
}

const DRIFT: &[Drift] = &[
    Drift::Probe("%r = affine.apply affine_map<(d0) -> (d0)>(%i)"),
    Drift::Promise { op: Load::NAME, property: "alignment" },
    Drift::Promise { op: Store::NAME, property: "alignment" },
];
