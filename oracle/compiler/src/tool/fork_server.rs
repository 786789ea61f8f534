//! A tool's process, which may turn out to be a [fork server](super::preload).

use std::env;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::time::Duration;

use itertools::Itertools;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal};

use crate::child;
use crate::coverage::path_for_others;
use crate::mappings::Mappings;

const READY: i32 = 0;
/// Not from the server, but from a thread of ours: the process that we started has exited.
const EXITED: i32 = i32::MIN;
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

/// In memory, because the folder for temporary files may not allow code.
static PRELOAD: LazyLock<Option<File>> = LazyLock::new(|| {
    let mut file = crate::file_in_memory().ok()?;
    file.write_all(include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"))).ok().map(|()| file)
});

pub struct ForkServer {
    child: Child,
    /// Closing it ends the server.
    requests: Option<PipeWriter>,
    answers: PipeReader,
    has_exited: bool,
}

pub enum Started {
    Serving(ForkServer),
    /// The tool has done its job by itself. `None` if the time ran out.
    Ended(Option<ExitStatus>),
}

impl ForkServer {
    /// `streams` are the command's standard input, output and error.
    pub fn start(mut command: Command, streams: &[File; 3], timeout: Duration) -> io::Result<Started> {
        let ((their_requests, requests), (answers, mut their_answers)) = (io::pipe()?, io::pipe()?);
        if let Some(library) = &*PRELOAD {
            let mut preloaded = env::var_os("LD_PRELOAD").unwrap_or_default();
            preloaded.extend([" ".as_ref(), path_for_others(library).as_os_str()]);
            // Wrappers close other descriptors, so the server opens ours.
            let pipes = [path_for_others(&their_requests), path_for_others(&their_answers)];
            let paths =
                streams.iter().map(path_for_others).chain(pipes).map(|path| path.display().to_string());
            // A block with a mapping of its own would change the process for good when it is freed.
            command.env("MALLOC_MMAP_MAX_", "0");
            command.env("LD_PRELOAD", preloaded).env("MLIR_HUNT_FORK_SERVER", { paths }.join(" "));
        }
        let child = child::spawn_contained(command)?;
        child::on_exit(&child, move || _ = their_answers.write_all(&EXITED.to_ne_bytes()));
        let mut server = Self { child, requests: Some(requests), answers, has_exited: false };
        Ok(match server.next_answer(timeout)? {
            Some(READY) => Started::Serving(server),
            _ => Started::Ended(server.end()?),
        })
    }

    /// Has a copy do the job that the streams now hold. `None` if `timeout` ran out.
    pub fn run(
        &mut self,
        may_rewind: bool,
        cpu_time: Duration,
        timeout: Duration,
    ) -> io::Result<Option<ExitStatus>> {
        let milliseconds = u32::try_from(cpu_time.as_millis()).unwrap_or(u32::MAX).max(1);
        let request = [milliseconds, may_rewind.into()].map(u32::to_ne_bytes);
        self.requests.iter_mut().try_for_each(|pipe| pipe.write_all(request.as_flattened()))?;
        let is_gone = || io::Error::from(io::ErrorKind::BrokenPipe);
        let copy =
            self.next_answer(timeout)?.and_then(i32::checked_neg).filter(|&id| id > 0).ok_or_else(is_gone)?;
        let status = self.next_answer(timeout)?;
        if status.is_none() {
            Pid::from_raw(copy).map(|copy| rustix::process::kill_process(copy, Signal::KILL)).transpose()?;
            self.next_answer(timeout)?;
        }
        if self.has_exited { Err(is_gone()) } else { Ok(status.map(ExitStatus::from_raw)) }
    }

    /// The programs and libraries of the server and of the wrappers around it.
    pub fn files(&self) -> Vec<PathBuf> {
        let members = child::members_of_session(Pid::from_child(&self.child)).into_iter().flatten();
        members.flat_map(|member| Mappings::of(member.as_raw_nonzero().get() as u32).files()).collect()
    }

    fn next_answer(&mut self, timeout: Duration) -> io::Result<Option<i32>> {
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        let wait = || poll(&mut [PollFd::new(&self.answers, PollFlags::IN)], Some(&timeout));
        if self.has_exited || rustix::io::retry_on_intr(wait)? == 0 {
            return Ok(None);
        }
        let mut bytes = [0; 4];
        self.answers.read_exact(&mut bytes)?;
        self.has_exited = i32::from_ne_bytes(bytes) == EXITED;
        Ok(Some(i32::from_ne_bytes(bytes)))
    }

    /// `None` if it had to be killed.
    fn end(&mut self) -> io::Result<Option<ExitStatus>> {
        self.requests = None;
        child::end_contained(&mut self.child, self.has_exited)
    }
}

impl Drop for ForkServer {
    /// It may exit by itself, so that wrappers clean up.
    fn drop(&mut self) {
        if self.requests.take().is_some() {
            while self.next_answer(TIME_TO_EXIT).is_ok_and(|answer| answer.is_some()) {}
            let _ = self.end();
        }
    }
}
