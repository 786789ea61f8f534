//! Runs somebody else's program to its end or to a deadline, and leaves none of its processes behind.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// `None` if the time ran out or `is_cancelled` said so. The program dumps no core, and Ctrl-C does not reach it.
pub fn run_contained(
    command: Command,
    timeout: Duration,
    is_cancelled: &dyn Fn() -> bool,
) -> io::Result<Option<ExitStatus>> {
    let (mut child, began, (sender, ended)) = (spawn_contained(command)?, Instant::now(), mpsc::channel());
    on_exit(&child, move || _ = sender.send(()));
    let has_ended = loop {
        match ended.recv_timeout(POLL_INTERVAL.min(timeout)) {
            Err(RecvTimeoutError::Timeout) if began.elapsed() < timeout && !is_cancelled() => {}
            answer => break answer.is_ok(),
        }
    };
    end_contained(&mut child, has_ended)
}

/// This takes the command, which holds our ends of the child's pipes.
pub(crate) fn spawn_contained(mut command: Command) -> io::Result<Child> {
    crate::cleaner::watch(&mut command)?;
    let prepare = || {
        process::setrlimit(
            Resource::Core,
            Rlimit { current: Some(0), ..process::getrlimit(Resource::Core) },
        )?;
        Ok(process::setsid().map(drop)?)
    };
    // SAFETY: the closure makes system calls and allocates nothing.
    unsafe { command.pre_exec(prepare) }.spawn()
}

/// The child is not reaped, so no other process can get its number.
pub(crate) fn on_exit(child: &Child, notify: impl FnOnce() + Send + 'static) {
    let id = Pid::from_child(child);
    std::thread::spawn(move || {
        let wait = || process::waitid(WaitId::Pid(id), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        let _ = rustix::io::retry_on_intr(wait);
        notify()
    });
}

/// Kills what is left of the child's processes. `None` unless it `has_ended` by itself.
pub(crate) fn end_contained(child: &mut Child, has_ended: bool) -> io::Result<Option<ExitStatus>> {
    let leader = Pid::from_child(child);
    // Killing fails only where nothing is left to kill.
    let _ = process::kill_process_group(leader, Signal::KILL);
    members_of_session(leader)?.for_each(|member| _ = process::kill_process_group(member, Signal::KILL));
    Ok(Some(child.wait()?).filter(|_| has_ended))
}

/// `timeout` and shells with job control put their children into groups of their own.
pub(crate) fn members_of_session(leader: Pid) -> io::Result<impl Iterator<Item = Pid>> {
    // SAFETY: the call only reads. Unlike rustix's, it can answer for the kernel's own threads.
    let session_of = |id: &Pid| unsafe { libc::getsid(id.as_raw_nonzero().get()) };
    Ok(all_processes()?.filter(move |id| session_of(id) == leader.as_raw_nonzero().get()))
}

pub(crate) fn all_processes() -> io::Result<impl Iterator<Item = Pid>> {
    let names = std::fs::read_dir("/proc")?.filter_map(|entry| Some(entry.ok()?.file_name()));
    Ok(names.filter_map(|name| Pid::from_raw(name.to_str()?.parse().ok()?)))
}

/// Freed memory is overwritten, so that a use after free in a pass fails steadily. Blocks in a thread's cache are not.
pub(crate) fn perturb_memory(command: &mut Command, bypasses_cache: bool) {
    command.env("MALLOC_PERTURB_", "165");
    command.envs(bypasses_cache.then_some(("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")));
}

/// Some passes iterate in address order. Where a sandbox refuses this, runs are only less repeatable.
pub(crate) fn fix_addresses(command: &mut Command) {
    let fix = || {
        // SAFETY: this sets a flag of the calling process, and may be called between fork and exec.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
        Ok(())
    };
    // SAFETY: the closure makes one system call and allocates nothing.
    unsafe { command.pre_exec(fix) };
}
