//! The script of `oracle/routes/tensor-gpu-transform.toml`: it tiles ops on buffers twice, and makes kernels of the tiles.

use mlir_hunt_ir::{Attribute, Dictionary, Op, Value};
use mlir_hunt_ops::{scf, transform};

use super::steps::PARALLEL;
use super::{add_sequence, find, try_on_each};
use crate::Generator;

const BLOCKS: &str = "#gpu.block<x>";
const THREADS: &str = "#gpu.thread<x>";

pub fn add_sequences(g: &mut Generator) {
    let [blocks, threads] = [(); 2].map(|()| g.within(1..=3));
    add_sequence(g, "tile", |g, root| {
        let found = find(g, root, PARALLEL);
        try_on_each(g, found, |g, target| {
            let tile = split(g, target, blocks, BLOCKS);
            split(g, tile, threads, THREADS);
        });
    });
    add_sequence(g, "map", |g, root| {
        let mut is_outer = Dictionary::default();
        is_outer.set("mapping", mapping(BLOCKS));
        let op = transform::Match::build().target(root).names(vec![Attribute::string(scf::Forall::NAME)]);
        let found = g.emit_one(
            op.finish().with_property("op_attrs", Attribute::Dictionary(is_outer)),
            &transform::handle_type(),
        );
        try_on_each(g, found, |g, target| {
            let op = Op::new("transform.gpu.map_forall_to_blocks").with_operands(&[target]);
            let launch = g.emit_one(
                op.with_property("generate_gpu_launch", Attribute::Unit),
                &transform::handle_type(),
            );
            // The threads beyond those of the loop must be kept idle.
            let block = Attribute::IntegerArray(vec![threads + g.within(0..=2), 1, 1], 64);
            let op = Op::new("transform.gpu.map_nested_forall_to_threads").with_operands(&[launch]);
            g.emit_one(op.with_property("block_dims", block), &transform::handle_type());
        });
    });
}

fn mapping(processors: &str) -> Attribute {
    Attribute::Array(vec![Attribute::opaque(processors)])
}

/// Shares the first loop among so many processors, and returns the op that does one share.
fn split(g: &mut Generator, target: Value, count: i64, processors: &str) -> Value {
    let op =
        Op::new("transform.structured.tile_using_forall").with_segments(&[&[target], &[], &[], &[], &[]]);
    let op = op.with_property("static_num_threads", Attribute::IntegerArray(vec![count], 64));
    g.emit(
        op.with_property("mapping", mapping(processors)),
        &[transform::handle_type(), transform::handle_type()],
    )[0]
}
