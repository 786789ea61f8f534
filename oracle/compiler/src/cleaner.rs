//! Sees to it that no process and no temporary folder outlives us, however we end.
//!
//! The cleaner is a worker's program in a session of its own, started when there is first something to clean up. It reads
//! the paths of our folders from a pipe. When that closes, it kills every process that has our mark in its environment, and
//! removes the folders.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use rustix::process::{self, Signal};
use tempfile::TempDir;

use crate::WorkerCommand;
use crate::child::all_processes;

/// Its value is the mark to look for.
const ROLE: &str = "MLIR_HUNT_CLEANER";
/// A process that is killed may have forked just before.
const MOST_SWEEPS: usize = 50;

static COMMAND: OnceLock<WorkerCommand> = OnceLock::new();
static CLEANER: Mutex<Option<Child>> = Mutex::new(None);
/// The name of a variable. A script may run another mlir-hunt, whose children then have both marks.
static MARK: LazyLock<String> = LazyLock::new(|| {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    format!("MLIR_HUNT_RUN_{}_{}", std::process::id(), now.as_nanos())
});

/// Says which program can be the cleaner.
pub(crate) fn appoint(command: &WorkerCommand) {
    COMMAND.get_or_init(|| command.clone());
}

fn running() -> io::Result<MutexGuard<'static, Option<Child>>> {
    let mut cleaner = CLEANER.lock().unwrap_or_else(PoisonError::into_inner);
    if let (None, Some(WorkerCommand { program, arguments, .. })) = (&*cleaner, COMMAND.get()) {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .env(ROLE, &*MARK)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // SAFETY: the closure makes one system call and allocates nothing.
        *cleaner = Some(unsafe { command.pre_exec(|| Ok(process::setsid().map(drop)?)) }.spawn()?);
    }
    Ok(cleaner)
}

/// Whatever the command starts is killed when we end.
pub(crate) fn watch(command: &mut Command) -> io::Result<()> {
    command.env(&*MARK, "1");
    running().map(drop)
}

/// A folder for temporary files, which is removed even if we are killed.
pub fn temporary_folder() -> io::Result<TempDir> {
    let (mut cleaner, folder) = (running()?, TempDir::with_prefix("mlir-hunt-")?);
    if let Some(pipe) = cleaner.as_mut().and_then(|it| it.stdin.as_mut()) {
        // A scheduler may have ended the cleaner, and the work goes on without it.
        let _ = pipe.write_all(&[folder.path().as_os_str().as_bytes(), b"\0"].concat());
    }
    Ok(folder)
}

/// Cleans up now and waits for that. Otherwise it happens just after this process has ended.
pub fn clean_up() {
    if let Some(mut cleaner) = CLEANER.lock().unwrap_or_else(PoisonError::into_inner).take() {
        let _ = cleaner.wait();
    }
}

/// `None` if this process is not to be a cleaner.
pub(crate) fn serve() -> Option<io::Result<()>> {
    env::var_os(ROLE).map(sweep)
}

fn sweep(mut mark: OsString) -> io::Result<()> {
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        // SAFETY: this installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    let folders: Vec<Vec<u8>> = io::stdin().lock().split(0).map_while(Result::ok).collect();
    mark.push("=1");
    let is_marked = |id: &process::Pid| {
        let environment = fs::read(format!("/proc/{}/environ", id.as_raw_nonzero())).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|variable| variable == mark.as_bytes())
    };
    for _ in 0..MOST_SWEEPS {
        if all_processes()?
            .filter(is_marked)
            .filter(|&id| process::kill_process(id, Signal::KILL).is_ok())
            .count()
            == 0
        {
            break;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    // Most are gone already.
    folders.iter().for_each(|folder| _ = fs::remove_dir_all(OsStr::from_bytes(folder)));
    Ok(())
}
