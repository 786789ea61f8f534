//! A worker's limits, and the note that it leaves when a signal ends it.

use std::ffi::{c_int, c_void};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{mem, ptr};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::death::{NOTE, PANIC_STATUS, SIGNAL_STATUS};

/// Counts the stacks of the program's threads too, which are mostly untouched.
const MAX_DATA_BYTES: u64 = 3 << 30;
const MAX_LOG_BYTES: u64 = 16 << 20;
const MAX_FRAMES: usize = 48;
const HANDLER_STACK_BYTES: usize = 256 << 10;
const FATAL_SIGNALS: [c_int; 8] = [
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGILL,
    libc::SIGFPE,
    libc::SIGTRAP,
    libc::SIGABRT,
    libc::SIGPROF,
    libc::SIGXFSZ,
];

/// A request is held as a message, as text, as IR and again as printed text, and IR can take several times its text.
const BYTES_PER_REQUEST_BYTE: u64 = 24;

/// What the largest request so far has added to the limit on memory.
static EXTRA_BYTES: AtomicU64 = AtomicU64::new(0);
/// The limit on memory that the worker was started with.
static GIVEN_LIMIT: OnceLock<Rlimit> = OnceLock::new();

pub fn checked(status: c_int) -> io::Result<c_int> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(status) }
}

pub fn install() -> io::Result<()> {
    // A panic inside a callback would otherwise abort, and be taken for a crash of MLIR's.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        exit(PANIC_STATUS)
    }));
    GIVEN_LIMIT.get_or_init(|| getrlimit(Resource::Data));
    let handler_stack = vec![0u8; HANDLER_STACK_BYTES].leak();
    // SAFETY: each call is given initialised structures, and the handler's stack is never freed.
    unsafe {
        for (resource, most) in
            [(libc::RLIMIT_DATA, MAX_DATA_BYTES), (libc::RLIMIT_FSIZE, MAX_LOG_BYTES), (libc::RLIMIT_CORE, 0)]
        {
            let mut limit: libc::rlimit = mem::zeroed();
            checked(libc::getrlimit(resource, &mut limit))?;
            checked(libc::setrlimit(
                resource,
                &libc::rlimit { rlim_cur: limit.rlim_cur.min(most), ..limit },
            ))?;
        }
        // The first call loads the unwinder, which a handler must not do.
        libc::backtrace([ptr::null_mut()].as_mut_ptr(), 1);
        let stack = libc::stack_t {
            ss_sp: handler_stack.as_mut_ptr().cast(),
            ss_flags: 0,
            ss_size: handler_stack.len(),
        };
        checked(libc::sigaltstack(&stack, ptr::null_mut()))?;
        let flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
        let action = libc::sigaction {
            sa_sigaction: leave_note as *const () as usize,
            sa_flags: flags,
            ..mem::zeroed()
        };
        for signal in FATAL_SIGNALS {
            checked(libc::sigaction(signal, &action, ptr::null_mut()))?;
        }
    }
    Ok(())
}

/// The limit on memory grows with the input, but not past the user's own.
pub fn make_room_for(request_bytes: usize) {
    const LARGE: usize = 1 << 20;
    let extra = BYTES_PER_REQUEST_BYTE * request_bytes as u64;
    if request_bytes > LARGE
        && EXTRA_BYTES.fetch_max(extra, Ordering::Relaxed) < extra
        && let (Some(_), Some(given)) = (getrlimit(Resource::Data).current, GIVEN_LIMIT.get())
    {
        let current = Some(given.current.unwrap_or(u64::MAX).min(MAX_DATA_BYTES + extra));
        // If this fails, the worker runs out of memory, and that is reported.
        let _ = setrlimit(Resource::Data, Rlimit { current, ..*given });
    }
}

/// NVIDIA's driver maps more than any limit allows for. The limit comes back only if `open` fails.
pub fn without_memory_limit<T, E>(open: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    // SAFETY: each call is given an initialised structure.
    unsafe {
        let mut limit: libc::rlimit = mem::zeroed();
        libc::getrlimit(libc::RLIMIT_DATA, &mut limit);
        libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: limit.rlim_max, ..limit });
        open().inspect_err(|_| _ = libc::setrlimit(libc::RLIMIT_DATA, &limit))
    }
}

/// CPU time, not wall time, so that a busy machine makes no hang.
pub fn limit_cpu_time(limit: Duration) {
    let it_value = libc::timeval { tv_sec: limit.as_secs() as _, tv_usec: limit.subsec_micros().into() };
    let timer = libc::itimerval { it_value, it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 } };
    // SAFETY: the timer is initialised, and the old one is not asked for.
    unsafe { libc::syscall(libc::SYS_setitimer, libc::ITIMER_PROF, &timer, ptr::null_mut::<c_void>()) };
}

/// Ends the process at once. LLVM's exit handlers may hang on a damaged heap.
pub fn exit(status: c_int) -> ! {
    // SAFETY: `_exit` may be called anywhere.
    unsafe { libc::_exit(status) }
}

/// Allocates nothing: the heap may be damaged or locked. The supervisor names the frames.
pub extern "C" fn leave_note(signal: c_int) {
    let mut frames = [ptr::null_mut(); MAX_FRAMES];
    let mut note = io::Cursor::new([0u8; 2048]);
    // SAFETY: each call writes only to the buffer that it is given, within its length.
    unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        let _ = write!(
            note,
            "{NOTE} {}",
            (usage.ru_maxrss as u64).saturating_sub(EXTRA_BYTES.load(Ordering::Relaxed) >> 10)
        );
        if signal != libc::SIGPROF && signal != libc::SIGXFSZ {
            let count = libc::backtrace(frames.as_mut_ptr(), MAX_FRAMES as c_int);
            for frame in &frames[..count as usize] {
                let _ = write!(note, " {}", frame.addr());
            }
        }
        libc::write(libc::STDERR_FILENO, note.get_ref().as_ptr().cast(), note.position() as usize);
    }
    exit(SIGNAL_STATUS + signal);
}
