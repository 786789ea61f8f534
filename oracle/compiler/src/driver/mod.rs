//! Takes a module through a subject: load it, run passes, compile and execute.
//!
//! A [`Module`] is always in the reference's version, and text in the subject's. The driver [converts](crossing) between
//! them, and has the reference [do](borrowing) what the subject cannot.

mod aside;
mod borrowing;
mod crossing;
mod execution;
mod tracing;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use mlir_hunt_ir::{Module, ParseError};

use self::aside::Aside;
use self::crossing::Crossing;
pub(crate) use self::crossing::answer;
pub(crate) use self::execution::may_poison;
use crate::code::Code;
use crate::coverage::Probe;
use crate::in_process::InProcess;
use crate::interface::{Compiler, parse_generic};
use crate::protocol::{CodeOptions, Diagnostic, Failure, Form, Loading, OpNames};
use crate::{Toolchain, Trace, Understanding, WorkerCommand};

pub struct Driver {
    reference: InProcess,
    /// `None` if the reference is the subject.
    toolchain: Option<Arc<Toolchain>>,
    /// The toolchain's, made when it is first needed.
    subject: Option<Box<dyn Compiler>>,
    crossing: Crossing,
    aside: Aside,
    /// Those that are expected to run on the module.
    passes_ahead: VecDeque<String>,
    /// Whether those are meant for the next module that is loaded.
    is_announced: bool,
    source_bytes: usize,
    /// It need not be loaded, because no pass has run since it was read.
    loaded: Option<Module>,
    /// Whether the reference has the module's LLVM IR, and not the subject.
    is_translation_borrowed: bool,
    code: Option<Code>,
    timeout_factor: f64,
    loading: Loading,
    /// Whether there is a GPU, or why not, once that has been asked.
    cuda: Option<Result<(), String>>,
    vulkan: Option<Result<crate::VulkanDevice, String>>,
    /// Of the last pass that was traced.
    trace: Option<Trace>,
}

impl Driver {
    /// For the linked MLIR. A worker starts when it is first needed, and again after it dies.
    pub fn new(command: WorkerCommand) -> Self {
        crate::cleaner::appoint(&command);
        Self {
            reference: InProcess::linked(command),
            toolchain: None,
            subject: None,
            crossing: Crossing::default(),
            aside: Aside::default(),
            passes_ahead: VecDeque::new(),
            is_announced: false,
            source_bytes: 0,
            loaded: None,
            is_translation_borrowed: false,
            code: None,
            timeout_factor: 1.0,
            loading: Loading::default(),
            cuda: None,
            vulkan: None,
            trace: None,
        }
    }

    /// Makes `toolchain` the subject, or else the linked MLIR.
    pub fn with_toolchain(self, toolchain: Option<Arc<Toolchain>>) -> Self {
        let (crossing, aside) = Default::default();
        Self { toolchain, subject: None, crossing, aside, loaded: None, ..self }
    }

    pub fn command(&self) -> &WorkerCommand {
        &self.reference.command
    }

    pub fn toolchain(&self) -> Option<&Arc<Toolchain>> {
        self.toolchain.as_ref()
    }

    /// Ends the workers, so that nothing of earlier cases can affect the next.
    pub fn restart(&mut self) {
        self.reference.restart();
        self.subject.iter_mut().for_each(|subject| subject.restart());
    }

    /// Has the subject tell `probe` what it reaches, until its worker dies or is restarted.
    pub fn cover(&mut self, probe: &Probe) -> Result<(), Failure> {
        self.subject()?.cover(probe)
    }

    /// Multiplies every limit on CPU time.
    pub fn set_timeout_factor(&mut self, factor: f64) {
        self.timeout_factor = factor;
    }

    /// Whether generic form may have ops, types and attributes of any dialect. Such a module is the subject's own, and is not
    /// converted.
    pub fn set_allows_unknown_dialects(&mut self, allows: bool) {
        (self.loading.allows_unknown_dialects, self.loaded) = (allows, None);
    }

    pub fn allows_unknown_dialects(&self) -> bool {
        self.loading.allows_unknown_dialects
    }

    /// Says whether the next modules may be loaded into a context that has seen others, and returns what held before.
    /// That saves loading dialects, and so hides a pass that forgets to load one.
    pub fn share_contexts(&mut self, may_share: bool) -> bool {
        std::mem::replace(&mut self.loading.may_share_context, may_share)
    }

    pub fn shares_contexts(&self) -> bool {
        self.loading.may_share_context
    }

    /// Says which passes will run next, on the module that is about to be loaded. That changes no answer.
    pub fn expect(&mut self, passes: impl Iterator<Item = String>) {
        (self.passes_ahead, self.is_announced) = (passes.collect(), true);
    }

    /// Has the subject parse and verify its own text or bytecode.
    pub fn load(&mut self, source: &[u8]) -> Result<(), Failure> {
        self.begin_module();
        self.hand_over(source)
    }

    fn begin_module(&mut self) {
        if !std::mem::take(&mut self.is_announced) {
            self.passes_ahead.clear();
        }
    }

