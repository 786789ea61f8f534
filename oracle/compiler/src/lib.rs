//! The compiler under test. MLIR, LLVM and the code that they make run only in a worker process, so that a crash or
//! a hang is a [`Failure`] like any other, and costs one case.
//!
//! A [`Compiler`] holds one module at a time: [`Compiler::load`] it, run passes on it, compile it and execute it.
//! The worker is a program that calls [`serve`]. With a [`Toolchain`], other programs compile, and the worker only runs.

#![allow(unsafe_code)]

mod child;
mod code;
mod coverage;
mod death;
mod external;
mod libdevice;
mod linked;
mod process;
mod protocol;
mod snapshot;
mod symbols;
mod worker;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mlir_hunt_ir::Module;
pub use mlir_hunt_runtime::{Device, Ending, Execution, GpuSettings, Schedule, Subject};

pub use crate::child::run_contained;
pub use crate::coverage::{Coverage, Probe, Unit, UnitKind};
use crate::external::External;
pub use crate::external::{Plan, Toolchain};
pub use crate::libdevice::Libdevice;
use crate::linked::Linked;
use crate::protocol::{Action, Loading, Reply};
pub use crate::protocol::{Crash, Diagnostic, Failure, Form, OpNames, OptLevel, StockRun};
use crate::snapshot::Album;
pub use crate::worker::{PlantedFault, serve, serve_with_fault, stock_library};

/// The version of the linked MLIR.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Whether lowered code, or LLVM, takes a function of this name for the library's.
pub fn is_library_name(name: &str) -> bool {
    const C: [&str; 7] = ["memcpy", "memmove", "memset", "memcmp", "abs", "labs", "llabs"];
    const MATH: [&str; 22] = [
        "ceil",
        "copysign",
        "cos",
        "exp",
        "exp2",
        "fabs",
        "floor",
        "fma",
        "fmax",
        "fmaximum",
        "fmin",
        "fminimum",
        "fmod",
        "ldexp",
        "log",
        "pow",
        "rint",
        "round",
        "roundeven",
        "sin",
        "sqrt",
        "trunc",
    ];
    let ours = [mlir_hunt_runtime::checking_symbols(), mlir_hunt_runtime::support_symbols()].concat();
    C.contains(&name)
        || MATH.contains(&name.strip_suffix('f').unwrap_or(name))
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
    /// Reads, prints and runs passes in place of the linked MLIR. A [`Toolchain`] can do more.
    pub opt_tool: Option<PathBuf>,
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
            opt_tool: None,
        }
    }

    /// This very program, even if its file has been replaced since it started.
    pub fn of_this_program() -> Self {
        Self { libdevice: Libdevice::find(), ..Self::new(format!("/proc/{}/exe", std::process::id())) }
    }
}

pub struct Compiler {
    linked: Linked,
    toolchain: Option<Arc<Toolchain>>,
    /// Made when it is first needed.
    external: Option<External>,
    source_bytes: usize,
    held: Held,
    patience: f64,
    loading: Loading,
    /// Whether there is a GPU, once that has been asked.
    has_cuda: Option<bool>,
}

/// What is known here of the module that was loaded last.
#[derive(Default)]
struct Held {
    album: Album,
    /// Whether the album has the module as it is now.
    is_in_album: bool,
    /// Whether the last pass's output was looked at. Then the next one's most likely is, and comes unasked.
    is_watched: bool,
    /// From a toolchain, in place of the album.
    last_text: String,
    /// Text that need not be loaded, because no pass has run since its module was.
    spelling: Option<Vec<u8>>,
}

/// Makes a request whose reply has one shape.
macro_rules! ask {
    ($compiler:expr, $action:expr, $seconds:expr, $shape:pat => $value:expr) => {
        match $compiler.ask($action, $seconds)? {
            $shape => Ok($value),
            _ => Err(out_of_turn()),
        }
    };
}

fn out_of_turn() -> Failure {
    Failure::Broken("a worker answered out of turn".to_owned())
}

/// After a kernel's fault, CUDA refuses every call until the process ends.
fn may_poison(gpu: GpuSettings, run: &Execution) -> bool {
    gpu.device == Device::Cuda
        && match &run.ending {
            Ending::Returned(_) => false,

            // An error that we do not know may be a lasting one. A module that is refused has not run.
            Ending::Unsupported(why) => why.contains("CUDA_ERROR") && !why.starts_with("cuModuleLoad"),
            _ => true,
        }
}

impl Compiler {
    /// The worker starts when it is first needed, and again after it dies.
    pub fn new(command: WorkerCommand) -> Self {
        Self {
            toolchain: command.opt_tool.as_deref().map(Toolchain::of_opt_tool).map(Arc::new),
            linked: Linked { command, process: None, cpu_time: Duration::ZERO },
            external: None,
            source_bytes: 0,
            held: Held::default(),
            patience: 1.0,
            loading: Loading::default(),
            has_cuda: None,
        }
    }

    pub fn command(&self) -> &WorkerCommand {
        &self.linked.command
    }

