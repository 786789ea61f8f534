//! What a supervisor and its worker say to each other.

use std::fmt;
use std::io::{self, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::{OpExt, gpu};
use mlir_hunt_runtime::{Execution, GpuSettings, Schedule};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::code::Code;
use crate::coverage::Configuration;
use crate::snapshot::Snapshot;

/// A build of MLIR for a worker to load, in place of the linked one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Library {
    pub path: PathBuf,
    /// The functions to call, in order.
    pub registrations: Vec<(Registration, String)>,
    pub plugins: Vec<PathBuf>,
}

/// What a function of a library does, and so which type it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Registration {
    /// Adds dialects to the registry that it is given.
    Dialects,
    /// Returns the handle of one.
    Dialect,
    /// Takes nothing.
    Passes,
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub action: Action,
    pub cpu_time: Duration,
}

#[derive(Serialize, Deserialize)]
pub enum Action {
    Load(#[serde(with = "serde_bytes")] Vec<u8>, Loading),
    Print(Form),
    TakeSnapshot,
    WriteBytecode,
    RunPass(String),
    RunPassAndTakeSnapshot(String),
    /// With the plan of the hooks.
    RunTracedPass(String, String),
    Expand(String),
    Translate,
    /// Takes the place of a translation.
    LoadLlvmIr(String),
    EmitCode(CodeOptions),
    Execute(Code, Vec<Schedule>, GpuSettings),
    OpenCuda,
    OpenVulkan,
    /// With the library of the runtime.
    ExecuteOnUpstream(Code, UpstreamRun, PathBuf),
    Cover(Configuration),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Loading {
    pub allows_unknown_dialects: bool,
    /// Whether a context that has seen other modules will do.
    pub may_share_context: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Vulkan(VulkanDevice),
    Done,
    /// This MLIR has no way to do that.
    Lacking,
    Code(Code),
    Text(String),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Snapshot(Snapshot),
    OpNames(OpNames),
    OpNamesAndSnapshot(OpNames, Snapshot),
    Executions(Vec<(Schedule, Execution)>),
    Execution(Execution),
}

pub type Response = Result<Reply, Failure>;

/// The names of a module's ops, each once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpNames {
    pub all: Vec<String>,
    /// Of those inside a `gpu.module`.
    pub on_device: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Custom,
    Generic,
    /// Generic, with each op's place in the loaded source.
    Located,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OptLevel {
    #[default]
    O0,
    O1,
    O2,
    O3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeOptions {
    pub level: OptLevel,
    /// Whether to leave this processor's extensions unused.
    pub is_generic_cpu: bool,
}

impl From<OptLevel> for CodeOptions {
    fn from(level: OptLevel) -> Self {
        Self { level, is_generic_cpu: false }
    }
}

/// How to run on MLIR's own runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UpstreamRun {
    /// Held to one core, without preemption on wake-up, it takes the same schedule nearly every time.
    pub on_one_core: bool,
    /// Whether tasks that outlive `main` get to finish before the runtime is shut down. `mlir-runner` does not wait.
    pub lets_tasks_finish: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Failure {
    /// MLIR said no, to the input or in a pass.
    #[error("{}", .0.message)]
    Refused(Diagnostic),
    /// The step succeeded, but what it made does not verify.
    #[error("{}", .0.message)]
    InvalidIr(Diagnostic),
    #[error("{0}")]
    BadPipeline(String),
    /// The code needs a symbol that nothing here supplies.
    #[error("{0}")]
    Unlinkable(String),
    #[error("{0}")]
    Crash(Crash),
    #[error("it does not finish within its CPU time")]
    Hang,
    /// Too much memory, output or waiting, none of which proves a fault.
    #[error("{0}")]
    Limit(String),
    /// The toolchain is of another version than the linked MLIR, and the difference matters here.
    #[error("the toolchain differs from the linked MLIR: {0}")]
    Drift(String),
    /// A fault of ours, or of the machine.
    #[error("{0}")]
    Broken(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    /// As MLIR prints it.
    pub location: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    /// The signal's name, or the exit status.
    pub cause: String,
    /// The last thing that the worker printed, such as a failed assertion.
    pub message: String,
    /// Function names, innermost first. Frames of the system's libraries and of JIT code are left out.
    pub frames: Vec<String>,
}

impl Action {
    pub fn begins_a_case(&self) -> bool {
        matches!(self, Self::Load(..) | Self::LoadLlvmIr(_))
    }
}

impl OpNames {
    pub fn has_dialect(&self, namespace: &str) -> bool {
        self.all.iter().any(|name| name.split('.').next() == Some(namespace))
    }

    pub fn of(module: &Module) -> Self {
        let names = |ops: &mut dyn Iterator<Item = &Op>| {
            ops.map(|op| &*op.name).unique().sorted().map(str::to_owned).collect()
        };
        let mut on_device = module.body().iter().filter(|op| op.isa::<gpu::ModuleOp>()).flat_map(Op::walk);
        Self { all: names(&mut module.ops()), on_device: names(&mut on_device) }
    }
}

impl OptLevel {
    pub const ALL: [Self; 4] = [Self::O0, Self::O1, Self::O2, Self::O3];
}

impl fmt::Display for OptLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "O{}", *self as u8)
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        if self.message.is_empty() { Ok(()) } else { write!(f, ": {}", self.message) }
    }
}

pub fn send(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; size_of::<u32>()]).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - size_of::<u32>()).map_err(io::Error::other)?;
    frame[..size_of::<u32>()].copy_from_slice(&length.to_le_bytes());
    stream.write_all(&frame)
}

/// Fails with [`io::ErrorKind::WouldBlock`] if nothing comes within `timeout`.
pub fn await_message<T: DeserializeOwned>(
    stream: &mut BufReader<UnixStream>,
    timeout: Option<Duration>,
) -> io::Result<T> {
    let length = await_length(stream, timeout)?;
    receive_body(stream, length)
}

pub fn await_length(stream: &mut BufReader<UnixStream>, timeout: Option<Duration>) -> io::Result<usize> {
    // Asleep in `read`, this side would also be woken, for nothing, when the other takes its last message.
    let timeout = timeout.map(Timespec::try_from).transpose().map_err(io::Error::other)?;
    let wait = || poll(&mut [PollFd::new(stream.get_ref(), PollFlags::IN)], timeout.as_ref());
    if rustix::io::retry_on_intr(wait)? == 0 {
        return Err(io::ErrorKind::WouldBlock.into());
    }
    receive_length(stream)
}

pub fn receive<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let length = receive_length(stream)?;
    receive_body(stream, length)
}

fn receive_length(stream: &mut impl Read) -> io::Result<usize> {
    let mut length = [0; size_of::<u32>()];
    stream.read_exact(&mut length).map(|()| u32::from_le_bytes(length) as usize)
}

pub fn receive_body<T: DeserializeOwned>(stream: &mut impl Read, length: usize) -> io::Result<T> {
    let mut body = vec![0; length];
    stream.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VulkanDevice {
    pub name: String,
    pub subgroup_size: u32,
}
