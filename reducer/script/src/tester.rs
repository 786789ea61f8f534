//! One job: writes a candidate as the script wants it, and asks the script.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use mlir_hunt_compiler::temporary_folder;
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Oracle, Source, Syntax};
use tempfile::TempDir;

use crate::script::Ending;
use crate::{Error, Settings, Watch};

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
        Ok(Self { settings, watch, oracle, timeout, folder: temporary_folder()? })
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
        self.run(file).map(|ending| self.settings.script.accepts(ending))
    }

    /// Fails if the script has lost a program that it needs, which it then shows on the `accepted` file too.
    pub fn test_beside(&self, file: &[u8], accepted: &[u8]) -> Result<bool, Error> {
        // As a shell says that it cannot run a program, or find it.
        let lacks_program =
            |ending: Ending| ending.and_then(|it| it.code()).filter(|code| [126, 127].contains(code));
        let ending = self.run(file)?;
        if lacks_program(ending).is_some()
            && let Some(code) = lacks_program(self.run(accepted)?)
        {
            return Err(Error::Unreducible(format!(
                "the script now exits with {code}, also for a file that it has accepted: a program that it runs is gone. The best so far is kept"
            )));
        }
        Ok(self.settings.script.accepts(ending))
    }

    fn run(&self, file: &[u8]) -> Result<Ending, Error> {
        let ending =
            self.settings.script.run(&self.hand_over(file)?, self.timeout, self.watch.is_interrupted)?;
        self.watch
            .timeouts
            .fetch_add(u64::from(ending.is_none() && !(self.watch.is_interrupted)()), Ordering::Relaxed);
        Ok(ending)
    }

    /// The script gets a copy even of the input, since it may change its file.
    pub fn hand_over(&self, file: &[u8]) -> Result<PathBuf, Error> {
        let extension = if Source::is_bytecode_file(file) { "mlirbc" } else { "mlir" };
        let path = self.folder.path().join(&self.settings.file_name).with_extension(extension);
        std::fs::write(&path, file)?;
        self.watch.tests.fetch_add(1, Ordering::Relaxed);
        Ok(path)
    }
}
