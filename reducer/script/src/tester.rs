//! One job: writes a candidate as the test wants it, and asks the test.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use mlir_hunt_compiler::temporary_folder;
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Oracle, Source, Syntax};
use tempfile::TempDir;

use crate::process::{Limits, Run};
use crate::{Command, Error, Settings, Test, Watch};

/// How candidates become files.
#[derive(Clone)]
pub struct Rendering {
    /// `None` is generic form that no verifier has seen.
    pub syntax: Option<Syntax>,
    /// The input's `mlir_reproducer`, which the script may want.
    pub reproducer: String,
}

pub struct Tester<'a> {
    pub settings: &'a Settings,
    pub watch: &'a Watch<'a>,
    pub oracle: Oracle,
    pub timeout: Duration,
    folder: TempDir,
}

impl<'a> Tester<'a> {
    pub fn new(settings: &'a Settings, watch: &'a Watch<'a>, timeout: Duration) -> Result<Self, Error> {
        let mut oracle = Oracle::new(settings.worker.clone()).with_toolchain(settings.toolchain.clone());
        oracle.allow_unknown_dialects();
        let folder = temporary_folder()?;
        if let Test::Command(_) = settings.test {
            Command::set_up(folder.path())?;
        }
        Ok(Self { settings, watch, oracle, timeout, folder })
    }

    /// This one, and those for the other jobs.
    pub fn for_all_jobs(self) -> Result<Vec<Self>, Error> {
        let others = (1..self.settings.jobs).map(|_| Self::new(self.settings, self.watch, self.timeout));
        let mut testers = others.collect::<Result<Vec<_>, _>>()?;
        testers.push(self);
        Ok(testers)
    }

    /// `None` if it does not verify, or cannot be read back.
    pub fn render(
        &mut self,
        module: &Module,
        Rendering { syntax, reproducer }: &Rendering,
    ) -> Option<Vec<u8>> {
        let mut file = match *syntax {
            Some(syntax) => self.oracle.write(module, syntax).ok()?,
            None => module.to_string().into_bytes(),
        };
        if *syntax != Some(Syntax::Bytecode) {
            file.extend(reproducer.as_bytes());
        }
        Some(file)
    }

    pub fn test(&self, file: &[u8]) -> Result<bool, Error> {
        Ok(self.run(file, false)?.is_interesting)
    }

    /// Fails if the test has lost a program that it needs, which it then shows on the `accepted` file too.
    pub fn test_beside(&self, file: &[u8], accepted: &[u8]) -> Result<bool, Error> {
        // As a shell says that it cannot run a program, or find it.
        let lacks_program =
            |run: &Run| run.ending.and_then(|it| it.code()).filter(|code| [126, 127].contains(code));
        let run = self.run(file, false)?;
        if lacks_program(&run).is_some()
            && let Some(code) = lacks_program(&self.run(accepted, false)?)
        {
            return Err(Error::Unreducible(format!(
                "the {} now exits with {code}, also for a file that it has accepted: a program that it runs is gone. The best so far is kept",
                self.settings.test.noun()
            )));
        }
        Ok(run.is_interesting)
    }

    /// What a script prints is heard only if somebody `listens`.
    pub fn run(&self, file: &[u8], listens: bool) -> Result<Run, Error> {
        let (path, limits) = (
            self.hand_over(file)?,
            Limits { timeout: self.timeout, is_cancelled: self.watch.is_interrupted },
        );
        let run = match &self.settings.test {
            Test::Script(script) => script.run(&path, listens, limits)?,
            Test::Command(command) => command.run(&path, limits)?,
        };
        let has_timed_out = run.ending.is_none() && !(self.watch.is_interrupted)();
        self.watch.timeouts.fetch_add(has_timed_out.into(), Ordering::Relaxed);
        Ok(run)
    }

    /// The test gets a copy even of the input, since it may change its file.
    fn hand_over(&self, file: &[u8]) -> Result<PathBuf, Error> {
        let extension = if Source::is_bytecode_file(file) { "mlirbc" } else { "mlir" };
        let path =
            std::path::absolute(self.folder.path())?.join(&self.settings.file_name).with_extension(extension);
        std::fs::write(&path, file)?;
        self.watch.tests.fetch_add(1, Ordering::Relaxed);
        Ok(path)
    }
}
