//! Steps of a pipeline that are written like passes, and test what lies around MLIR's passes.

use mlir_hunt_compiler::{Driver, Failure, Form, OpNames, parse_generic};
use mlir_hunt_ir::Module;

use crate::dialects::Dialect;
use crate::rewrite::Intervention;
use crate::{Pass, Pipeline, round_trip};

/// Prints custom syntax and parses it.
pub const REPARSE: &str = "mlir-hunt-reparse";
pub const REPARSE_BYTECODE: &str = "mlir-hunt-reparse-bytecode";
/// Adds attributes of the LLVM dialect that are true of the program.
pub const DECORATE: &str = "mlir-hunt-decorate";

/// Runs one of these steps, or else a pass of MLIR's, on the module that the compiler holds.
pub fn run_pass(compiler: &mut Driver, pass: &Pass) -> Result<OpNames, Failure> {
    if let Some(step) = Dialect::own_step(&pass.name) {
        return step(compiler);
    }
    match &*pass.name {
        REPARSE => round_trip::through_text(compiler),
        REPARSE_BYTECODE => round_trip::through_bytecode(compiler),
        DECORATE => decorate(compiler, &pass.options),
        _ => match &pass.intervention {
            None => compiler.run_pass(&pass.to_string()),
            Some(Intervention::Trace(tracing)) => compiler.run_traced_pass(&pass.to_string(), tracing),
            Some(Intervention::StopAt(snapshot)) => compiler.load_snapshot(snapshot),
        },
    }
}

/// In the subject's own version.
pub fn held_module(compiler: &mut Driver) -> Result<Module, Failure> {
    parse_generic(&compiler.print(Form::Generic)?)
}

fn decorate(compiler: &mut Driver, options: &[String]) -> Result<OpNames, Failure> {
    let mut module = compiler.module_to_edit()?;
    mlir_hunt_decorator::decorate(&mut module, options).map_err(Failure::BadPipeline)?;
    match compiler.load_module(&module) {
        Err(Failure::Refused(why)) => {
            Err(Failure::BadPipeline(format!("`{DECORATE}` cannot use its options: {}", why.message)))
        }
        loaded => loaded.map(|()| OpNames::of(&module)),
    }
}

impl Pass {
    /// Whether it is a step of mlir-hunt's, which no `mlir-opt` has.
    pub fn is_ours(&self) -> bool {
        self.is_round_trip()
            || self.is_decoration()
            || Dialect::own_step(&self.name).is_some()
            || self.is_own_lowering()
    }

    /// Whether it is a step of ours that the reader of a report cannot leave out.
    pub fn is_own_change(&self) -> bool {
        self.is_ours() && !self.is_round_trip()
    }

    pub fn is_round_trip(&self) -> bool {
        self.name == REPARSE || self.name == REPARSE_BYTECODE
    }

    pub fn is_through_bytecode(&self) -> bool {
        self.name == REPARSE_BYTECODE
    }

    pub fn is_decoration(&self) -> bool {
        self.name == DECORATE
    }
}

impl Pipeline {
    /// Whether a step of ours edits the program on its way down, so that MLIR's tools must start from the result.
    pub fn needs_lowered_file(&self) -> bool {
        self.passes.iter().any(|pass| pass.is_decoration() || Dialect::own_step(&pass.name).is_some())
    }

    /// The last pass, if MLIR's tools can run it only on its own input, because a step of ours has made that.
    pub fn last_pass_behind_ours(&self) -> Option<&Pass> {
        let (last, earlier) = self.passes.split_last()?;
        earlier.iter().any(Pass::is_own_change).then_some(last)
    }

    /// Through text, and then through bytecode.
    pub fn round_trips() -> Self {
        Self { passes: [REPARSE, REPARSE_BYTECODE].map(Pass::named).into() }
    }

    /// Wherever it was written, there is nothing to decorate before the end.
    pub(crate) fn with_decoration_last(mut self) -> Self {
        let first = self.passes.iter().find(|pass| pass.is_decoration()).cloned();
        self.passes.retain(|pass| !pass.is_decoration());
        self.passes.extend(first);
        self
    }
}
