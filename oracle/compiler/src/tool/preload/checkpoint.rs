//! Stops a process where it is, and takes it back there after it has run to `exit`.
//!
//! All the state of a tool that matters to its next job is in its private, writable memory. So that is saved, and put back
//! page by page. The code that does so runs on a stack of its own. If a job has changed the process's mappings, as one
//! does that starts a thread or outgrows its heap, the process cannot be rewound.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

const PAGE: usize = 4096;
const STACK_BYTES: usize = 256 << 10;
const MAPS_BYTES: usize = 512 << 10;
/// A line of the list of mappings is longer than this.
const MAX_REGIONS: usize = MAPS_BYTES / 32;
/// With more, comparing costs as much as a fork. A sanitizer has far more.
const MAX_SAVED_BYTES: usize = 96 << 20;
/// Room for a job in the heap. What nothing has been allocated in need not be saved.
const HEAP_ROOM: c_int = 256 << 20;
/// More than the heap has to spare, so that it grows.
const HEAP_PROBE: usize = 256 << 10;
const M_TRIM_THRESHOLD: c_int = -1;
const M_TOP_PAD: c_int = -2;
const PROT_READ_WRITE: c_int = 3;
const MAP_PRIVATE_ANONYMOUS_NORESERVE: c_int = 0x4022;

/// `ucontext_t`, as x86-64 and AArch64 have it.
#[repr(C, align(16))]
struct Context {
    flags_and_link: [usize; 2],
    stack: *mut u8,
    stack_flags: usize,
    stack_bytes: usize,
    rest: [u8; 8192],
}

/// It is a mapping of its own, which is not saved.
#[repr(C)]
struct Area {
    stack: [u8; STACK_BYTES],
    tool: Context,
    ours: Context,
    /// Whether `exit` comes back to us, and with which status it did.
    catches_exit: bool,
    status: c_int,
    /// Where the allocated part of the heap ends, at most.
    heap_end: usize,
    /// At the checkpoint, and now.
    maps: [[u8; MAPS_BYTES]; 2],
    /// What is saved, one after the other.
    regions: [[usize; 2]; MAX_REGIONS],
    saved: [u8; MAX_SAVED_BYTES],
}

static AREA: AtomicPtr<Area> = AtomicPtr::new(null_mut());