    /// Has `toolchain` compile, or else the linked MLIR.
    pub fn with_toolchain(self, toolchain: Option<Arc<Toolchain>>) -> Self {
        Self { toolchain, external: None, held: Held::default(), ..self }
    }

    pub fn toolchain(&self) -> Option<&Arc<Toolchain>> {
        self.toolchain.as_ref()
    }

    /// MLIR's own async runtime, of the version under test.
    pub fn async_runtime(&self) -> Option<PathBuf> {
        self.toolchain
            .as_ref()
            .map_or_else(|| Some(stock_library()), |toolchain| toolchain.async_runtime.clone())
    }

    /// Ends the worker, so that nothing of earlier cases can affect the next.
    pub fn restart(&mut self) {
        self.linked.process = None;
        self.external.iter_mut().for_each(External::forget);
    }

    /// Without one, the module and its code are gone.
    pub fn has_worker(&self) -> bool {
        self.linked.process.is_some()
    }

    /// Has the worker tell `probe` what it reaches, until it dies or is restarted.
    pub fn cover(&mut self, probe: &Probe) -> Result<(), Failure> {
        if !self.linked.process.as_ref().is_some_and(|process| process.is_covered) {
            self.ask(Action::Cover(probe.invitation()), self.pass_seconds())?;
            self.linked.process.iter_mut().for_each(|process| process.is_covered = true);
        }
        Ok(())
    }

    /// Multiplies every limit on CPU time.
    pub fn set_patience(&mut self, patience: f64) {
        self.patience = patience;
    }

    /// From now on, generic form may have ops, types and attributes of any dialect.
    pub fn allow_unknown_dialects(&mut self) {
        self.loading.allows_unknown_dialects = true;
    }

    pub fn allows_unknown_dialects(&self) -> bool {
        self.loading.allows_unknown_dialects
    }

    /// Says whether the next modules may be loaded into a context that has seen others, and returns what held before.
    /// That saves loading dialects, and so hides a pass that forgets to load one.
    pub fn share_contexts(&mut self, may_share: bool) -> bool {
        std::mem::replace(&mut self.loading.may_share_context, may_share)
    }

    /// Says what is about to be asked, in any order, so that one process of a toolchain can do it all.
    pub fn foresee(&mut self, plans: Vec<Plan>) -> Result<(), Failure> {
        self.prepare_for(&plans)?.map_or(Ok(()), |(external, linked)| external.foresee(linked, plans))
    }

    /// Says which passes will run on the next module that is loaded.
    pub fn expect(&mut self, passes: impl Iterator<Item = String>) -> Result<(), Failure> {
        if let Some((external, _)) = self.prepare(self.pass_seconds())? {
            external.expected_passes = passes.collect();
        }
        Ok(())
    }

    /// Whether the toolchain can carry out each plan. The linked MLIR is taken to.
    pub fn accepts(&mut self, plans: Vec<Plan>) -> Result<Vec<bool>, Failure> {
        match self.prepare_for(&plans)? {
            Some((external, linked)) => external.accepts(linked, plans),
            None => Ok(vec![true; plans.len()]),
        }
    }

    /// Whether the module's generic form is the linked version's, which is the one that the interpreter knows.
    pub fn is_understood(&mut self) -> Result<bool, Failure> {
        self.prepare(self.pass_seconds())?
            .map_or(Ok(true), |(external, linked)| external.is_understood(linked))
    }

    /// Parses and verifies text or bytecode.
    pub fn load(&mut self, source: &[u8]) -> Result<(), Failure> {
        self.source_bytes = source.len();
        if self.held.spelling.take().is_some_and(|spelling| spelling == source) && self.has_worker() {
            return Ok(());
        }
        self.held = Held::default();
        ask!(self, Action::Load(source.to_vec(), self.loading), self.pass_seconds(), Reply::Done => ())
    }

    /// Says that the module that has just been loaded is this one, so that to load its text next costs nothing.
    pub fn note_loaded(&mut self, module: &Module) {
        if self.toolchain.is_none() && !self.loading.may_share_context {
            self.held.spelling = Some(module.to_string().into_bytes());
        }
    }

    /// The module, without locations, unless it is as it was when this was last asked.
    pub fn module_if_changed(&mut self) -> Result<Option<Module>, Failure> {
        let module = if self.toolchain.is_some() {
            let text = self.print(Form::Generic)?;
            let module = (text != self.held.last_text).then(|| text.parse::<Module>());
            self.held.last_text = text;
            module.transpose().map_err(|error| error.to_string())
        } else {
            if !std::mem::take(&mut self.held.is_in_album) {
                let snapshot =
                    ask!(self, Action::TakeSnapshot, self.pass_seconds(), Reply::Snapshot(it) => it)?;
                self.held.album.add(snapshot);
            }
            self.held.is_watched = true;
            self.held.album.look()
        };
        module.map_err(|error| Failure::Broken(format!("cannot read what MLIR printed: {error}")))
    }

    pub fn print(&mut self, form: Form) -> Result<String, Failure> {
        ask!(self, Action::Print(form), self.pass_seconds(), Reply::Text(text) => text)
    }

