//! `linalg`.

mod named;

use mlir_hunt_ir::Value;

pub use self::named::*;
use crate::Dialect;
use crate::kinds::*;

pub const DIALECT: Dialect = Dialect { namespace: "linalg", ops: &[OPS, named::OPS], drift: &[] };

keywords! {
    IteratorType = "#linalg.iterator_type<" { Parallel = "parallel", Reduction = "reduction" }
}

ops! {
    Broadcast = "linalg.broadcast" {
        operands(input: One, init: One)
        properties(dimensions = "dimensions": I64Array)
        regions(body)
    }
    Generic = "linalg.generic" {
        operands(inputs: Variadic, outputs: Variadic)
        properties(
            indexing_maps = "indexing_maps": Array, iterator_types = "iterator_types": Each<IteratorType>
        )
        regions(body)
    }
    LoopIndex = "linalg.index" { traits(Pure) properties(dim = "dim": I64) }
    Mapping = "linalg.map" { operands(inputs: Variadic, init: One) regions(mapper) }
    Pack = "linalg.pack" {
        operands(source: One, dest: One, padding_value: Optional, inner_tiles: Variadic)
        properties(
            outer_dims_perm = "outer_dims_perm": I64Array, inner_dims_pos = "inner_dims_pos": I64Array,
            static_inner_tiles = "static_inner_tiles": I64Array
        )
    }
    Reduce = "linalg.reduce" {
        operands(inputs_and_inits: Variadic)
        properties(dimensions = "dimensions": I64Array)
        regions(combiner)
    }
    Softmax = "linalg.softmax" { operands(input: One, output: One) properties(dimension = "dimension": I64) }
    Transpose = "linalg.transpose" {
        operands(input: One, init: One)
        properties(permutation = "permutation": I64Array)
        regions(body)
    }
    UnPack = "linalg.unpack" {
        operands(source: One, dest: One, inner_tiles: Variadic)
        properties(
            outer_dims_perm = "outer_dims_perm": I64Array, inner_dims_pos = "inner_dims_pos": I64Array,
            static_inner_tiles = "static_inner_tiles": I64Array
        )
    }
    Yield = "linalg.yield" { traits(Pure, Terminator) operands(values: Variadic) }
}

impl<'a> Reduce<'a> {
    /// Its inputs and its inits, of which there are equally many.
    pub fn halves(self) -> (&'a [Value], &'a [Value]) {
        self.inputs_and_inits().split_at(self.inputs_and_inits().len() / 2)
    }
}
