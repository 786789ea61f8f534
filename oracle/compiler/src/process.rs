//! A worker process, seen from its supervisor.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use crate::protocol::{self, Action, Diagnostic, Failure, Request, Response};
use crate::{Libdevice, WorkerCommand, child, death};

pub struct Process {
    child: Child,
    program: PathBuf,
    /// The worker's standard input, in both directions.
    socket: BufReader<UnixStream>,
    /// Its standard output and error, for the present case.
    log: File,
    /// The socket's timeout.
    patience: Option<Duration>,
    pub is_covered: bool,
}

impl Process {
    pub fn start(command: &WorkerCommand) -> Result<Self, Failure> {
        Self::spawn(command).map_err(|error| {
            Failure::Broken(format!("cannot start the worker {}: {error}", command.program.display()))
        })
    }

    fn spawn(WorkerCommand { program, arguments, libdevice, .. }: &WorkerCommand) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let log = tempfile::tempfile()?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(OwnedFd::from(theirs))
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?);
        // Ctrl-C must not reach a worker, or it would look like a crash.
        command.process_group(0);
        // Freed memory is overwritten, so that a use after free in a pass fails steadily.
        command.env("MALLOC_PERTURB_", "165");
        Libdevice::offer(libdevice.as_ref(), &mut command);
        // No PTX comes twice, and the cache would count against the limit on files.
        command.env("CUDA_CACHE_DISABLE", "1");
        child::fix_addresses(&mut command);
        let child = command.spawn()?;
        Ok(Self {
            child,
            program: program.clone(),
            socket: BufReader::new(socket),
            log,
            patience: None,
            is_covered: false,
        })
    }

    /// The outer error means that the worker is gone.
    pub fn exchange(&mut self, request: &Request) -> Result<Response, Failure> {
        match self.try_exchange(request) {
            // Some steps complain on standard error, not in a diagnostic.
            Ok(Err(Failure::Refused(diagnostic))) if diagnostic.message.is_empty() => {
                let log = self.read_log().unwrap_or_default();
                let message = log.lines().next().unwrap_or("it fails without a message").to_owned();
                Ok(Err(Failure::Refused(Diagnostic { message, ..diagnostic })))
            }
            Ok(response) => Ok(response),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(Failure::Limit("a worker stopped answering".to_owned()))
            }
            Err(_) => Err(self
                .post_mortem()
                .unwrap_or_else(|error| Failure::Broken(format!("a worker is lost: {error}")))),
        }
    }

    fn try_exchange(&mut self, request: &Request) -> io::Result<Response> {
        if matches!(request.action, Action::Load(..)) {
            self.log.set_len(0)?;
            self.log.rewind()?;
        }
        // The worker limits its own CPU time. This is for one that sleeps, and allows for a very busy machine.
        let patience = Some(request.cpu_time * 8 + Duration::from_secs(10));
        let socket = self.socket.get_mut();
        if std::mem::replace(&mut self.patience, patience) != patience {
            socket.set_read_timeout(patience)?;
            socket.set_write_timeout(patience)?;
        }
        protocol::send(socket, request)?;
        protocol::await_message(&mut self.socket, patience)
    }

    fn post_mortem(&mut self) -> io::Result<Failure> {
        // A worker that is already exiting keeps its own status.
        self.child.kill()?;
        let status = self.child.wait()?;
        Ok(death::explain(status, &self.read_log()?, &self.program))
    }

    fn read_log(&mut self) -> io::Result<String> {
        let mut log = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut log)?;
        Ok(String::from_utf8_lossy(&log).into_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Neither can fail in a way that leaves something to do.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
