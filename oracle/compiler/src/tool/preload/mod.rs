//! The fork server, which is preloaded into a tool. `build.rs` makes a shared library of this folder and the hooks.
//!
//! A tool spends most of a small job on starting: linking, static constructors, registering dialects and passes. All that
//! is over when it first reads its standard input, so there it stops, and forks a copy of itself to do the job. Wrapper
//! scripts hand the library on, and so it reaches whichever process does the reading.
//!
//! A fork still costs several jobs, in page faults. So a copy that comes to `exit` may be [rewound](checkpoint) to that
//! first read instead, and do the next job too.
//!
//! A request is two numbers of 32 bits: the CPU time in milliseconds, and whether the copy may be rewound. It gets two
//! answers: the copy's process ID, negated, and its status as `wait` gives it. A first 0 says that the server is ready.

mod bindings;
mod checkpoint;
#[cfg(preload)]
#[allow(dead_code, reason = "the worker and the supervisor use the rest")]
#[path = "../../trace/hooks/mod.rs"]
mod hooks;
mod tracing;

use std::ffi::{c_int, c_long, c_ulong, c_void};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicBool, Ordering};

use self::checkpoint::Checkpoint;
#[cfg(not(preload))]
use crate::trace::hooks;

/// A job may leak what memory does not hold, such as a descriptor.
const JOBS_FOR_A_COPY: usize = 256;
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
    safe fn _exit(status: c_int) -> !;
}

struct Supervisor {
    requests: File,
    answers: File,
}

struct Request {
    milliseconds: u32,
    may_rewind: bool,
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
        && let Some(supervisor) = connect()
    {
        // SAFETY: the process has one thread.
        unsafe {
            Checkpoint::stop_here(supervisor, serve);
            tracing::begin();
        }
    }
    // SAFETY: as the caller promises.
    unsafe { readv(descriptor, &Buffer(buffer, length), 1) }
}

/// `None` if a copy of this process would not do what the whole tool does.
fn connect() -> Option<Supervisor> {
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
    Some(Supervisor { requests, answers: File::options().write(true).open(answers).ok()? })
}

/// It allocates nothing, because the heap is the tool's.
fn serve(mut supervisor: Supervisor, mut checkpoint: Checkpoint) -> ! {
    let (mut limits, mut status) = ([0; 2], 0);
    // SAFETY: each call is given initialised numbers. The limit was meant for one job.
    unsafe {
        getrlimit(RLIMIT_CPU, &mut limits);
        setrlimit(RLIMIT_CPU, &[limits[1]; 2]);
    }
    loop {
        supervisor.answer(status);
        let request = supervisor.next_request();
        if request.may_rewind {
            checkpoint.save_once();
        }
        // SAFETY: the process has one thread, and the child is ours.
        unsafe {
            match fork() {
                0 => do_jobs(supervisor, checkpoint, request),
                copy if copy < 0 || waitpid(copy, &mut status, 0) != copy => _exit(0),
                _ => {}
            }
        }
    }
}

/// The server tells the status of the last job.
fn do_jobs(mut supervisor: Supervisor, mut checkpoint: Checkpoint, mut request: Request) -> ! {
    // SAFETY: this sets a flag of the calling process.
    unsafe { prctl(PR_SET_PDEATHSIG, SIGKILL) };
    if request.may_rewind {
        checkpoint.adopt();
    }
    let mut jobs = 0;
    loop {
        supervisor.answer(-(std::process::id() as c_int));
        limit_cpu_time(request.milliseconds);
        let status = checkpoint.resume();
        limit_cpu_time(0);
        jobs += 1;
        if jobs == JOBS_FOR_A_COPY || !checkpoint.can_rewind() {
            _exit(status);
        }
        supervisor.answer((status & 0xFF) << 8);
        checkpoint.rewind();
        request = supervisor.next_request();
    }
}

fn limit_cpu_time(milliseconds: u32) {
    let time = c_long::from(milliseconds);
    // SAFETY: the timer is initialised, and the old one is not asked for.
    unsafe { setitimer(ITIMER_PROF, &[0, 0, time / 1000, time % 1000 * 1000], std::ptr::null_mut()) };
}

/// Both end the process if the supervisor has gone.
impl Supervisor {
    fn answer(&mut self, number: c_int) {
        self.answers.write_all(&number.to_ne_bytes()).unwrap_or_else(|_| _exit(0));
    }

    fn next_request(&mut self) -> Request {
        let mut numbers = [[0; 4]; 2];
        self.requests.read_exact(numbers.as_flattened_mut()).unwrap_or_else(|_| _exit(0));
        let [milliseconds, may_rewind] = numbers.map(u32::from_ne_bytes);
        Request { milliseconds, may_rewind: may_rewind != 0 }
    }
}
