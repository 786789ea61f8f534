//! `affine`.

use mlir_hunt_ir::{AffineMap, Attribute, Op, Type, Value};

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
    Load = "affine.load", VectorLoad = "affine.vector_load" {
        operands(memref: One, indices: Variadic)
        properties(map = "map": Map)
    }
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
    Prefetch = "affine.prefetch" {
        operands(memref: One, indices: Variadic)
        properties(
            is_write = "isWrite": Bool, locality_hint = "localityHint": I32,
            is_data_cache = "isDataCache": Bool, map = "map": Map
        )
    }
    Store = "affine.store", VectorStore = "affine.vector_store" {
        operands(value: One, memref: One, indices: Variadic)
        properties(map = "map": Map)
    }
    Yield = "affine.yield" { traits(Pure, Terminator) operands(arguments: Variadic) }
}

impl<'a> For<'a> {
    pub fn set_step(op: &mut Op, step: i64) {
        op.properties.set("step", Attribute::Integer(step.into(), Type::Index));
    }

    /// One, unless the op is malformed.
    pub fn induction_variables(self) -> &'a [Value] {
        self.body().entry_arguments().get(..1).unwrap_or_default()
    }
}

impl LinearizeIndex<'_> {
    /// Generic form has the property as a unit if it holds, and as `false` if not.
    pub fn is_disjoint(self) -> bool {
        self.disjoint().is_some_and(|flag| flag.as_integer() != Some(0))
    }
}

/// The lower or the upper bounds of an `affine.parallel`.
#[derive(Clone, Debug)]
pub struct ParallelBounds<'a> {
    pub map: &'a AffineMap,
    pub operands: &'a [Value],
    /// For each induction variable, how many of the map's results bound it.
    pub group_lengths: Vec<usize>,
}

impl<'a> Parallel<'a> {
    pub fn step_sizes(self) -> Option<Vec<i64>> {
        self.steps()?.iter().map(Attribute::as_integer).collect()
    }

    pub fn lower_bounds(self) -> Option<ParallelBounds<'a>> {
        self.bounds(self.lower_bounds_map()?, self.split_operands()?.0, self.lower_bounds_groups()?)
    }

    pub fn upper_bounds(self) -> Option<ParallelBounds<'a>> {
        self.bounds(self.upper_bounds_map()?, self.split_operands()?.1, self.upper_bounds_groups()?)
    }

    fn split_operands(self) -> Option<(&'a [Value], &'a [Value])> {
        let lower = self.lower_bounds_map()?;
        self.map_operands().split_at_checked(lower.dims + lower.symbols)
    }

    fn bounds(
        self,
        map: &'a AffineMap,
        operands: &'a [Value],
        groups: &Attribute,
    ) -> Option<ParallelBounds<'a>> {
        let Attribute::Dense(lengths, _) = groups else { return None };
        // A splat has one element.
        let lengths = lengths.iter().cycle().take(self.steps()?.len());
        Some(ParallelBounds {
            map,
            operands,
            group_lengths: lengths.map(|&length| length as usize).collect(),
        })
    }
}

const DRIFT: &[Drift] = &[
    Drift::Probe("%r = affine.apply affine_map<(d0) -> (d0)>(%i)"),
    Drift::Promise { op: Load::NAME, property: "alignment" },
    Drift::Promise { op: Store::NAME, property: "alignment" },
];
