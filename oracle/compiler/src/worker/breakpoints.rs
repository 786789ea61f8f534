//! A worker's side of [coverage](crate::coverage).

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::sync::OnceLock;
use std::{mem, ptr};

use super::guard;
use crate::coverage::{BREAKPOINT, Configuration};
use crate::mappings::Mappings;

/// Three views of the same span of code.
struct Watch {
    running: Range<usize>,
    writable: usize,
    original: usize,
    span_start: u64,
    hits: File,
}

static WATCH: OnceLock<Watch> = OnceLock::new();

pub fn arm(Configuration { file, image, span, file_offset, hits }: &Configuration) -> io::Result<()> {
    let (image, program) = (File::options().read(true).write(true).open(image)?, File::open(file)?);
    let load_address = Mappings::of(std::process::id()).start_of(file).ok_or(io::ErrorKind::NotFound)?;
    let (start, length) = ((load_address + span.start) as usize, (span.end - span.start) as usize);
    let map = |at: usize, access, file: &File, offset: u64| {
        let flags = libc::MAP_SHARED | if at == 0 { 0 } else { libc::MAP_FIXED };
        // SAFETY: the one mapping that replaces another has the same code, but for breakpoints that `on_trap` takes.
        let mapped = unsafe { libc::mmap(at as _, length, access, flags, file.as_raw_fd(), offset as _) };
        if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(mapped as usize) }
    };
    let watch = Watch {
        running: start..start + length,
        writable: map(0, libc::PROT_WRITE, &image, 0)?,
        original: map(0, libc::PROT_READ, &program, *file_offset)?,
        span_start: span.start,
        hits: File::options().append(true).open(hits)?,
    };
    WATCH.get_or_init(|| watch);
    // SAFETY: the structure is initialised, and the handler has the signature that its flags promise.
    unsafe {
        let flags = libc::SA_ONSTACK | libc::SA_SIGINFO;
        let action =
            libc::sigaction { sa_sigaction: on_trap as *const () as usize, sa_flags: flags, ..mem::zeroed() };
        guard::checked(libc::sigaction(libc::SIGTRAP, &action, ptr::null_mut()))?;
    }
    map(start, libc::PROT_READ | libc::PROT_EXEC, &image, 0).map(drop)
}

extern "C" fn on_trap(signal: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the thread's context. The views are as long as the span, and never unmapped.
    unsafe {
        let counter = program_counter(context.cast());
        let address = (*counter as usize).wrapping_sub(1);
        if let Some(watch) = WATCH.get().filter(|watch| watch.running.contains(&address)) {
            let place = address - watch.running.start;
            let original = *((watch.original + place) as *const u8);
            if original != BREAKPOINT {
                ((watch.writable + place) as *mut u8).write_volatile(original);
                // A hit that cannot be noted is only missing from the counts.
                let _ = (&watch.hits).write(&(watch.span_start + place as u64).to_ne_bytes());
                return *counter = address as i64;
            }
        }
    }
    guard::leave_note(signal);
}

#[cfg(target_arch = "x86_64")]
unsafe fn program_counter(context: *mut libc::ucontext_t) -> *mut i64 {
    // SAFETY: the caller passes a live context.
    unsafe { &raw mut (*context).uc_mcontext.gregs[libc::REG_RIP as usize] }
}

#[cfg(not(target_arch = "x86_64"))]
unsafe fn program_counter(_: *mut libc::ucontext_t) -> *mut i64 {
    unreachable!("nothing is armed on this architecture")
}