unsafe extern "C" {
    fn getcontext(context: *mut Context) -> c_int;
    fn makecontext(context: *mut Context, function: *const (), count: c_int, ...);
    fn swapcontext(from: *mut Context, to: *const Context) -> c_int;
    fn setcontext(to: *const Context) -> c_int;
    fn on_exit(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    fn mmap(at: *mut c_void, bytes: usize, access: c_int, flags: c_int, file: c_int, offset: i64) -> *mut u8;
    fn mprotect(at: *mut u8, bytes: usize, access: c_int) -> c_int;
    fn mallopt(parameter: c_int, value: c_int) -> c_int;
    fn sbrk(change: isize) -> *mut c_void;
    fn fflush(stream: *mut c_void) -> c_int;
}

pub struct Checkpoint {
    area: *mut Area,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unsaved,
    /// With the length of the list of mappings.
    Saved(usize),
    TooLarge,
}

impl Checkpoint {
    /// Calls `supervise` on another stack, and returns each time that it [resumes](Self::resume) the process.
    ///
    /// # Safety
    ///
    /// The process must have one thread, and `supervise` must not allocate.
    pub unsafe fn stop_here<T>(argument: T, supervise: fn(T, Self) -> !) {
        unsafe extern "C" fn enter<T>(call: *const (T, fn(T, Checkpoint) -> !)) {
            // SAFETY: this is the only read of what `stop_here` has forgotten.
            let (argument, supervise) = unsafe { call.read() };
            supervise(argument, Checkpoint { area: AREA.load(Ordering::Relaxed), state: State::Unsaved })
        }
        // SAFETY: the area is new and as large as its type. Pages without access keep it apart from its neighbours.
        unsafe {
            let bytes = size_of::<Area>().next_multiple_of(PAGE);
            let mapping = mmap(null_mut(), bytes + 2 * PAGE, 0, MAP_PRIVATE_ANONYMOUS_NORESERVE, -1, 0);
            if mapping.addr() == usize::MAX || mprotect(mapping.add(PAGE), bytes, PROT_READ_WRITE) != 0 {
                return;
            }
            let (area, call) =
                (mapping.add(PAGE).cast::<Area>(), std::mem::ManuallyDrop::new((argument, supervise)));
            AREA.store(area, Ordering::Relaxed);
            (*area).heap_end = make_room_in_the_heap();
            on_exit(catch_exit, null_mut());
            getcontext(&raw mut (*area).ours);
            ((*area).ours.stack, (*area).ours.stack_bytes) = ((&raw mut (*area).stack).cast(), STACK_BYTES);
            makecontext(&raw mut (*area).ours, enter::<T> as *const (), 1, &raw const call);
            swapcontext(&raw mut (*area).tool, &raw const (*area).ours);
        }
    }

    pub fn save_once(&mut self) {
        if self.state == State::Unsaved {
            self.state = self.read_maps(0).map_or(State::TooLarge, State::Saved);
            let area = self.area;
            for (position, region) in self.listed_regions().enumerate() {
                // SAFETY: the area is never unmapped, and nothing else refers to this part.
                unsafe { (*area).regions[position] = [region.start, region.end] };
            }
            if self.regions().map(|region| region.len()).sum::<usize>() > MAX_SAVED_BYTES {
                self.state = State::TooLarge;
            }
            self.exchange(copy_changes);
        }
    }

    /// In a fork, whose memory differs in a few places, such as the number of its thread. From now on `exit` is caught.
    pub fn adopt(&mut self) {
        self.exchange(copy_changes);
        // SAFETY: the area is never unmapped.
        unsafe { (*self.area).catches_exit = self.state != State::TooLarge };
    }

    /// Runs the process from the checkpoint. Returns its status if `exit` is caught.
    pub fn resume(&mut self) -> c_int {
        // SAFETY: memory is as it was when the tool's context was made.
        unsafe {
            swapcontext(&raw mut (*self.area).ours, &raw const (*self.area).tool);
            (&raw const (*self.area).status).read_volatile()
        }
    }

    pub fn can_rewind(&mut self) -> bool {
        let Some(length) = self.read_maps(1) else { return false };
        // The stack may have grown, and holds nothing there.
        let lines = |maps| lines_of(maps).filter(|line| !line.ends_with(b"[stack]"));
        matches!(self.state, State::Saved(saved) if lines(self.maps(0, saved)).eq(lines(self.maps(1, length))))
    }

    pub fn rewind(&mut self) {
        // To look the same functions up again would take a fifth of each job.
        super::bindings::tables().for_each(|table| self.keep(table));
        self.exchange(|saved, live| copy_changes(live, saved));
    }

    /// Saves this memory as it is now.
    fn keep(&self, kept: Range<usize>) {
        let mut offset = 0;
        for region in self.regions() {
            let shared = kept.start.max(region.start)..kept.end.min(region.end);
            if !shared.is_empty() {
                // SAFETY: this part of the region is mapped, and has this place in the area.
                unsafe {
                    let saved =
                        (&raw mut (*self.area).saved).cast::<u8>().add(offset + shared.start - region.start);
                    saved.copy_from_nonoverlapping(shared.start as *const u8, shared.len());
                }
            }
            offset += region.len();
        }
    }

    /// Calls `copy` with each page as it is saved and as it is now.
    fn exchange(&self, copy: impl Fn(&mut [u8], &mut [u8])) {
        // SAFETY: the regions are mapped and writable, fit into the area, and no other code runs.
        unsafe {
            let mut saved = (&raw mut (*self.area).saved).cast::<u8>();
            for page in self.regions().flat_map(|region| region.step_by(PAGE)) {
                copy(
                    std::slice::from_raw_parts_mut(saved, PAGE),
                    std::slice::from_raw_parts_mut(page as *mut u8, PAGE),
                );
                saved = saved.add(PAGE);
            }
        }
    }

    fn regions(&self) -> impl Iterator<Item = Range<usize>> {
        // SAFETY: the area is never unmapped, and began as zeros.
        let regions = unsafe { &(*self.area).regions }.iter().map(|&[start, end]| start..end);
        regions.take_while(|region| region.start != 0 && self.state != State::TooLarge)
    }

    fn listed_regions(&self) -> impl Iterator<Item = Range<usize>> {
        let region = |line: &[u8]| {
            let mut fields = line.split(|&byte| byte == b' ' || byte == b'-');
            let mut address = || usize::from_str_radix(str::from_utf8(fields.next()?).ok()?, 16).ok();
            let (start, end) = (address()?, address()?);
            // SAFETY: the area is never unmapped.
            let end = if line.ends_with(b"[heap]") { end.min(unsafe { (*self.area).heap_end }) } else { end };
            let is_private = fields.next() == Some(b"rw") && fields.next() == Some(b"p");
            (is_private && start != self.area.addr()).then_some(start..end)
        };
        lines_of(self.maps(0, if let State::Saved(length) = self.state { length } else { 0 }))
            .filter_map(region)
    }

    fn maps(&self, which: usize, length: usize) -> &[u8] {
        // SAFETY: the area is never unmapped, and the length is of what was read into it.
        unsafe { std::slice::from_raw_parts((&raw const (*self.area).maps[which]).cast(), length) }
    }

    /// Returns the length, unless there is no room.
    fn read_maps(&mut self, which: usize) -> Option<usize> {
        // SAFETY: the area is never unmapped, and nothing else refers to this part.
        let (buffer, mut length) = (unsafe { &mut (*self.area).maps[which] }, 0);
        let mut file = File::open("/proc/self/maps").ok()?;
        while let count @ 1.. = file.read(&mut buffer[length..]).ok()? {
            length += count;
        }
        (length < MAPS_BYTES).then_some(length)
    }
}

fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
}

/// A page that is only read stays shared with the server.
fn copy_changes(to: &mut [u8], from: &mut [u8]) {
    if to != from {
        to.copy_from_slice(from);
    }
}

/// So that a job takes all its memory from the heap as it is mapped now. Returns where its allocated part ends, at most.
fn make_room_in_the_heap() -> usize {
    // SAFETY: these calls only tune the allocator, and ask where its heap ends.
    unsafe {
        let end = sbrk(0).addr();
        mallopt(M_TRIM_THRESHOLD, c_int::MAX);
        mallopt(M_TOP_PAD, HEAP_ROOM);
        let mut probes = Vec::with_capacity(64);
        while sbrk(0).addr() == end && probes.len() < probes.capacity() {
            probes.push(std::hint::black_box(Vec::<u8>::with_capacity(HEAP_PROBE)));
        }
        (end + 2 * HEAP_PROBE).next_multiple_of(PAGE)
    }
}

/// Handlers that the job has registered have run by now, such as the one that flushes LLVM's standard output.
extern "C" fn catch_exit(status: c_int, _: *mut c_void) {
    let area = AREA.load(Ordering::Relaxed);
    // SAFETY: the area is never unmapped, and our context is waiting in `resume`.
    unsafe {
        if (*area).catches_exit {
            fflush(null_mut());
            (*area).status = status;
            setcontext(&raw const (*area).ours);
        }
    }
}
