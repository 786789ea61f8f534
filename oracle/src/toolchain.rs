//! What changes when another build of MLIR is under test: cases go in batches, and version drift is no finding.

use std::path::PathBuf;
use std::sync::Arc;

use mlir_hunt_compiler::{Compiler, Failure, Plan, Toolchain};
use mlir_hunt_ir::Module;

use crate::{Case, Error, Finding, Kind, Oracle, Pass, Verdict};

/// With so many, starting `mlir-opt` is about a tenth of its work.
const BATCH_SIZE: usize = 32;

/// One of our own steps loads the module anew, so no process can go past it.
fn in_one_process(passes: &[Pass]) -> impl Iterator<Item = String> {
    passes.iter().take_while(|pass| !pass.is_ours()).map(Pass::to_string)
}

fn plan_for(program: &Module, passes: &[Pass], is_compiled: bool) -> Plan {
    Plan {
        source: program.to_string().into_bytes(),
        passes: in_one_process(passes).collect(),
        translates: is_compiled && !passes.iter().any(Pass::is_ours),
    }
}

/// Loads a program on which these passes are about to run.
pub fn load_for(compiler: &mut Compiler, program: &Module, passes: &[Pass]) -> Result<(), Failure> {
    compiler.expect(in_one_process(passes))?;
    compiler.load(program.to_string().as_bytes())
}

/// Before the pass at `step` runs.
pub fn expect_rest(compiler: &mut Compiler, passes: &[Pass], step: usize) -> Result<(), Failure> {
    if passes[step].is_ours() { compiler.expect(in_one_process(&passes[step + 1..])) } else { Ok(()) }
}

/// The linked MLIR, as findings record it.
pub fn toolchain() -> String {
    format!("MLIR {}", mlir_hunt_compiler::version())
}

impl Oracle {
    /// Tests `toolchain`, or else the linked MLIR.
    pub fn with_toolchain(self, toolchain: Option<Arc<Toolchain>>) -> Self {
        Self { compiler: self.compiler.with_toolchain(toolchain), linked: None, has_pass: Default::default() }
    }

    pub fn toolchain(&self) -> Option<&Toolchain> {
        self.compiler.toolchain().map(|toolchain| &**toolchain)
    }

    /// The compiler under test, as findings record it.
    pub fn compiler_name(&self) -> String {
        self.toolchain().map_or_else(toolchain, Toolchain::name)
    }

    /// MLIR's own async runtime, of the version under test.
    pub fn async_runtime(&self) -> Option<PathBuf> {
        self.compiler.async_runtime()
    }

    fn has_toolchain(&self) -> bool {
        self.toolchain().is_some()
    }

    /// How many cases are best given to [`Self::foresee`] at once.
    pub fn batch_size(&self) -> usize {
        if self.has_toolchain() && !self.compiler.allows_unknown_dialects() { BATCH_SIZE } else { 1 }
    }

    /// Says which cases are judged next. That changes no verdict, and saves a toolchain's processes.
    pub fn foresee<'c>(&mut self, cases: impl IntoIterator<Item = &'c Case>) -> Result<(), Error> {
        if self.has_toolchain() {
            let plan = |case: &Case| plan_for(&case.program, &case.pipeline.passes, case.execution.is_some());
            self.compiler.foresee(cases.into_iter().map(plan).collect())?;
        }
        Ok(())
    }

    /// For each program, whether the toolchain reads it as it is meant, and its passes succeed.
    pub fn accepts(&mut self, trials: &[(&Module, &[Pass])]) -> Result<Vec<bool>, Error> {
        Ok(self
            .compiler
            .accepts(trials.iter().map(|(program, passes)| plan_for(program, passes, false)).collect())?)
    }

    /// An oracle for the linked MLIR, if that is not the one under test.
    pub fn linked(&mut self) -> Option<&mut Self> {
        let worker = self.has_toolchain().then(|| self.compiler.command().clone())?;
        Some(self.linked.get_or_insert_with(|| Box::new(Self::new(worker).with_toolchain(None))))
    }

    /// For questions that any version answers alike: the linked MLIR, unless dialects may be the toolchain's own.
    pub fn quickest(&mut self) -> &mut Self {
        if self.compiler.allows_unknown_dialects() || !self.has_toolchain() {
            return self;
        }
        self.linked().expect("there is a toolchain")
    }

    pub(crate) fn has_other_version(&self) -> bool {
        self.toolchain().is_some_and(|toolchain| !toolchain.is_of_linked_release())
    }

    /// Whether a complaint about the input is only that this version lacks something that the linked one has.
    pub(crate) fn is_input_only_here(&mut self, case: &Case) -> bool {
        self.has_other_version()
            && self.linked().is_some_and(|linked| {
                linked.verifies(&case.program) && linked.validate(&case.pipeline.passes).is_ok()
            })
    }

    /// What a route promises that a pass lowers is known only of the linked version. So another's refusal counts only
    /// if the linked MLIR refuses too, or does not have the pass.
    pub(crate) fn excuse_drift(&mut self, case: &Case, finding: Finding) -> Result<Verdict, Error> {
        let may_be_drift = finding.kind == Kind::Rejected && self.has_other_version();
        let Some(linked) = self.linked().filter(|_| may_be_drift) else { return Ok(finding.into()) };
        let blamed = case.pipeline.passes.iter().find(|pass| pass.name == finding.pass);
        let is_users_own = blamed.is_some_and(|pass| !linked.knows(std::slice::from_ref(pass)));
        let is_shared = |there: Finding| (there.kind, &there.pass) == (finding.kind, &finding.pass);
        if is_users_own || linked.judge(case).ok().and_then(Verdict::into_finding).is_some_and(is_shared) {
            return Ok(finding.into());
        }
        Err(Failure::Drift(finding.symptom()).into())
    }
}
