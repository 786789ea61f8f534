//! Where a thread is.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::gpu::LaunchArgument;
use mlir_hunt_ops::{Keyword, View, arith, gpu};

use super::{KERNEL_UPPER_BOUNDS, UNLOWERED_OPS};
use crate::Generator;
use crate::base::Arithmetic;
use crate::dialects::spirv::SPIRV_TARGET;
use crate::operands::Range;

/// The argument of `gpu.launch` that holds the same as this op.
fn launch_argument(name: &str) -> Option<LaunchArgument> {
    Some(match name {
        gpu::BlockId::NAME => LaunchArgument::BlockId,
        gpu::ThreadId::NAME => LaunchArgument::ThreadId,
        gpu::GridDim::NAME => LaunchArgument::GridSize,
        gpu::BlockDim::NAME => LaunchArgument::BlockSize,
        gpu::ClusterId::NAME => LaunchArgument::ClusterId,
        gpu::ClusterDimBlocks::NAME => LaunchArgument::ClusterSize,
        _ => return None,
    })
}

/// The ops that give a count, and so may reach their bound. The others give an id.
const COUNTS: [&str; 6] = [
    gpu::BlockDim::NAME,
    gpu::GridDim::NAME,
    gpu::ClusterDim::NAME,
    gpu::ClusterDimBlocks::NAME,
    gpu::NumSubgroups::NAME,
    gpu::SubgroupSize::NAME,
];

impl Generator<'_, '_> {
    /// The least `upper_bound` that is true of the op.
    fn bound_of(&self, name: &str, axis: usize) -> i64 {
        let shape = self.state.gpu.shape;
        let cluster = shape.cluster.map_or(1, |cluster| cluster[axis]);
        match name {
            gpu::ThreadId::NAME | gpu::BlockDim::NAME => shape.block[axis],
            gpu::BlockId::NAME | gpu::GridDim::NAME => shape.grid[axis],
            gpu::GlobalId::NAME => shape.grid[axis] * shape.block[axis],
            gpu::ClusterId::NAME | gpu::ClusterDim::NAME => shape.grid[axis] / cluster,
            gpu::ClusterBlockId::NAME | gpu::ClusterDimBlocks::NAME => cluster,
            gpu::LaneId::NAME | gpu::SubgroupSize::NAME => shape.subgroup,
            _ => (shape.threads() + shape.subgroup - 1) / shape.subgroup,
        }
    }

    /// The op, or one that stands in for it where nothing is known of subgroups.
    fn available<'n>(&self, name: &'n str) -> &'n str {
        let is_known = self.state.gpu.shape.has_subgroups || gpu::IdOrSize::NAMES.contains(&name);
        if is_known { name } else { gpu::ThreadId::NAME }
    }

    /// An op without a dimension ignores `axis`.
    pub(super) fn id(&mut self, name: &str, axis: usize) -> Value {
        let name = self.available(name);
        let argument =
            launch_argument(name).and_then(|it| Some(it.among(&self.scope.of.gpu.launch_arguments)?[axis]));
        if let Some(argument) = argument.filter(|_| !self.one_in(5)) {
            return argument;
        }
        let bound = self.tries(KERNEL_UPPER_BOUNDS, 2).then(|| match self.one_in(16) {
            true => self.pick(&[i32::MAX.into(), u32::MAX.into(), 1 << 32]),
            false => self.bound_of(name, axis) + self.pick(&[0, 0, 0, 1, 5]),
        });
        let op = if gpu::IdOrSize::NAMES.contains(&name) {
            gpu::IdOrSize::build(name).dimension(gpu::Dimension::ALL[axis]).upper_bound(bound).finish()
        } else {
            gpu::SubgroupIdOrSize::build(name).upper_bound(bound).finish()
        };
        self.emit_one(op, &Type::Index)
    }

    fn linear(&mut self, what: &'static str, [id, dim]: [&str; 2], sizes: [i64; 3]) -> Value {
        if let Some(&(_, rank)) = self.scope.cached.iter().find(|(other, _)| *other == what) {
            return rank;
        }
        let mut rank = None;
        for axis in (0..3).rev().filter(|&axis| sizes[axis] > 1) {
            let own = self.id(id, axis);
            rank = Some(rank.map_or(own, |outer| {
                let size =
                    if self.one_in(2) { self.id(dim, axis) } else { self.literal(sizes[axis], &Type::Index) };
                let scaled = self.compute(arith::MulI::NAME, &[outer, size]);
                self.compute(arith::AddI::NAME, &[scaled, own])
            }));
        }
        let rank = rank.unwrap_or_else(|| self.id(id, 0));
        self.scope.cached.push((what, rank));
        rank
    }

    /// The thread's, in its block.
    pub(super) fn rank(&mut self) -> Value {
        self.linear("thread rank", [gpu::ThreadId::NAME, gpu::BlockDim::NAME], self.state.gpu.shape.block)
    }

    pub(super) fn block_rank(&mut self) -> Value {
        self.linear("block rank", [gpu::BlockId::NAME, gpu::GridDim::NAME], self.state.gpu.shape.grid)
    }

    /// A place among all threads, from one among the block's.
    pub(super) fn in_grid(&mut self, slot: Value) -> Value {
        if self.state.gpu.shape.grid == [1; 3] {
            return slot;
        }
        let block = self.block_rank();
        let first = self.compute_with(arith::MulI::NAME, block, self.state.gpu.shape.threads());
        self.compute(arith::AddI::NAME, &[first, slot])
    }

    pub(super) fn lane(&mut self) -> Value {
        if self.one_in(2) {
            return self.id(gpu::LaneId::NAME, 0);
        }
        let rank = self.rank();
        self.compute_with(arith::RemUI::NAME, rank, self.state.gpu.shape.subgroup)
    }
}

/// Often compared with the edge of its range, which is what analyses of ranges get wrong.
pub fn any(g: &mut Generator) -> Option<()> {
    let names: &[&str] = if g.state.gpu.shape.cluster.is_some() && g.one_in(2) {
        &[gpu::ClusterId::NAME, gpu::ClusterDim::NAME, gpu::ClusterBlockId::NAME, gpu::ClusterDimBlocks::NAME]
    } else if g.tries(UNLOWERED_OPS, 3) || g.tries(SPIRV_TARGET, 4) {
        &[gpu::SubgroupId::NAME, gpu::NumSubgroups::NAME, gpu::SubgroupSize::NAME]
    } else {
        &[
            gpu::ThreadId::NAME,
            gpu::BlockId::NAME,
            gpu::BlockDim::NAME,
            gpu::GridDim::NAME,
            gpu::GlobalId::NAME,
            gpu::LaneId::NAME,
        ]
    };
    let (name, axis) = (g.pick(names), g.pick(&[0, 0, 1, 2]));
    let name = g.available(name);
    let (id, bound) = (g.id(name, axis), g.bound_of(name, axis));
    if g.one_in(3) {
        let edge = bound - g.within(0..=1);
        let edge = g.literal(edge, &Type::Index);
        let holds = g.compare_somehow(id, edge);
        return g.define(holds);
    }
    g.define_counter(id, Range { first: 0, end: bound + i64::from(COUNTS.contains(&name)), step: 1 });
    Some(())
}
