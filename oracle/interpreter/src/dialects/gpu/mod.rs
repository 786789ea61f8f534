//! `gpu`, for a device whose subgroups have 32 lanes.
//!
//! Work is done at once, in program order, but on a strand that comes only after the host and the op's dependencies.
//! So a missing wait is a race. The threads of a block run in turn from one collective op to the next, each on a
//! strand of its own, and only a barrier orders them.

mod block;
mod collectives;
mod host;
mod ids;
mod launch;
mod printf;
mod reductions;
mod shared;
mod shuffles;
mod streams;

use mlir_hunt_ir::Module;
use mlir_hunt_ops::gpu;

use self::host::Registrations;
use self::ids::ThreadPosition;
use self::shared::WorkgroupMemory;
use self::streams::Streams;
use crate::dialect::{Dialect, DialectState, Table};
use crate::handlers::{declaration, leave};
use crate::outcome::{Ending, Fault, unspecified};
use crate::race::{History, Mode};

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, collectives::OPS, host::OPS, ids::OPS, shared::OPS],
    on_exit: Some(|step| launch::use_kernels(step, Mode::Write)),
    resolve_callee: Some(launch::check_callee),
    on_failed_assertion: Some(|step| match step.task.state.gpu {
        Some(_) => unspecified("an assertion fails in a kernel"),
        None => Ok(None),
    }),
    before_allocation: Some(shared::check_allocation),
    before_free: Some(|world, allocation| world.state.gpu.registrations.note_free(allocation)),
    resolve_device_global: Some(shared::workgroup_global),
    ..Dialect::DEFAULT
};

const OPS: Table = &[
    (gpu::ModuleOp::NAME, declaration),
    (gpu::Func::NAME, declaration),
    (gpu::Launch::NAME, launch::launch),
    (gpu::LaunchFunc::NAME, launch::launch_function),
    (gpu::Return::NAME, leave),
    (gpu::Terminator::NAME, leave),
    (gpu::Yield::NAME, leave),
    (gpu::Wait::NAME, streams::wait),
    (gpu::Printf::NAME, printf::printf),
];

const SUBGROUP_SIZE: usize = 32;

#[derive(Default)]
pub struct State<'m> {
    streams: Streams,
    registrations: Registrations,
    /// A launch reads this and the end of the program, which unloads the kernels, writes it.
    kernels: History<'m>,
    /// Of the block that is running.
    workgroup: WorkgroupMemory<'m>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facts {
    /// The lowering makes a stream of each chain of tokens, and a blocking wait destroys it. Some chain goes on after
    /// that, or is waited for again.
    pub reuses_streams: bool,
    /// Some chain of tokens leads to no blocking wait, not even through a `gpu.wait async`.
    pub leaves_streams_open: bool,
}

impl DialectState for State<'_> {
    /// `None` unless the task is a thread of a kernel.
    type PerTask = Option<ThreadPosition>;
    type Facts = Facts;

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) -> Facts {
        Facts { reuses_streams: self.streams.is_one_reused, leaves_streams_open: self.streams.is_one_open() }
    }
}
