//! Where a thread is.

use mlir_hunt_ir::{Attribute, Op, Type, Value};

use super::keyword;
use super::shape::SUBGROUP_SIZE;
use crate::operands::Range;
use crate::{Feature, Generator};

/// In the order of the arguments of `gpu.launch`, three for each.
const LAUNCH_ARGUMENTS: [&str; 6] =
    ["block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim_blocks"];

impl Generator<'_, '_> {
    /// The least `upper_bound` that is true of the op.
    fn bound_of(&self, name: &str, axis: usize) -> i64 {
        let shape = self.kernel.shape;
        let cluster = shape.cluster.map_or(1, |cluster| cluster[axis]);
        match name {
            "thread_id" | "block_dim" => shape.block[axis],
            "block_id" | "grid_dim" => shape.grid[axis],
            "global_id" => shape.grid[axis] * shape.block[axis],
            "cluster_id" | "cluster_dim" => shape.grid[axis] / cluster,
            "cluster_block_id" | "cluster_dim_blocks" => cluster,
            "lane_id" | "subgroup_size" => SUBGROUP_SIZE,
            _ => (shape.threads() + SUBGROUP_SIZE - 1) / SUBGROUP_SIZE,
        }
    }

    /// `name` is an op's, without its dialect.
    pub(super) fn id(&mut self, name: &str, axis: usize) -> Value {
        let position = LAUNCH_ARGUMENTS.iter().position(|argument| *argument == name);
        let argument =
            position.and_then(|position| self.scope.gpu.launch_arguments.get(3 * position + axis).copied());
        if let Some(argument) = argument.filter(|_| !self.one_in(5)) {
            return argument;
        }
        let mut op = Op::new(&format!("gpu.{name}"));
        if !name.contains("lane") && !name.contains("subgroup") {
            op = op.with_property("dimension", keyword("dim", ["x", "y", "z"][axis]));
        }
        if self.tries(Feature::KernelUpperBounds, 2) {
            let least = self.bound_of(name, axis);
            let bound = match self.one_in(16) {
                true => self.pick(&[i32::MAX.into(), u32::MAX.into(), 1 << 32]),
                false => least + self.pick(&[0, 0, 0, 1, 5]),
            };
            op = op.with_property("upper_bound", Attribute::Integer(bound.into(), Type::Index));
        }
        self.emit_one(op, &Type::Index)
    }

    fn linear(&mut self, cache: usize, [id, dim]: [&str; 2], sizes: [i64; 3]) -> Value {
        if let Some(rank) = self.scope.gpu.ranks[cache] {
            return rank;
        }
        let mut rank = None;
        for axis in (0..3).rev().filter(|&axis| sizes[axis] > 1) {
            let own = self.id(id, axis);
            rank = Some(rank.map_or(own, |outer| {
                let size =
                    if self.one_in(2) { self.id(dim, axis) } else { self.literal(sizes[axis], &Type::Index) };
                let scaled = self.compute("arith.muli", &[outer, size]);
                self.compute("arith.addi", &[scaled, own])
            }));
        }
        let rank = rank.unwrap_or_else(|| self.id(id, 0));
        *self.scope.gpu.ranks[cache].insert(rank)
    }

    /// The thread's, in its block.
    pub(super) fn rank(&mut self) -> Value {
        self.linear(0, ["thread_id", "block_dim"], self.kernel.shape.block)
    }

    pub(super) fn block_rank(&mut self) -> Value {
        self.linear(1, ["block_id", "grid_dim"], self.kernel.shape.grid)
    }

    /// A place among all threads, from one among the block's.
    pub(super) fn in_grid(&mut self, slot: Value) -> Value {
        if self.kernel.shape.grid == [1; 3] {
            return slot;
        }
        let block = self.block_rank();
        let first = self.compute_with("arith.muli", block, self.kernel.shape.threads());
        self.compute("arith.addi", &[first, slot])
    }

    pub(super) fn lane(&mut self) -> Value {
        if self.one_in(2) {
            return self.id("lane_id", 0);
        }
        let rank = self.rank();
        self.compute_with("arith.remui", rank, SUBGROUP_SIZE)
    }
}

/// Often compared with the edge of its range, which is what analyses of ranges get wrong.
pub fn any(g: &mut Generator) -> Option<()> {
    let names: &[&str] = if g.kernel.shape.cluster.is_some() && g.one_in(2) {
        &["cluster_id", "cluster_dim", "cluster_block_id", "cluster_dim_blocks"]
    } else if g.tries(Feature::UnloweredOps, 3) {
        &["subgroup_id", "num_subgroups", "subgroup_size"]
    } else {
        &["thread_id", "block_id", "block_dim", "grid_dim", "global_id", "lane_id"]
    };
    let (name, axis) = (g.pick(names), g.pick(&[0, 0, 1, 2]));
    let (id, bound) = (g.id(name, axis), g.bound_of(name, axis));
    if g.one_in(3) {
        let edge = bound - g.within(0..=1);
        let (edge, predicate) = (g.literal(edge, &Type::Index), g.within(0..=9));
        let holds = g.compare(predicate, id, edge);
        return g.define(holds);
    }
    g.define_counter(id, Range { first: 0, end: bound + i64::from(!name.ends_with("_id")), step: 1 });
    Some(())
}
