//! `gpu`, for a device whose subgroups have 32 lanes.
//!
//! Work is done at once, in program order, but on a strand that comes only after the host and the op's dependencies.
//! So a missing wait is a race. The threads of a block run in turn from one collective op to the next, each on a
//! strand of its own, and only a barrier orders them.

mod block;
pub mod collectives;
pub mod host;
pub mod ids;
mod launch;
mod printf;
pub mod shared;
mod streams;

use mlir_hunt_ir::Op;
use rustc_hash::FxHashMap;

pub use self::ids::Place;
pub use self::launch::check_known_sizes;
use self::shared::WorkgroupMemory;
use self::streams::Streams;
use super::{Table, declaration, leave};
use crate::race::History;

pub const OPS: Table = &[
    ("gpu.module", declaration),
    ("gpu.func", declaration),
    ("gpu.launch", launch::launch),
    ("gpu.launch_func", launch::launch_function),
    ("gpu.return", leave),
    ("gpu.terminator", leave),
    ("gpu.yield", leave),
    ("gpu.wait", streams::wait),
    ("gpu.printf", printf::printf),
];

const SUBGROUP_SIZE: usize = 32;

#[derive(Default)]
pub struct GpuState<'m> {
    pub streams: Streams,
    /// Of the `gpu.module` whose kernel is running.
    pub symbols: Option<FxHashMap<&'m str, &'m Op>>,
    /// A launch reads this and the end of the program, which unloads the kernels, writes it.
    pub kernels: History<'m>,
    /// Of the block that is running.
    workgroup: WorkgroupMemory<'m>,
}
