//! `tensor`.

use crate::kinds::*;
use crate::{Dialect, Drift};

pub const DIALECT: Dialect = Dialect {
    namespace: "tensor",
    ops: &[OPS],
    drift: &[&[Drift::Probe("%r = tensor.empty(%i) : tensor<?xi8>")]],
};

ops! {
    Bitcast = "tensor.bitcast", Cast = "tensor.cast" { traits(Pure) operands(source: One) }
    CollapseShape = "tensor.collapse_shape" {
        traits(Pure)
        operands(src: One)
        properties(reassociation = "reassociation": Array)
    }
    Concat = "tensor.concat" { traits(Pure) operands(inputs: Variadic) properties(dim = "dim": I64) }
    Dim = "tensor.dim" { operands(source: One, index: One) }
    Empty = "tensor.empty" { traits(Pure) operands(dynamic_sizes: Variadic) }
    ExpandShape = "tensor.expand_shape" {
        traits(Pure)
        operands(src: One, output_shape: Variadic)
        properties(
            reassociation = "reassociation": Array, static_output_shape = "static_output_shape": I64Array
        )
    }
    Extract = "tensor.extract" { traits(Pure) operands(tensor: One, indices: Variadic) }
    ExtractSlice = "tensor.extract_slice" {
        traits(Pure)
        operands(source: One, offsets: Variadic, sizes: Variadic, strides: Variadic)
        properties(
            static_offsets = "static_offsets": I64Array, static_sizes = "static_sizes": I64Array,
            static_strides = "static_strides": I64Array
        )
    }
    FromElements = "tensor.from_elements" { traits(Pure) operands(elements: Variadic) }
    Gather = "tensor.gather" {
        traits(Pure)
        operands(source: One, indices: One)
        properties(gather_dims = "gather_dims": I64Array, unique = "unique": Unit)
    }
    Generate = "tensor.generate" { operands(dynamic_extents: Variadic) regions(body) }
    Insert = "tensor.insert" { traits(Pure) operands(scalar: One, dest: One, indices: Variadic) }
    InsertSlice = "tensor.insert_slice" {
        traits(Pure)
        operands(source: One, dest: One, offsets: Variadic, sizes: Variadic, strides: Variadic)
        properties(
            static_offsets = "static_offsets": I64Array, static_sizes = "static_sizes": I64Array,
            static_strides = "static_strides": I64Array
        )
    }
    Pad = "tensor.pad" {
        traits(Pure)
        operands(source: One, low: Variadic, high: Variadic)
        properties(
            static_low = "static_low": I64Array, static_high = "static_high": I64Array,
            nofold = "nofold": Unit
        )
        regions(body)
    }
    ParallelInsertSlice = "tensor.parallel_insert_slice" {
        operands(source: One, dest: One, offsets: Variadic, sizes: Variadic, strides: Variadic)
        properties(
            static_offsets = "static_offsets": I64Array, static_sizes = "static_sizes": I64Array,
            static_strides = "static_strides": I64Array
        )
    }
    Rank = "tensor.rank" { traits(Pure) operands(tensor: One) }
    Reshape = "tensor.reshape" { traits(Pure) operands(source: One, shape: One) }
    Scatter = "tensor.scatter" {
        traits(Pure)
        operands(source: One, dest: One, indices: One)
        properties(scatter_dims = "scatter_dims": I64Array, unique = "unique": Unit)
    }
    Splat = "tensor.splat" { traits(Pure) operands(input: One, dynamic_sizes: Variadic) }
    Yield = "tensor.yield" { traits(Pure, Terminator) operands(value: One) }
}

interfaces! {
    /// Puts one tensor into a slice of another.
    SliceInsertion: InsertSlice, ParallelInsertSlice {
        operands(source: One, dest: One, offsets: Variadic, sizes: Variadic, strides: Variadic)
        properties(
            static_offsets = "static_offsets": I64Array, static_sizes = "static_sizes": I64Array,
            static_strides = "static_strides": I64Array
        )
    }
}
