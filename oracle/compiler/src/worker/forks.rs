//! The workers' parent: forks one for each socket that it is sent, and says how each ended.

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::guard;
use crate::protocol;

/// Returns in each worker, with its socket, and at last in the parent, with none.
pub fn serve(mut control: UnixStream) -> io::Result<Option<UnixStream>> {
    let mut last_worker = None;
    loop {
        let socket = receive_socket(&control);
        if let Some(worker) = last_worker.take() {
            process::waitpid(Some(worker), WaitOptions::empty())?;
        }
        let Some(socket) = socket else { return Ok(None) };
        // SAFETY: this process has one thread.
        let Some(worker) = Pid::from_raw(guard::checked(unsafe { libc::fork() })?) else {
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            return Ok(Some(socket));
        };
        drop(socket);
        last_worker = Some(worker);
        // If the supervisor has gone, the next turn finds that out.
        let _ = protocol::send(&mut control, &worker.as_raw_nonzero().get());
        let status = await_status(worker, &control)?;
        let _ = protocol::send(&mut control, &status);
    }
}

/// `None` once the supervisor has hung up.
fn receive_socket(control: &UnixStream) -> Option<UnixStream> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut rights = RecvAncillaryBuffer::new(&mut space);
    let mut receive = || {
        rustix::net::recvmsg(control, &mut [IoSliceMut::new(&mut [0])], &mut rights, RecvFlags::CMSG_CLOEXEC)
    };
    rustix::io::retry_on_intr(&mut receive).ok()?;
    match rights.drain().next()? {
        RecvAncillaryMessage::ScmRights(mut sockets) => sockets.next().map(UnixStream::from),
        _ => None,
    }
}

/// As `wait` encodes it. The worker is not reaped. It is killed if the supervisor goes first.
fn await_status(worker: Pid, control: &UnixStream) -> io::Result<i32> {
    // Where a sandbox refuses this, the worker still ends with its CPU time.
    if let Ok(exit) = process::pidfd_open(worker, PidfdFlags::empty()) {
        let mut events = [PollFd::new(&exit, PollFlags::IN), PollFd::new(control, PollFlags::RDHUP)];
        rustix::io::retry_on_intr(|| poll(&mut events, None))?;
        if !events[1].revents().is_empty() {
            process::kill_process(worker, Signal::KILL)?;
        }
    }
    let wait = || process::waitid(WaitId::Pid(worker), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
    let status = rustix::io::retry_on_intr(wait)?.ok_or(io::ErrorKind::NotFound)?;
    Ok(status.terminating_signal().unwrap_or_else(|| status.exit_status().unwrap_or_default() << 8))
}
