//! The steps of scripts. Each is given only ops on which its documentation asks for nothing that it does not check.

use mlir_hunt_ir::{Attribute, Op};
use mlir_hunt_ops::{func, linalg, tensor};

use crate::Generator;
use crate::builder::i64_attribute;

#[derive(Clone, Copy)]
pub enum Targets {
    Structured,
    Named(&'static [&'static str]),
}

pub struct Step {
    pub name: &'static str,
    pub weight: usize,
    pub targets: Targets,
    /// Adds the properties, and counts the results.
    pub complete: fn(&mut Generator, Op) -> (Op, usize),
}

const ANY: Targets = Targets::Structured;
const GENERIC: Targets = Targets::Named(&[linalg::Generic::NAME]);
const FUNCTIONS: Targets = Targets::Named(&[func::Func::NAME]);
const MATMULS: Targets = Targets::Named(&[linalg::Matmul::NAME, linalg::BatchMatmul::NAME]);
const IMAGES: Targets = Targets::Named(&[linalg::Conv2DNhwcHwcf::NAME, linalg::Conv2DNchwFchw::NAME]);
const PRODUCERS: Targets =
    Targets::Named(&[tensor::Pad::NAME, tensor::Generate::NAME, tensor::FromElements::NAME]);
/// Their first loop is never a reduction.
pub const PARALLEL: Targets = Targets::Named(&[
    linalg::Matmul::NAME,
    linalg::BatchMatmul::NAME,
    linalg::Add::NAME,
    linalg::Sub::NAME,
    linalg::Mul::NAME,
    linalg::Copy::NAME,
    linalg::Mapping::NAME,
    linalg::Transpose::NAME,
    linalg::Broadcast::NAME,
]);

const fn step(
    name: &'static str,
    weight: usize,
    targets: Targets,
    complete: fn(&mut Generator, Op) -> (Op, usize),
) -> Step {
    Step { name, weight, targets, complete }
}

pub const STEPS: &[Step] = &[
    step("transform.structured.tile_using_for", 12, ANY, tile),
    step("transform.structured.tile_using_for", 2, Targets::Named(&[tensor::Pad::NAME]), tile),
    step("transform.structured.tile_using_forall", 4, PARALLEL, |g, op| tile_first_loop(g, op, 4)),
    step("transform.structured.fuse", 6, PARALLEL, |g, op| tile_first_loop(g, op, 2)),
    step("transform.structured.vectorize", 8, ANY, |_, op| (op, 0)),
    step("transform.structured.vectorize_children_and_apply_patterns", 12, FUNCTIONS, |g, op| {
        (if g.one_in(2) { op.with_property("vectorize_padding", Attribute::Unit) } else { op }, 1)
    }),
    step("transform.structured.interchange", 3, GENERIC, |g, op| {
        let order = g.pick(&[&[1, 0][..], &[2, 0, 1], &[0, 2, 1]]);
        (op.with_property("iterator_interchange", Attribute::IntegerArray(order.into(), 64)), 1)
    }),
    step("transform.structured.split", 4, ANY, |g, op| {
        let op = op.with_property("dimension", i64_attribute(g.within(0..=1)));
        (op.with_property("static_chunk_sizes", i64_attribute(g.within(1..=3))), 1)
    }),
    step("transform.structured.split_reduction", 5, ANY, |g, op| {
        let op = op.with_property("split_factor", i64_attribute(2));
        (if g.one_in(2) { op.with_property("inner_parallel", Attribute::Unit) } else { op }, 4)
    }),
    // It pads with zeros, which change no sum.
    step("transform.structured.pad", 5, PARALLEL, pad),
    step("transform.structured.generalize", 2, ANY, one_result),
    step("transform.structured.specialize", 2, GENERIC, one_result),
    step("transform.structured.decompose", 3, ANY, one_result),
    step("transform.structured.scalarize", 2, ANY, one_result),
    step("transform.structured.flatten_elementwise", 3, ANY, one_result),
    step("transform.structured.transpose_matmul", 2, MATMULS, one_result),
    step("transform.structured.convert_conv2d_to_img2col", 2, IMAGES, |_, op| (op, 2)),
    step("transform.structured.rewrite_in_destination_passing_style", 2, PRODUCERS, one_result),
    step(
        "transform.structured.insert_slice_to_copy",
        1,
        Targets::Named(&[tensor::InsertSlice::NAME]),
        one_result,
    ),
];

