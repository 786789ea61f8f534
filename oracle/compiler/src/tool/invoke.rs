//! Runs a toolchain's programs, within limits and with their crashes made easy to read.

use std::collections::HashMap;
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
use super::fork_server::{ForkServer, Started};
use crate::Libdevice;
use crate::child::{fix_addresses, perturb_memory, run_contained};
use crate::protocol::Failure;

/// With debug information, `llvm-symbolizer` takes seconds for each crash. This takes its place, and only passes on
/// the file and the offset of each frame, for us to name. It answers, or LLVM would search its own symbols, and slowly.
pub const SYMBOLIZER: &str = r#"#!/bin/sh
while read -r frame; do printf '%s\n' "$frame" >&3; printf '??\n??:0:0\n\n'; done 3>"$0.frames"
"#;
/// The user's own come after these, and win.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "symbolize=0:detect_leaks=0:verify_asan_link_order=0"),
    ("UBSAN_OPTIONS", "symbolize=0:halt_on_error=1:print_stacktrace=1"),
];
/// More than the commands that a hunt uses in turn.
const MAX_SERVERS: usize = 16;
/// Some jobs never come out the same: a GPU binary records how long it took to make.
const MAX_MISMATCHES: usize = 8;
/// A compiler with many dialects takes long to start, and so does a wrapper in Python.
const CPU_TIME_TO_START: Duration = Duration::from_secs(3);

/// A command line. It reads its standard input.
#[derive(Clone, PartialEq)]
pub struct Invocation {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// Whether it runs in [`Invoker::folder`].
    pub writes_files: bool,
    /// Whether it runs under the hooks, with the plan in [`Invoker::plan_file`].
    pub is_traced: bool,
}

pub struct Invoker {
    /// The one that was used last comes last.
    servers: Vec<(Invocation, ForkServer)>,
    /// For each program, how far it can be hurried.
    trust: HashMap<PathBuf, Trust>,
    /// Standard input, output and error, which all servers share.
    streams: [File; 3],
    folder: tempfile::TempDir,
    /// For each run, without what it takes to start.
    pub cpu_time: Duration,
    overwrites_all_freed_memory: bool,
}

/// A program is hurried only as far as that has been seen to change nothing.
#[derive(Clone, Copy, PartialEq)]
enum Trust {
    /// It is forked, until a job comes out the same after a rewind. So many have not.
    Unproven {
        mismatches: usize,
    },
    Rewinds,
    Forks,
    /// A wrapper prints the result after the server's work is done.
    StartsAnew,
}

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

