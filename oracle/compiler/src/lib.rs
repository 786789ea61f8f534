//! The compiler under test. MLIR, LLVM and the code that they make run only in a worker process, so that a crash or
//! a hang is a [`Failure`] like any other, and costs one case.
//!
//! A [`Driver`] holds one module at a time: load it, run passes on it, compile it and execute it. It has a *subject*,
//! which is the compiler under test, and the linked MLIR as its *reference*, which supplies what the subject lacks and
//! runs all code. The subject is the linked MLIR too, or a [`Toolchain`]: a library or a tool. All three are behind one
//! [trait](interface::Compiler). A worker is a program that calls [`serve`].

#![allow(unsafe_code)]

mod child;
mod cleaner;
mod code;
mod conversion;
mod coverage;
mod death;
mod driver;
mod in_process;
mod installation;
mod interface;
mod libdevice;
mod mappings;
mod process;
mod protocol;
mod snapshot;
mod symbols;
mod tool;
mod toolchain;
mod trace;
mod worker;

use std::ffi::OsString;
use std::path::PathBuf;

pub use mlir_hunt_runtime::{Device, Ending, Execution, GpuSettings, HOST_MEMORY_FAULTS, Schedule, Subject};

pub use crate::child::run_contained;
pub use crate::cleaner::{clean_up, temporary_folder};
pub use crate::conversion::{Understanding, is_replaceable};
pub use crate::coverage::{Coverage, Probe, Unit, UnitKind};
pub use crate::driver::Driver;
pub use crate::installation::{installed_toolchains, upstream_library, upstream_programs};
pub use crate::interface::{BYTECODE_MAGIC, SERIALISATION, parse_generic};
pub use crate::libdevice::Libdevice;
pub use crate::protocol::{
    CodeOptions, Crash, Diagnostic, Failure, Form, OpNames, OptLevel, UpstreamRun, VulkanDevice,
};
pub use crate::tool::{SYMBOLIZER, explain_failure};
pub use crate::toolchain::{Borrowed, Toolchain, ToolchainPaths};
pub use crate::trace::{Attempt, Caller, Outcome, Rewrite, Trace, Tracing};
pub use crate::worker::{PlantedFault, serve, serve_with_fault};

fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the patterns are tested")
}

/// One without a name, which a full disk does not stop.
fn file_in_memory() -> std::io::Result<std::fs::File> {
    Ok(rustix::fs::memfd_create("mlir-hunt", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

/// The version of the linked MLIR.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Whether lowered code, or LLVM, takes a function of this name for the library's.
pub fn is_library_name(name: &str) -> bool {
    const C: [&str; 7] = ["memcpy", "memmove", "memset", "memcmp", "abs", "labs", "llabs"];
    const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs \
        floor fma fmax fmaximum fmin fminimum fmod ldexp log log10 log1p log2 pow rint round roundeven sin sincos sinh \
        sqrt tan tanh trunc";
    let ours = [mlir_hunt_runtime::checking_symbols(), mlir_hunt_runtime::support_symbols()].concat();
    C.contains(&name)
        || MATH.split(' ').any(|function| matches!(name.strip_prefix(function), Some("" | "f")))
        || ours.iter().any(|(symbol, _)| *symbol == name)
}

/// Whether the worker's program still has its symbols.
pub fn can_name_frames(worker: &WorkerCommand) -> bool {
    symbols::has_table(&worker.program)
}

/// How to start a worker.
#[derive(Clone, Debug)]
pub struct WorkerCommand {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// What `gpu-module-to-binary` links into kernels.
    pub libdevice: Option<Libdevice>,
    /// Whether small blocks are overwritten too as they are freed, in workers and tools. That is slower.
    pub overwrites_all_freed_memory: bool,
}

impl WorkerCommand {
    /// The one argument on which a worker's program must call [`serve`].
    pub const ARGUMENT: &str = "worker";

    /// `mlir-hunt` is such a program.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            arguments: vec![Self::ARGUMENT.into()],
            libdevice: None,
            overwrites_all_freed_memory: false,
        }
    }

    /// This very program, even if its file has been replaced since it started.
    pub fn of_this_program() -> Self {
        Self { libdevice: Libdevice::find(), ..Self::new(format!("/proc/{}/exe", std::process::id())) }
    }
}

/// A module that shows whether kernels can be serialised.
pub const EMPTY_KERNELS: &[u8] = b"gpu.module @empty [#nvvm.target] {}";