/// What follows `transform.apply_patterns.`.
pub const PATTERN_SETS: &[&str] = &[
    "canonicalization",
    "canonicalization",
    "canonicalization",
    "linalg.decompose_pad",
    "linalg.erase_unnecessary_inputs",
    "linalg.fold_add_into_dest",
    "linalg.fold_unit_extent_dims_via_reshapes",
    "linalg.fold_unit_extent_dims_via_slices",
    "linalg.pad_vectorization",
    "linalg.tiling_canonicalization",
    "tensor.bubble_up_extract_slice",
    "tensor.decompose_concat",
    "tensor.drop_redundant_insert_slice_rank_expansion",
    "tensor.fold_tensor_empty",
    "tensor.fold_tensor_subset_ops",
    "tensor.fold_tensor_subset_ops_into_vector_transfers",
    "tensor.merge_consecutive_insert_extract_slice",
    "tensor.reassociative_reshape_folding",
    "tensor.rewrite_as_constant",
    "vector.cast_away_vector_leading_one_dim",
    "vector.drop_unit_dims_with_shape_cast",
    "vector.elementwise_to_vector",
    "vector.fold_arith_extension",
    "vector.lower_broadcast",
    "vector.lower_contraction",
    "vector.lower_masked_transfers",
    "vector.lower_masks",
    "vector.lower_multi_reduction",
    "vector.lower_outerproduct",
    "vector.lower_shape_cast",
    "vector.lower_transpose",
    "vector.reduction_to_contract",
    "vector.sink_ops",
    "vector.transfer_permutation_patterns",
];

fn one_result(_: &mut Generator, op: Op) -> (Op, usize) {
    (op, 1)
}

/// A size of 0 leaves a loop whole. Each other gives a result.
fn tile(g: &mut Generator, op: Op) -> (Op, usize) {
    let mut sizes = Vec::from_iter((0..g.pick(&[0, 0, 1, 1, 2])).map(|_| g.within(0..=3)));
    sizes.push(g.within(1..=3));
    let loops = sizes.iter().filter(|&&size| size > 0).count();
    let op = op.with_property("scalable_sizes", Attribute::IntegerArray(vec![0; sizes.len()], 1));
    (op.with_property("static_sizes", Attribute::IntegerArray(sizes, 64)), 1 + loops)
}

/// For an op that has so many groups of operands after its target.
fn tile_first_loop(g: &mut Generator, op: Op, groups: usize) -> (Op, usize) {
    let segments = [vec![&op.operands[..]], vec![&[]; groups]].concat();
    let sizes = Attribute::IntegerArray(vec![g.within(1..=3)], 64);
    (Op::named(op.name.clone()).with_segments(&segments).with_property("static_tile_sizes", sizes), 2)
}

fn pad(g: &mut Generator, op: Op) -> (Op, usize) {
    let dimensions = Vec::from_iter(0..g.within(1..=3));
    let multiples = Attribute::IntegerArray(dimensions.iter().map(|_| g.within(2..=4)).collect(), 64);
    let op = op.with_property(
        "padding_dimensions",
        Attribute::Array(dimensions.into_iter().map(i64_attribute).collect()),
    );
    let op = op.with_property("static_pad_to_multiple_of", multiples);
    (if g.one_in(2) { op.with_property("copy_back_op", Attribute::string("none")) } else { op }, 3)
}