impl Invoker {
    pub fn new(overwrites_all_freed_memory: bool) -> Result<Self, Failure> {
        // Each server takes three descriptors, and many jobs would pass the usual limit. It is no harm if that stays.
        let descriptors = getrlimit(Resource::Nofile);
        let _ = setrlimit(
            Resource::Nofile,
            Rlimit {
                current: descriptors.maximum.min(Some(1 << 16)).max(descriptors.current),
                ..descriptors
            },
        );
        let new = || {
            let streams = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
            let (servers, folder, cpu_time) =
                (Vec::new(), crate::temporary_folder()?, Duration::from_secs(30));
            let invoker = Self {
                servers,
                trust: HashMap::new(),
                streams,
                folder,
                cpu_time,
                overwrites_all_freed_memory,
            };
            let mut script =
                File::options().create_new(true).write(true).mode(0o700).open(invoker.symbolizer())?;
            script.write_all(SYMBOLIZER.as_bytes()).map(|()| invoker)
        };
        new().map_err(broken)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn plan_file(&self) -> PathBuf {
        self.folder().join("plan")
    }

    fn symbolizer(&self) -> PathBuf {
        self.folder().join("symbolizer")
    }

    /// `None` if no program has become a server.
    pub fn files(&self) -> Option<Vec<PathBuf>> {
        Some(self.servers.iter().flat_map(|(_, server)| server.files()).collect())
            .filter(|_| !self.servers.is_empty())
    }

    /// Only running out of time is a failure here.
    pub fn run(&mut self, invocation: &Invocation, input: &[u8]) -> Result<Finished, Failure> {
        let is_repeat = self.serves(invocation);
        let trust = self.trust.get(&invocation.program).copied().unwrap_or(Trust::Unproven { mismatches: 0 });
        if invocation.is_traced && trust != Trust::StartsAnew {
            // A rewind would not undo the hooks.
            return self.run_once(invocation, input, Trust::Forks);
        }
        let finished = self.run_once(invocation, input, trust)?;
        let Trust::Unproven { mismatches } = trust else { return Ok(finished) };
        if !finished.status.success() || !self.serves(invocation) {
            return Ok(finished);
        } else if finished.output.is_empty() {
            self.settle(invocation, Trust::StartsAnew);
            return self.run(invocation, input);
        } else if is_repeat {
            // The second job is the first after a rewind.
            let is_same = |_| {
                self.run_once(invocation, input, Trust::Rewinds)
                    .is_ok_and(|it| it.status.success() && it.output == finished.output)
            };
            let trust = match (0..2).all(is_same) {
                true => Trust::Rewinds,
                false if mismatches < MAX_MISMATCHES => Trust::Unproven { mismatches: mismatches + 1 },
                false => Trust::Forks,
            };
            self.settle(invocation, trust);
        }
        Ok(finished)
    }

    fn serves(&self, invocation: &Invocation) -> bool {
        self.servers.iter().any(|(served, _)| served == invocation)
    }

    fn settle(&mut self, invocation: &Invocation, trust: Trust) {
        self.trust.insert(invocation.program.clone(), trust);
        self.servers.retain(|(served, _)| trust == Trust::Rewinds || served.program != invocation.program);
    }

    fn run_once(&mut self, invocation: &Invocation, input: &[u8], trust: Trust) -> Result<Finished, Failure> {
        if self.servers.len() > MAX_SERVERS {
            self.servers.remove(0);
        }
        let rewind = |mut file: &File| file.set_len(0).and_then(|()| file.rewind());
        self.streams.iter().try_for_each(rewind).map_err(broken)?;
        self.streams[0].write_all(input).and_then(|()| self.streams[0].rewind()).map_err(broken)?;
        let status = self.execute(invocation, trust).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::Limit("the tool was ended from outside".to_owned()),
            _ => Failure::BadPipeline(format!("cannot run {}: {error}", invocation.program.display())),
        })?;
        let is_out_of_time = |status: &ExitStatus| {
            let signals = [status.signal(), status.code().map(|code| code - 128)];
            signals.into_iter().flatten().any(|signal| signal == libc::SIGXCPU || signal == libc::SIGPROF)
        };
        self.collect(status.filter(|status| !is_out_of_time(status)).ok_or(Failure::Hang)?)
    }

    /// `None` if the time ran out.
    fn execute(&mut self, invocation: &Invocation, trust: Trust) -> io::Result<Option<ExitStatus>> {
        // The clock is for a tool that sleeps, and allows for a very busy machine.
        let timeout = 8 * (self.cpu_time + CPU_TIME_TO_START);
        let mut server = match self.servers.iter().position(|(served, _)| served == invocation) {
            Some(position) => self.servers.remove(position).1,
            None if trust == Trust::StartsAnew => {
                return run_contained(self.command(invocation)?, timeout, &|| false);
            }
            None => match ForkServer::start(self.command(invocation)?, &self.streams, timeout)? {
                Started::Serving(server) => server,
                Started::Ended(status) => return Ok(status),
            },
        };
        let status = server.run(trust == Trust::Rewinds, self.cpu_time, timeout)?;
        self.servers.push((invocation.clone(), server));
        Ok(status)
    }

    fn collect(&self, status: ExitStatus) -> Result<Finished, Failure> {
        let [output, log] = [&self.streams[1], &self.streams[2]].map(|mut file| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes).map_err(broken)
        });
        let (log, mut frames) = (String::from_utf8_lossy(&log?).into_owned(), String::new());
        if !status.success() {
            // On a full disk a tool dies too, and cannot even say why.
            tempfile::tempfile().and_then(|mut file| file.write_all(&[0; 1 << 16])).map_err(broken)?;
            if log.contains("No space left on device") {
                return Err(broken(io::ErrorKind::StorageFull.into()));
            }
            frames = take_file(&self.symbolizer().with_extension("frames")).unwrap_or_default();
        }
        Ok(Finished { status, output: output?, log, frames })
    }

    fn command(
        &self,
        Invocation { program, arguments, writes_files, is_traced }: &Invocation,
    ) -> io::Result<Command> {
        let (mut command, [input, output, log]) = (Command::new(program), &self.streams);
        command
            .args(arguments)
            .stdin(input.try_clone()?)
            .stdout(output.try_clone()?)
            .stderr(log.try_clone()?);
        if *writes_files {
            command.current_dir(self.folder());
        }
        if *is_traced {
            command.env(crate::trace::hooks::plan::VARIABLE, self.plan_file());
        }
        command.env("LLVM_SYMBOLIZER_PATH", self.symbolizer()).env_remove("LLVM_DISABLE_SYMBOLIZATION");
        perturb_memory(&mut command, self.overwrites_all_freed_memory);
        for (variable, ours) in SANITIZER_OPTIONS {
            command.env(variable, format!("{ours}:{}", env::var(variable).unwrap_or_default()));
        }
        Libdevice::offer(None, &mut command);
        fix_addresses(&mut command);
        let seconds = (self.cpu_time + CPU_TIME_TO_START).as_secs();
        let limit = move || {
            let maximum = getrlimit(Resource::Cpu).maximum;
            Ok(setrlimit(
                Resource::Cpu,
                Rlimit { current: Some(seconds.min(maximum.unwrap_or(u64::MAX))), maximum },
            )?)
        };
        // SAFETY: the closure makes system calls and allocates nothing.
        unsafe { command.pre_exec(limit) };
        Ok(command)
    }
}

/// Reads a file and removes it.
pub fn take_file(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    fs::remove_file(path).ok().map(|()| String::from_utf8_lossy(&bytes).into_owned())
}

impl Finished {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    pub fn into_success(self) -> Result<Self, Failure> {
        if self.status.success() && !self.output.is_empty() {
            return Ok(self);
        }
        Err(complaint::explain(self.status, &self.log, &self.frames))
    }
}
