//! A command that fails, as the test.

mod line;
mod symptom;

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::OnceLock;

use mlir_hunt_compiler::SYMBOLIZER;

pub use self::line::CommandLine;
pub use self::symptom::Symptom;
use crate::Error;
use crate::process::{self, Limits, Listener, Run};

const SYMBOLIZER_NAME: &str = ".symbolizer";

#[derive(Clone, Debug)]
pub struct Command {
    pub(crate) line: CommandLine,
    /// What it must print, whichever way it ends.
    pub(crate) message: Option<String>,
    /// Without a message, it must fail as it did in its first run.
    pub(crate) symptom: OnceLock<Option<Symptom>>,
}

impl Command {
    pub fn new(line: CommandLine, message: Option<String>) -> Self {
        Self { line, message, symptom: OnceLock::new() }
    }

    pub fn program(&self) -> &Path {
        &self.line.program
    }

    /// Once for each job, before there are threads whose children could hold the script open.
    pub(crate) fn set_up(folder: &Path) -> io::Result<()> {
        let mut script =
            File::options().create_new(true).write(true).mode(0o700).open(folder.join(SYMBOLIZER_NAME))?;
        script.write_all(SYMBOLIZER.as_bytes())
    }

    /// `file` lies in the job's folder, which is [set up](Self::set_up).
    pub(crate) fn run(&self, file: &Path, limits: Limits) -> Result<Run, Error> {
        let job = file.parent().unwrap_or(file);
        let (folder, symbolizer) =
            (tempfile::Builder::new().prefix(".run").tempdir_in(job)?, job.join(SYMBOLIZER_NAME));
        let mut command = std::process::Command::new(self.program());
        command.args(self.line.prepare(folder.path(), file)?).current_dir(&folder).stdin(File::open(file)?);
        command.env("TMPDIR", folder.path()).env("PWD", folder.path());
        // A message may be the name of a frame, so then the command names its frames as it does for the user.
        if self.message.is_none() {
            command.env("LLVM_SYMBOLIZER_PATH", &symbolizer).env_remove("LLVM_DISABLE_SYMBOLIZATION");
        }
        let listener = Listener { hears_output: self.message.is_some(), wanted: self.message.clone() };
        let (ending, heard) = process::run(command, Some(listener), limits)
            .map_err(|error| process::cannot_run("command", self.program(), &error))?;

        let frames = job.join(format!("{SYMBOLIZER_NAME}.frames"));
        let asked = fs::read_to_string(&frames).unwrap_or_default();
        // It is there only after a crash.
        let _ = fs::remove_file(frames);
        // Each job has a folder of its own.
        let printed = [folder.path(), job]
            .iter()
            .fold(heard.text, |text, it| text.replace(&format!("{}/", it.display()), ""));
        let is_interesting = ending.is_some_and(|status| {
            if self.message.is_some() {
                return heard.has_wanted;
            }
            let symptom = Symptom::of(status, &printed, &asked);
            *self.symptom.get_or_init(|| symptom.clone()) == symptom
                && !matches!(symptom, None | Some(Symptom::CannotStart(_)))
        });
        Ok(Run { ending, printed, is_interesting })
    }
}
