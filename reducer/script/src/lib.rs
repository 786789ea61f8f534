//! Reduces a file against an interestingness script, as `iree-reduce` and `llvm-reduce` do, or against a command
//! that fails.

mod command;
mod defined;
mod endless;
mod judge;
mod process;
mod script;
mod start;
mod tester;
mod text;

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Syntax, Toolchain, WorkerCommand};
use mlir_hunt_reducer::Progress;

pub use crate::command::{Command, CommandLine, Symptom};
use crate::defined::Definedness;
pub use crate::defined::KeepDefined;
use crate::judge::{Judge, TextJudge};
pub use crate::script::Script;
use crate::start::Beginning;
use crate::tester::{Rendering, Tester};

const FIRST_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub enum Test {
    Script(Script),
    Command(Box<Command>),
}

impl Test {
    /// What to call it in a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Script(_) => "script",
            Self::Command(_) => "command",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub test: Test,
    pub keep_defined: KeepDefined,
    /// The function that the test runs, if that is not `main`.
    pub entry_point: Option<String>,
    pub worker: WorkerCommand,
    /// Reads, verifies and prints in place of the linked MLIR.
    pub toolchain: Option<Arc<Toolchain>>,
    /// What to call the test's file. Its extension follows its contents.
    pub file_name: OsString,
    /// For one test. `None` goes by how long the first one takes.
    pub timeout: Option<Duration>,
    pub uses_bytecode: bool,
    pub outputs_bytecode: bool,
    pub jobs: usize,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Oracle(#[from] mlir_hunt_oracle::Error),
    /// The input cannot be read, and is not interesting as text either.
    #[error("{objection}")]
    Unreadable { error: mlir_hunt_oracle::Error, objection: String },
    /// The test and the input are not fit for a reduction.
    #[error("{0}")]
    Unreducible(String),
    #[error("cannot write a candidate: {0}")]
    Io(#[from] std::io::Error),
}

#[non_exhaustive]
pub struct Reduced {
    pub file: Vec<u8>,
    /// Whether candidates had to verify. They need not if the input does not.
    pub is_verified: bool,
    /// Whether the test took back its word on the result.
    pub is_flaky: bool,
    pub timeouts: u64,
}

/// What a reduction has decided as it begins.
pub enum Note<'a> {
    /// How the command must go on failing.
    Keeps(&'a Symptom),
    /// The input is reduced as text. With why it cannot be read, unless it can and only printing it again loses the fault.
    AsText(Option<mlir_hunt_oracle::Error>),
    StaysDefined,
    /// With why the interpreter does not find the input defined.
    NotKnownDefined(&'a str),
}

struct Watch<'a> {
    tell: &'a (dyn Fn(Note) + Sync),
    is_interrupted: &'a (dyn Fn() -> bool + Sync),
    notify: &'a (dyn Fn(Progress) + Sync),
    tests: AtomicU64,
    timeouts: AtomicU64,
}

impl Watch<'_> {
    fn report(&self, best: Option<(&Module, &[u8])>) {
        (self.notify)(Progress { best, ..self.progress() });
    }

    fn progress(&self) -> Progress<'static> {
        Progress { tests: self.tests.load(Ordering::Relaxed), best: None, text: None }
    }
}

pub fn reduce(
    settings: &Settings,
    input: &[u8],
    is_interrupted: &(dyn Fn() -> bool + Sync),
    notify: &(dyn Fn(Progress) + Sync),
    tell: &(dyn Fn(Note) + Sync),
) -> Result<Reduced, Error> {
    let watch = Watch { tell, is_interrupted, notify, tests: AtomicU64::new(0), timeouts: AtomicU64::new(0) };
    let mut first = Tester::new(settings, &watch, settings.timeout.unwrap_or(FIRST_TIMEOUT))?;
    let start = match start::find(&mut first, input)? {
        Beginning::Module(start) => *start,
        Beginning::Text(why) => return reduce_text(first, input, why),
    };
    let definedness = Definedness::of(&mut first, &start)?;
    watch.report(Some((&start.module, &start.file)));
    let mut judge = Judge::new(first.for_all_jobs()?, &start, definedness);
    let best = mlir_hunt_reducer::reduce(start.module, &mut judge);
    judge.error.take().map_or(Ok(()), Err)?;

    let (file, rendering) = (std::mem::take(&mut judge.best_file), start.rendering);
    let is_flaky = !judge.tester().test(&file)? && !is_interrupted();
    let file = for_the_user(judge.tester(), &best, &rendering)?.unwrap_or(file);
    watch.report(None);
    Ok(Reduced {
        file,
        is_verified: rendering.syntax.is_some(),
        is_flaky,
        timeouts: watch.timeouts.load(Ordering::Relaxed),
    })
}

fn reduce_text(tester: Tester, input: &[u8], why: Option<mlir_hunt_oracle::Error>) -> Result<Reduced, Error> {
    if tester.settings.keep_defined == KeepDefined::Always {
        return Err(Error::Unreducible(
            "the input can be reduced only as text, which does not stay defined".to_owned(),
        ));
    }
    (tester.watch.tell)(Note::AsText(why));
    (tester.watch.notify)(Progress { text: Some(input), ..tester.watch.progress() });
    let mut judge = TextJudge { testers: tester.for_all_jobs()? };
    let (file, tester) = (text::reduce(input.to_vec(), &mut judge)?, &judge.testers[0]);
    let is_flaky = !tester.test(&file)? && !(tester.watch.is_interrupted)();
    tester.watch.report(None);
    Ok(Reduced {
        file,
        is_verified: false,
        is_flaky,
        timeouts: tester.watch.timeouts.load(Ordering::Relaxed),
    })
}

/// The result in another syntax than the test had, where that is asked for or is easier to read.
fn for_the_user(tester: &mut Tester, best: &Module, had: &Rendering) -> Result<Option<Vec<u8>>, Error> {
    let settings = tester.settings;
    let mut in_syntax = |syntax| tester.render(best, &Rendering { syntax: Some(syntax), ..had.clone() });
    if settings.outputs_bytecode {
        Ok(in_syntax(Syntax::Bytecode))
    } else if settings.uses_bytecode {
        Ok(in_syntax(Syntax::Custom).or_else(|| in_syntax(Syntax::Generic)))
    } else if had.syntax != Some(Syntax::Custom)
        && let Some(custom) = in_syntax(Syntax::Custom)
    {
        Ok(tester.test(&custom)?.then_some(custom))
    } else {
        Ok(None)
    }
}
