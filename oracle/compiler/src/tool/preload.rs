//! The fork server, which is preloaded into a tool. `build.rs` makes a shared library of this file alone.
//!
//! A tool spends most of a small job on starting: linking, static constructors, registering dialects and passes. All that
//! is over when it first reads its standard input, so there it stops, and forks a copy of itself for each input. Wrapper
//! scripts hand the library on, and so it reaches whichever process does the reading.
//!
//! It answers in numbers of 32 bits: 0 when it is ready, and for each request the copy's process ID and its status.

use std::ffi::{c_int, c_long, c_ulong, c_void};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicBool, Ordering};

const ITIMER_PROF: c_int = 2;
const RLIMIT_CPU: c_int = 0;
const PR_SET_PDEATHSIG: c_int = 1;
const SIGKILL: c_ulong = 9;

#[repr(C)]
struct Buffer(*mut c_void, usize);

unsafe extern "C" {
    fn readv(descriptor: c_int, buffers: *const Buffer, count: c_int) -> isize;
    fn fork() -> c_int;
    fn waitpid(process: c_int, status: *mut c_int, options: c_int) -> c_int;
    fn prctl(option: c_int, ...) -> c_int;
    fn setitimer(which: c_int, new: *const [c_long; 4], old: *mut c_void) -> c_int;
    fn getrlimit(resource: c_int, limits: *mut [c_ulong; 2]) -> c_int;
    fn setrlimit(resource: c_int, limits: *const [c_ulong; 2]) -> c_int;
    fn _exit(status: c_int) -> !;
}

/// Takes the place of the C library's.
///
/// # Safety
///
/// As for that.
#[cfg_attr(preload, unsafe(no_mangle))]
pub unsafe extern "C" fn read(descriptor: c_int, buffer: *mut c_void, length: usize) -> isize {
    static HAS_READ: AtomicBool = AtomicBool::new(false);
    if descriptor == 0
        && !HAS_READ.swap(true, Ordering::Relaxed)
        && let Some((requests, answers)) = connect()
    {
        serve(requests, answers);
    }
    // SAFETY: as the caller promises.
    unsafe { readv(descriptor, &Buffer(buffer, length), 1) }
}

/// `None` if a copy of this process would not do what the whole tool does.
fn connect() -> Option<(File, File)> {
    let paths = std::env::var("MLIR_HUNT_FORK_SERVER").ok()?;
    let [input, output, log, requests, answers] = paths.split(' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let identity = |path: &str| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    // Otherwise a wrapper stands between this process and the supervisor.
    let is_direct = (0..).zip([input, output, log]).all(|(own, path)| {
        identity(path).is_some_and(|theirs| identity(&format!("/proc/self/fd/{own}")) == Some(theirs))
    });
    if !is_direct || fs::read_dir("/proc/self/task").ok()?.count() != 1 {
        return None;
    }
    let requests = File::open(requests).ok()?;
    // A copy may start further programs, and those must not serve too.
    requests.try_lock().ok()?;
    Some((requests, File::options().write(true).open(answers).ok()?))
}

/// Returns only in a copy. A request is its CPU time, in milliseconds.
fn serve(mut requests: File, mut answers: File) {
    let (mut answer, mut request) = (|number: c_int| answers.write_all(&number.to_ne_bytes()), [0; 4]);
    // SAFETY: the process has one thread, and each call is given initialised numbers.
    unsafe {
        // That limit was meant for one input.
        let mut limits = [0; 2];
        getrlimit(RLIMIT_CPU, &mut limits);
        setrlimit(RLIMIT_CPU, &[limits[1]; 2]);
        let mut status = 0;
        while answer(status).and_then(|()| requests.read_exact(&mut request)).is_ok() {
            let copy = fork();
            if copy == 0 {
                let time = c_long::from(u32::from_ne_bytes(request));
                prctl(PR_SET_PDEATHSIG, SIGKILL);
                setitimer(ITIMER_PROF, &[0, 0, time / 1000, time % 1000 * 1000], std::ptr::null_mut());
                return;
            } else if copy < 0 || answer(copy).is_err() || waitpid(copy, &mut status, 0) != copy {
                break;
            }
        }
        _exit(0)
    }
}
