//! How many gangs and threads a compute construct gets.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::acc::{Clauses, Group, Sharing};
use mlir_hunt_ops::{OpExt, acc, arith, func};

use super::Lowering;

/// An implementation may start fewer gangs and lanes than are asked for. These keep simulation quick, and differ from
/// the interpreter's, so that the two check each other.
const MAX_GANGS: [i64; 3] = [4, 2, 2];
const MAX_THREADS: i64 = 33;
const DEFAULT_THREADS: i64 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parallelism {
    /// Several gangs and threads, wherever a construct can use them.
    Full,
    OneThread,
}

#[derive(Clone, Copy, Default)]
pub struct Sizes {
    /// In each dimension.
    pub gangs: [i64; 3],
    /// In a gang.
    pub threads: i64,
}

impl Sizes {
    pub const ONE_THREAD: Self = Self { gangs: [1; 3], threads: 1 };

    pub fn gang_count(self) -> i64 {
        self.gangs.iter().product()
    }
}

impl Lowering<'_> {
    pub fn sizes_for(&self, construct: &Op) -> Sizes {
        if self.parallelism == Parallelism::OneThread || construct.isa::<acc::Serial>() {
            return Sizes::ONE_THREAD;
        }
        let asked = |group, position: usize| {
            Some(self.constant(*construct.clause(group)?.get(position)?).unwrap_or(1).max(1))
        };
        let dimensions =
            if construct.isa::<acc::Parallel>() { 3 } else { is_one_gang_loop(construct).into() };
        let gangs = [0, 1, 2].map(|dimension| match asked(Group::NumGangs, dimension) {
            _ if dimension >= dimensions => 1,
            Some(count) => count.min(MAX_GANGS[dimension]),
            None if dimension == 0 => MAX_GANGS[0],
            None => 1,
        });
        let threads = asked(Group::VectorLength, 0).unwrap_or(DEFAULT_THREADS).min(MAX_THREADS);
        Sizes { gangs, threads: if construct.walk().any(may_use_threads) { threads } else { 1 } }
    }
}

fn may_use_threads(op: &Op) -> bool {
    op.isa::<func::Call>() || op.clause(Group::Worker).is_some() || op.clause(Group::Vector).is_some()
}

/// Whether all that `kernels` does is one independent loop, so that it needs no barrier between gangs.
fn is_one_gang_loop(construct: &Op) -> bool {
    let has_no_effect = |op: &Op| {
        arith::DIALECT.owns(op)
            || acc::is_entry(op)
            || op.isa::<acc::DataBounds>()
            || op.isa::<acc::Terminator>()
    };
    let is_gang_loop = |op: &Op| {
        op.isa::<acc::Loop>()
            && Sharing::of(op, |_| None).is_some_and(|sharing| sharing.gangs(op, None, false) == Some(0))
    };
    let mut work = construct.blocks().flat_map(|block| &block.ops).filter(|op| !has_no_effect(op));
    work.next().is_some_and(is_gang_loop) && work.next().is_none()
}
