//! The user's interestingness test.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use mlir_hunt_compiler::run_contained;

use crate::Error;

#[derive(Clone, Debug)]
pub struct Script {
    pub program: PathBuf,
    /// The candidate's path comes after these.
    pub arguments: Vec<OsString>,
    /// Whether any status but 0 means interesting, as for `mlir-reduce`.
    pub is_inverted: bool,
}

/// How a run ended, or `None` if it was cut short.
pub type Ending = Option<ExitStatus>;

impl Script {
    pub(crate) fn accepts(&self, ending: Ending) -> bool {
        ending.is_some_and(|status| status.success() != self.is_inverted)
    }

    pub(crate) fn run(
        &self,
        file: &Path,
        timeout: Duration,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Ending, Error> {
        self.run_into([Stdio::null(), Stdio::null()], file, timeout, is_cancelled)
    }

    /// With the beginning of what it printed.
    pub(crate) fn run_and_listen(
        &self,
        file: &Path,
        timeout: Duration,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(Ending, String), Error> {
        const MOST_BYTES: u64 = 2000;
        /// A process that has left the script's session may hold the pipe open.
        const TIMEOUT_FACTOR: Duration = Duration::from_secs(1);
        let ((mut reader, writer), (sender, heard)) = (io::pipe()?, mpsc::channel());
        std::thread::spawn(move || {
            let mut beginning = Vec::new();
            reader.by_ref().take(MOST_BYTES).read_to_end(&mut beginning)?;
            let _ = sender.send(String::from_utf8_lossy(&beginning).into_owned());
            io::copy(&mut reader, &mut io::sink())
        });
        let ending =
            self.run_into([writer.try_clone()?.into(), writer.into()], file, timeout, is_cancelled)?;
        Ok((ending, heard.recv_timeout(TIMEOUT_FACTOR).unwrap_or_default()))
    }

    fn run_into(
        &self,
        [output, log]: [Stdio; 2],
        file: &Path,
        timeout: Duration,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Ending, Error> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg(file).stdin(Stdio::null()).stdout(output).stderr(log);
        run_contained(command, timeout, is_cancelled).map_err(|error| {
            let hint = match error.kind() {
                io::ErrorKind::PermissionDenied => ". Is it executable?",
                io::ErrorKind::NotFound if self.program.is_file() => {
                    ". Its `#!` line names no program, as happens with CRLF line ends"
                }
                _ => "",
            };
            Error::Unreducible(format!("cannot run the script {}: {error}{hint}", self.program.display()))
        })
    }
}
