//! Reduces a file against an interestingness script, as `iree-reduce` and `llvm-reduce` do.

mod endless;
mod judge;
mod script;
mod start;
mod tester;
mod text;

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Source, Syntax, Toolchain, WorkerCommand};
use mlir_hunt_reducer::Progress;

use crate::judge::Judge;
pub use crate::script::Script;

use crate::tester::{Rendering, Tester};

const FIRST_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone, Debug)]
pub struct Settings {
    pub script: Script,
    pub worker: WorkerCommand,
    /// Reads, verifies and prints in place of the linked MLIR.
    pub toolchain: Option<Arc<Toolchain>>,
    /// What to call the script's file. Its extension follows its contents.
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
    /// The script and the input are not fit for a reduction.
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
    /// Whether the script took back its word on the result.
    pub is_flaky: bool,
    pub timeouts: u64,
}

struct Watch<'a> {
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
) -> Result<Reduced, Error> {
    let watch = Watch { is_interrupted, notify, tests: AtomicU64::new(0), timeouts: AtomicU64::new(0) };
    let mut first = Tester::new(settings, &watch, settings.timeout.unwrap_or(FIRST_TIMEOUT))?;
    let start = match start::find(&mut first, input) {
        Err(Error::Oracle(_)) if first.oracle.is_killed_by(&Source::whole(input)) => {
            return reduce_text(first, input);
        }
        start => start?,
    };
    watch.report(Some((&start.module, &start.file)));
    let mut testers = (1..settings.jobs)
        .map(|_| Tester::new(settings, &watch, first.timeout))
        .collect::<Result<Vec<_>, _>>()?;
    testers.push(first);
    let mut judge = Judge::new(testers, &start);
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

fn reduce_text(mut tester: Tester, input: &[u8]) -> Result<Reduced, Error> {
    start::check_on_text(&mut tester, input)?;
    (tester.watch.notify)(Progress { text: Some(input), ..tester.watch.progress() });
    let file = text::reduce(&tester, input.to_vec())?;
    let is_flaky = !tester.test(&file)? && !(tester.watch.is_interrupted)();
    tester.watch.report(None);
    Ok(Reduced {
        file,
        is_verified: false,
        is_flaky,
        timeouts: tester.watch.timeouts.load(Ordering::Relaxed),
    })
}

/// The result in another syntax than the script had, where that is asked for or is easier to read.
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
