//! Runs one of a toolchain's programs, within limits and with its crashes made easy to read.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::complaint;
use crate::Libdevice;
use crate::child::{fix_addresses, run_contained};
use crate::protocol::Failure;

/// With debug information, `llvm-symbolizer` takes seconds for each crash. This takes its place, and only passes on
/// the file and the offset of each frame, for us to name.
const SYMBOLIZER: &str = "#!/bin/sh\ncat >\"$0.frames\"\nexit 1\n";
/// The user's own come after these, and win.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "symbolize=0:detect_leaks=0"),
    ("UBSAN_OPTIONS", "symbolize=0:halt_on_error=1:print_stacktrace=1"),
];

/// A folder for one compiler's runs.
pub struct Scratch(tempfile::TempDir);

pub struct Finished {
    pub status: ExitStatus,
    pub output: Vec<u8>,
    pub log: String,
    /// What the symbolizer was asked.
    frames: String,
}

pub fn broken(error: io::Error) -> Failure {
    Failure::Broken(format!("cannot use the folder for temporary files: {error}"))
}

impl Scratch {
    pub fn new() -> Result<Self, Failure> {
        let scratch = Self(tempfile::tempdir().map_err(broken)?);
        let script = File::options().create_new(true).write(true).mode(0o700).open(scratch.symbolizer());
        script.and_then(|mut file| file.write_all(SYMBOLIZER.as_bytes())).map_err(broken)?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    fn symbolizer(&self) -> PathBuf {
        self.path().join("symbolizer")
    }

    /// Only running out of time, or `is_stuck`, is a failure here.
    pub fn run(
        &self,
        mut command: Command,
        input: &[u8],
        cpu_time: Duration,
        is_stuck: &dyn Fn() -> bool,
    ) -> Result<Finished, Failure> {
        let new_file = || tempfile::tempfile().map_err(broken);
        let (mut source, output, log) = (new_file()?, new_file()?, new_file()?);
        source.write_all(input).and_then(|()| source.rewind()).map_err(broken)?;
        command
            .stdin(source)
            .stdout(output.try_clone().map_err(broken)?)
            .stderr(log.try_clone().map_err(broken)?);
        self.set_up(&mut command, cpu_time);
        let program = PathBuf::from(command.get_program());
        // The clock is for a tool that sleeps, and allows for a very busy machine.
        let status = run_contained(command, 8 * cpu_time + Duration::from_secs(10), is_stuck)
            .map_err(|error| Failure::BadPipeline(format!("cannot run {}: {error}", program.display())))?;
        let is_out_of_time = |status: &ExitStatus| {
            [status.signal(), status.code().map(|code| code - 128)].contains(&Some(libc::SIGXCPU))
        };
        let status = status.filter(|status| !is_out_of_time(status)).ok_or(Failure::Hang)?;
        let [output, log] = [output, log].map(|mut file| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes).map_err(broken)
        });
        let log = String::from_utf8_lossy(&log?).into_owned();
        if !status.success() {
            // On a full disk a tool dies too, and cannot even say why.
            new_file()?.write_all(&[0; 1 << 16]).map_err(broken)?;
            if log.contains("No space left on device") {
                return Err(broken(io::ErrorKind::StorageFull.into()));
            }
        }
        let frames_file = self.symbolizer().with_extension("frames");
        let frames =
            fs::read_to_string(&frames_file).and_then(|text| fs::remove_file(&frames_file).map(|()| text));
        Ok(Finished { status, output: output?, log, frames: frames.unwrap_or_default() })
    }

    fn set_up(&self, command: &mut Command, cpu_time: Duration) {
        command.env("LLVM_SYMBOLIZER_PATH", self.symbolizer()).env_remove("LLVM_DISABLE_SYMBOLIZATION");
        command.env("MALLOC_PERTURB_", "165");
        for (variable, ours) in SANITIZER_OPTIONS {
            command.env(variable, format!("{ours}:{}", env::var(variable).unwrap_or_default()));
        }
        Libdevice::offer(None, command);
        fix_addresses(command);
        let limit = move || {
            let maximum = getrlimit(Resource::Cpu).maximum;
            let current = Some((cpu_time.as_secs() + 1).min(maximum.unwrap_or(u64::MAX)));
            Ok(setrlimit(Resource::Cpu, Rlimit { current, maximum })?)
        };
        // SAFETY: the closure makes system calls and allocates nothing.
        unsafe { command.pre_exec(limit) };
    }
}

impl Finished {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    /// A sanitizer and a fatal error exit with 1, as an error in the input does.
    pub fn has_last_words(&self) -> bool {
        complaint::last_words(&self.log).is_some()
    }

    pub fn into_success(self) -> Result<Self, Failure> {
        if self.status.success() && !self.output.is_empty() {
            return Ok(self);
        }
        Err(complaint::explain(self.status, &self.log, &self.frames))
    }
}
