//! `gpu`. Subgroups have 32 lanes, unless the program describes a SPIR-V target with another number.
//!
//! Work is done at once, in program order, but on a strand that comes only after the host and the op's dependencies.
//! So a missing wait is a race. The threads of a block run in turn from one collective op to the next, each on a
//! strand of its own, and only a barrier orders them.

mod block;
pub mod collectives;
mod host;
pub mod ids;
mod launch;
pub mod lockstep;
pub mod matrix;
mod printf;
mod reductions;
pub mod shared;
mod shuffles;
mod streams;

use std::cell::OnceCell;

use mlir_hunt_ir::Module;
use mlir_hunt_ops::{gpu, spirv};

use self::collectives::Meeting;
use self::host::Registrations;
use self::ids::ThreadPosition;
use self::shared::WorkgroupMemory;
use self::streams::Streams;
use crate::dialect::{Dialect, DialectState, Table};
use crate::handlers::{declaration, leave};
use crate::outcome::{Ending, Fault, unspecified};
use crate::race::{History, Mode};

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, collectives::OPS, host::OPS, ids::OPS, matrix::OPS, shared::OPS],
    on_exit: Some(|step| launch::use_kernels(step, Mode::Write)),
    resolve_callee: Some(launch::check_callee),
    on_failed_assertion: Some(|step| match step.task.state.gpu {
        Some(_) => unspecified("an assertion fails in a kernel"),
        None => Ok(None),
    }),
    second_reading: Some(lockstep::second_reading),
    resolve_allocation: Some(shared::workgroup_allocation),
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

/// The lanes of a subgroup on NVIDIA's devices.
pub const WARP_SIZE: i64 = 32;

#[derive(Default)]
pub struct State<'m> {
    streams: Streams,
    registrations: Registrations,
    /// A launch reads this and the end of the program, which unloads the kernels, writes it.
    kernels: History<'m>,
    /// Of the block that is running.
    workgroup: WorkgroupMemory<'m>,
    /// What the thread that has just paused waits for.
    meeting: Option<Meeting>,
    target: OnceCell<Option<spirv::Target>>,
    uses_subgroups: bool,
    is_in_lockstep: bool,
    has_failed_meeting: bool,
    repeats: lockstep::Repeats<'m>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facts {
    /// The lowering makes a stream of each chain of tokens, and a blocking wait destroys it. Some chain goes on after
    /// that, or is waited for again.
    pub reuses_streams: bool,
    /// Some chain of tokens leads to no blocking wait, not even through a `gpu.wait async`.
    pub leaves_streams_open: bool,
    /// The size of subgroups, if the result may depend on it.
    pub subgroup_size: Option<i64>,
    /// The lanes of a subgroup race, unless each write of a matrix is theirs together.
    pub needs_lockstep: bool,
    /// The run has ended at an op that threads run together, because some were missing or had other operands.
    pub has_failed_meeting: bool,
}

impl DialectState for State<'_> {
    /// `None` unless the task is a thread of a kernel.
    type PerTask = Option<ThreadPosition>;
    type Facts = Facts;

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) -> Facts {
        let target = self.target.get().copied().flatten();
        Facts {
            reuses_streams: self.streams.is_one_reused,
            leaves_streams_open: self.streams.is_one_open(),
            subgroup_size: self.uses_subgroups.then(|| target.map_or(WARP_SIZE, |it| it.subgroup_size)),
            needs_lockstep: self.is_in_lockstep,
            has_failed_meeting: self.has_failed_meeting,
        }
    }
}
