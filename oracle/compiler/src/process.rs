//! Worker processes, seen from their supervisor.
//!
//! Loading MLIR costs far more than a case. So one process does that and nothing else, and forks each worker.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, IoSlice, Read, Seek};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::{Pid, Signal};

use crate::mappings::Mappings;
use crate::protocol::{self, Diagnostic, Failure, Library, Request, Response};
use crate::{Libdevice, WorkerCommand, child, death};

/// Loading a large library from a slow disk takes long.
const TIME_TO_START: Duration = Duration::from_secs(300);

/// The process that forks workers, one at a time.
pub struct Parent {
    child: Child,
    /// Its standard input, in both directions.
    control: UnixStream,
    /// Its standard output and error, and its workers', for the present case.
    log: File,
    /// Whether the exit status of the last worker is still to be read.
    owes_status: bool,
}

pub struct Process {
    /// Its parent does not reap it until the next is forked, so no other process can get this number.
    id: Pid,
    socket: BufReader<UnixStream>,
    /// The socket's.
    timeout: Option<Duration>,
    pub is_covered: bool,
}

impl Parent {
    pub fn start(command: &WorkerCommand, library: Option<&Library>) -> Result<Self, Failure> {
        let broken = |error| {
            Failure::Broken(format!("cannot start the worker {}: {error}", command.program.display()))
        };
        let mut parent = Self::spawn(command).map_err(broken)?;
        let loaded = protocol::send(&mut parent.control, &library)
            .and_then(|()| protocol::receive::<Result<(), String>>(&mut parent.control));
        match loaded {
            Ok(loaded) => loaded.map(|()| parent).map_err(Failure::Broken),
            Err(_) => {
                let status = parent.child.kill().and_then(|()| parent.child.wait()).map_err(broken)?;
                let failure =
                    death::explain(status, &parent.read_log().map_err(broken)?, &Mappings::default());
                Err(Failure::Broken(format!("a worker died as it started: {failure}")))
            }
        }
    }

    fn spawn(
        WorkerCommand { program, arguments, libdevice, overwrites_all_freed_memory }: &WorkerCommand,
    ) -> io::Result<Self> {
        let (control, theirs) = UnixStream::pair()?;
        control.set_read_timeout(Some(TIME_TO_START))?;
        let log = crate::file_in_memory()?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(OwnedFd::from(theirs))
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?);
        // Ctrl-C must not reach a worker, or it would look like a crash.
        command.process_group(0);
        child::perturb_memory(&mut command, *overwrites_all_freed_memory);
        Libdevice::offer(libdevice.as_ref(), &mut command);
        // No PTX comes twice, and the cache would count against the limit on files.
        command.env("CUDA_CACHE_DISABLE", "1").env("MESA_SHADER_CACHE_DISABLE", "true");
        // Jobs run side by side, so lavapipe needs no threads of its own.
        command.env("LP_NUM_THREADS", "1");
        child::fix_addresses(&mut command);
        Ok(Self { child: command.spawn()?, control, log, owes_status: false })
    }

    /// The last worker must have been dropped.
    pub fn fork(&mut self) -> io::Result<Process> {
        if self.owes_status {
            self.await_status()?;
        }
        self.clear_log()?;
        let (socket, theirs) = UnixStream::pair()?;
        let (descriptors, mut space) =
            ([theirs.as_fd()], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))]);
        let mut rights = SendAncillaryBuffer::new(&mut space);
        rights.push(SendAncillaryMessage::ScmRights(&descriptors));
        rustix::net::sendmsg(&self.control, &[IoSlice::new(&[0])], &mut rights, SendFlags::NOSIGNAL)?;
        let id = Pid::from_raw(protocol::receive(&mut self.control)?).ok_or(ErrorKind::InvalidData)?;
        self.owes_status = true;
        Ok(Process { id, socket: BufReader::new(socket), timeout: None, is_covered: false })
    }

    /// A worker has what its parent has, at the same addresses.
    pub fn mappings(&self) -> Mappings {
        Mappings::of(self.child.id())
    }

    fn await_status(&mut self) -> io::Result<ExitStatus> {
        self.owes_status = false;
        protocol::receive(&mut self.control).map(ExitStatus::from_raw)
    }

    fn clear_log(&mut self) -> io::Result<()> {
        self.log.set_len(0).and_then(|()| self.log.rewind())
    }

    fn read_log(&mut self) -> io::Result<String> {
        let mut log = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut log)?;
        Ok(String::from_utf8_lossy(&log).into_owned())
    }
}

impl Drop for Parent {
    /// It reaps its last worker and exits. Neither call can fail in a way that leaves something to do.
    fn drop(&mut self) {
        let _ = self.control.shutdown(std::net::Shutdown::Both);
        let _ = self.child.wait();
    }
}

impl Process {
    /// The outer error means that the worker is gone.
    pub fn exchange(&mut self, request: &Request, parent: &mut Parent) -> Result<Response, Failure> {
        let cleared = if request.action.begins_a_case() { parent.clear_log() } else { Ok(()) };
        match cleared.and_then(|()| self.try_exchange(request)) {
            // Some steps complain on standard error, not in a diagnostic.
            Ok(Err(Failure::Refused(diagnostic))) if diagnostic.message.is_empty() => {
                let log = parent.read_log().unwrap_or_default();
                let message = log.lines().next().unwrap_or("it fails without a message").to_owned();
                Ok(Err(Failure::Refused(Diagnostic { message, ..diagnostic })))
            }
            Ok(response) => Ok(response),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(Failure::Limit("a worker stopped answering".to_owned()))
            }
            Err(_) => Err(self
                .post_mortem(parent)
                .unwrap_or_else(|error| Failure::Broken(format!("a worker is lost: {error}")))),
        }
    }

    fn try_exchange(&mut self, request: &Request) -> io::Result<Response> {
        // The worker limits its own CPU time. This is for one that sleeps, and allows for a very busy machine.
        let timeout = Some(request.cpu_time * 8 + Duration::from_secs(10));
        let socket = self.socket.get_mut();
        if std::mem::replace(&mut self.timeout, timeout) != timeout {
            socket.set_read_timeout(timeout)?;
            socket.set_write_timeout(timeout)?;
        }
        protocol::send(socket, request)?;
        protocol::await_message(&mut self.socket, timeout)
    }

    fn post_mortem(&mut self, parent: &mut Parent) -> io::Result<Failure> {
        // A worker that is already exiting keeps its own status.
        self.kill();
        let status = parent.await_status()?;
        Ok(death::explain(status, &parent.read_log()?, &parent.mappings()))
    }

    /// That fails only where nothing is left to kill.
    fn kill(&self) {
        let _ = rustix::process::kill_process(self.id, Signal::KILL);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