    pub fn bytecode(&mut self) -> Result<Vec<u8>, Failure> {
        ask!(self, Action::WriteBytecode, self.pass_seconds(), Reply::Bytes(bytes) => bytes)
    }

    /// Runs one pass, as pipeline text, and verifies the module. Returns the names of the ops that it then holds.
    pub fn run_pass(&mut self, pipeline: &str) -> Result<OpNames, Failure> {
        (self.held.spelling, self.held.is_in_album) = (None, false);
        let (pipeline, seconds) = (pipeline.to_owned(), self.pass_seconds());
        if !std::mem::take(&mut self.held.is_watched) {
            return ask!(self, Action::RunPass(pipeline), seconds, Reply::OpNames(names) => names);
        }
        let action = Action::RunPassAndTakeSnapshot(pipeline);
        let (names, snapshot) =
            ask!(self, action, seconds, Reply::OpNamesAndSnapshot(names, it) => (names, it))?;
        self.held.album.add(snapshot);
        self.held.is_in_album = true;
        Ok(names)
    }

    /// The passes that pipeline text stands for, with all their options.
    pub fn expand(&mut self, pipeline: &str) -> Result<String, Failure> {
        ask!(self, Action::Expand(pipeline.to_owned()), self.pass_seconds(), Reply::Text(text) => text)
    }

    /// Translates the module to LLVM IR, and verifies that.
    pub fn translate(&mut self) -> Result<(), Failure> {
        ask!(self, Action::Translate, self.pass_seconds(), Reply::Done => ())
    }

    /// Makes machine code from the translation.
    pub fn compile(&mut self, level: OptLevel) -> Result<(), Failure> {
        ask!(self, Action::Compile(level), 10.0 * self.pass_seconds(), Reply::Done => ())
    }

    /// Runs the code on the checking runtime, once for each schedule. Returns each different outcome with the
    /// first schedule that had it.
    pub fn execute(
        &mut self,
        schedules: &[Schedule],
        gpu: GpuSettings,
        cpu_time: Duration,
    ) -> Result<Vec<(Schedule, Execution)>, Failure> {
        if gpu.device == Device::Cuda {
            self.open_cuda()?;
        }
        let runs = ask!(self, Action::Execute(schedules.to_vec(), gpu), cpu_time.as_secs_f64(), Reply::Executions(runs) => runs)?;
        if runs.iter().any(|(_, run)| may_poison(gpu, run)) {
            self.restart();
        }
        Ok(runs)
    }

    /// The name of the GPU. Without one, the failure is [`Failure::Broken`].
    pub fn open_cuda(&mut self) -> Result<String, Failure> {
        /// A driver that is not kept loaded takes long to start.
        const SECONDS: f64 = 300.0;
        let opened = self.ask(Action::OpenCuda, SECONDS);
        match opened.map_err(|failure| Failure::Broken(format!("cannot use CUDA: {failure}")))? {
            Reply::Text(name) => Ok(name),
            _ => Err(out_of_turn()),
        }
    }

    /// CUDA where it is present, and otherwise the simulator.
    pub fn best_device(&mut self) -> Device {
        let has_cuda = self.has_cuda.unwrap_or_else(|| self.open_cuda().is_ok());
        if *self.has_cuda.insert(has_cuda) { Device::Cuda } else { Device::Sim }
    }

    /// Runs the code once on MLIR's own async runtime and the C library's heap.
    pub fn execute_on_stock(&mut self, how: StockRun, cpu_time: Duration) -> Result<Execution, Failure> {
        let library = self.async_runtime();
        let library =
            library.ok_or_else(|| Failure::Unlinkable("the toolchain has no async runtime".to_owned()))?;
        ask!(self, Action::ExecuteOnStock(how, library), cpu_time.as_secs_f64(), Reply::Execution(run) => run)
    }

    /// Some hundred times what a pass takes.
    fn pass_seconds(&self) -> f64 {
        1.0 + self.source_bytes as f64 / 20_000.0
    }

    fn prepare_for(&mut self, plans: &[Plan]) -> Result<Option<(&mut External, &mut Linked)>, Failure> {
        self.source_bytes = plans.iter().map(|plan| plan.source.len()).max().unwrap_or(0);
        self.prepare(self.pass_seconds())
    }

    /// Sets the limits for the next step. `None` if the linked MLIR is under test.
    fn prepare(&mut self, seconds: f64) -> Result<Option<(&mut External, &mut Linked)>, Failure> {
        self.linked.cpu_time = Duration::from_secs_f64(seconds * self.patience);
        let Some(toolchain) = self.toolchain.clone() else { return Ok(None) };
        let external = self.external.take().map_or_else(|| External::new(toolchain), Ok)?;
        let external = self.external.insert(external);
        external.set_limits(self.linked.cpu_time, self.loading.allows_unknown_dialects);
        Ok(Some((external, &mut self.linked)))
    }

    fn ask(&mut self, action: Action, seconds: f64) -> Result<Reply, Failure> {
        if !self.has_worker() && self.toolchain.is_none() {
            self.held = Held::default();
        }
        match self.prepare(seconds)? {
            Some((external, linked)) => external.answer(linked, action),
            None => self.linked.ask(action),
        }
    }
}