    fn hand_over(&mut self, source: &[u8]) -> Result<(), Failure> {
        (self.source_bytes, self.loaded) = (source.len(), None);
        let ahead = self.passes_for_the_subject();
        self.subject()?.load(source, &ahead)
    }

    pub fn load_module(&mut self, module: &Module) -> Result<(), Failure> {
        self.begin_module();
        if self.loaded.take().is_some_and(|loaded| loaded == *module) && self.reference.has_worker() {
            return Ok(());
        }
        if self.converts() { self.export(module) } else { self.hand_over(module.to_string().as_bytes()) }
    }

    /// Loads a user's file, which may be in the subject's syntax or in the reference's.
    pub fn read(&mut self, source: &[u8], form: Form) -> Result<Module, Failure> {
        let module = match self.load(source) {
            Err(refusal @ (Failure::Refused(_) | Failure::Crash(_))) if self.converts() => {
                self.read_on_reference(source, form)?.ok_or(refusal)?
            }
            loaded => {
                let generic = loaded.and_then(|()| self.print(form))?;
                let module = generic.parse().map_err(|error: ParseError| {
                    let message = format!("cannot read this in generic form: {}", error.message);
                    Failure::Refused(Diagnostic { message, ..Diagnostic::default() })
                });
                self.import(module?)?
            }
        };
        if self.toolchain.is_none() && !self.loading.may_share_context && form == Form::Located {
            self.loaded = Some(module.clone());
        }
        Ok(module)
    }

    /// `form` says whether it has locations.
    pub fn module(&mut self, form: Form) -> Result<Module, Failure> {
        let module = parse_generic(&self.print(form)?)?;
        self.import(module)
    }

    /// The same, for one that will only be changed and loaded again. The reference need not be able to read it.
    pub fn module_to_edit(&mut self) -> Result<Module, Failure> {
        let module = parse_generic(&self.print(Form::Generic)?)?;
        Ok(self.converted(module))
    }

    /// The module, without locations, unless it is as it was when this was last asked.
    pub fn module_if_changed(&mut self) -> Result<Option<Module>, Failure> {
        self.subject()?.snapshot()?.map(|module| self.import(module)).transpose()
    }

    /// Whether [`Self::module_if_changed`] would give one. This counts as asking it.
    pub fn has_changed(&mut self) -> Result<bool, Failure> {
        Ok(self.subject()?.snapshot()?.is_some())
    }

    /// Whether the module means to the interpreter what it means to the subject.
    pub fn understanding(&mut self, module: &Module) -> Result<Understanding, Failure> {
        if self.toolchain.is_some() { self.check_on_reference(module) } else { Ok(Understanding::Full) }
    }

    pub fn print(&mut self, form: Form) -> Result<String, Failure> {
        self.subject()?.print(form)
    }

    pub fn bytecode(&mut self) -> Result<Vec<u8>, Failure> {
        self.subject()?.bytecode()
    }

    /// Runs one pass, as pipeline text, and verifies the module. Returns the names of the ops that it then holds.
    pub fn run_pass(&mut self, pipeline: &str) -> Result<OpNames, Failure> {
        self.loaded = None;
        if self.passes_ahead.pop_front().is_none_or(|expected| expected != pipeline) {
            self.passes_ahead.clear();
        }
        if self.borrows_pass(pipeline) {
            self.serialise_on_reference(pipeline)
        } else {
            self.subject()?.run_pass(pipeline)
        }
    }

    /// The passes that pipeline text stands for, with all their options.
    pub fn expand(&mut self, pipeline: &str) -> Result<String, Failure> {
        self.subject()?.expand(pipeline)
    }

    /// Makes machine code from the [translation](Self::translate).
    pub fn compile(&mut self, options: impl Into<CodeOptions>) -> Result<(), Failure> {
        let (cpu_time, loading) = (10 * self.pass_time(), self.loading);
        let compiler = if self.is_translation_borrowed { self.reference() } else { self.subject()? };
        compiler.configure(cpu_time, loading);
        self.code = Some(compiler.emit_code(options.into())?);
        Ok(())
    }

    fn converts(&self) -> bool {
        self.toolchain.is_some() && !self.loading.allows_unknown_dialects
    }

    /// Some hundred times what a pass takes.
    fn pass_time(&self) -> Duration {
        Duration::from_secs_f64((1.0 + self.source_bytes as f64 / 20_000.0) * self.timeout_factor)
    }

    /// With the limits of one pass.
    fn reference(&mut self) -> &mut InProcess {
        self.reference.configure(self.pass_time(), self.loading);
        &mut self.reference
    }

    /// With the limits of one pass.
    fn subject(&mut self) -> Result<&mut dyn Compiler, Failure> {
        let Some(toolchain) = &self.toolchain else { return Ok(self.reference()) };
        let mut subject = self.subject.take().map_or_else(|| toolchain.start(&self.reference.command), Ok)?;
        subject.configure(self.pass_time(), self.loading);
        Ok(&mut **self.subject.insert(subject))
    }
}
