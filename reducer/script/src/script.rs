//! The user's interestingness script.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Error;
use crate::process::{self, Limits, Listener, Run};

#[derive(Clone, Debug)]
pub struct Script {
    pub program: PathBuf,
    /// The candidate's path comes after these.
    pub arguments: Vec<OsString>,
    /// Whether any status but 0 means interesting, as for `mlir-reduce`.
    pub is_inverted: bool,
}

impl Script {
    pub(crate) fn run(&self, file: &Path, listens: bool, limits: Limits) -> Result<Run, Error> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg(file).stdin(Stdio::null());
        let listener = listens.then_some(Listener { hears_output: true, wanted: None });
        let (ending, heard) = process::run(command, listener, limits)
            .map_err(|error| process::cannot_run("script", &self.program, &error))?;
        let is_interesting = ending.is_some_and(|status| status.success() != self.is_inverted);
        Ok(Run { ending, printed: heard.text, is_interesting })
    }
}
