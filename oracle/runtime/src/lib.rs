//! What lowered code calls, written to check it.
//!
//! A run happens on one OS thread. Each of the program's threads is a fiber, and a seeded policy picks the next one
//! at every call into the async runtime, so any schedule replays. Nothing is really freed until the run ends: a use
//! after free is recorded and the run goes on.
//!
//! Fibers switch only at those calls. A race between two plain memory accesses is the interpreter's to find.

#![allow(unsafe_code)]

mod dialects;
mod heap;
mod memrefs;
mod number;
mod policy;
mod print;
mod support;
mod threads;

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

#[doc(hidden)]
pub use crate::dialects::gpu::for_stand_in;
pub use crate::dialects::gpu::{Device, GpuSettings, HOST_MEMORY_FAULTS, open_cuda, open_vulkan};
use crate::dialects::{asynchronous, gpu, omp};
pub use crate::print::{take_assertion, take_output};

/// A name that lowered code refers to, and the address of our function for it.
pub type Symbol = (&'static str, *const ());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub seed: u64,
    /// Whether tasks share a few threads, as in MLIR's runtime, or each can have one.
    pub is_pool_bounded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Execution {
    pub output: String,
    pub ending: Ending,
    /// The first check that failed.
    pub fault: Option<String>,
    pub leak: Option<String>,
    /// What the fault is about or, without one, the leak.
    pub subject: Option<Subject>,
}

/// The part of the lowered program that a check looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Subject {
    AsyncCalls,
    GpuCalls,
    Kernel,
    /// The text of a module, before anything runs.
    Ptx,
    Heap,
    /// The same for a module of SPIR-V.
    Spirv,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// With the bits of `main`'s result, if it has one.
    Returned(Option<u64>),
    /// With the message of the assertion.
    Aborted(String),
    Deadlock(String),
    /// The run could not go on after its fault.
    Stopped,
    Limit(String),
    /// The device cannot run this code.
    Unsupported(String),
    /// CUDA has failed in a way that says nothing of the program, and may go on failing.
    DriverError(String),
}

impl Ending {
    /// A program that ends so has no result to compare.
    pub fn exit(status: i32) -> Self {
        Self::Limit(format!("the program calls exit({status})"))
    }
}

/// The print helpers and arithmetic routines. They keep no state but the output, and work under any async runtime.
pub fn support_symbols() -> Vec<Symbol> {
    [print::SYMBOLS, memrefs::SYMBOLS, support::SYMBOLS].concat()
}

/// The async and GPU runtimes, the heap, `abort` and `exit`. They may be called only under [`run`].
pub fn checking_symbols() -> Vec<Symbol> {
    [dialects::SYMBOLS, &[heap::SYMBOLS, threads::SYMBOLS]].concat().concat()
}

/// Runs `main`, and every task that it starts, from a clean state.
///
/// # Safety
///
/// A run that aborts or deadlocks is abandoned without unwinding. Nothing on the stacks of `main` and its tasks may
/// rely on being dropped.
pub unsafe fn run(schedule: Schedule, main: impl FnOnce() -> Option<u64> + 'static) -> Execution {
    // SAFETY: the caller's promise is the same.
    unsafe { run_with_gpu(schedule, GpuSettings::default(), main) }
}

/// [`run`], on a GPU of the caller's choice.
///
/// # Safety
///
/// As for [`run`].
pub unsafe fn run_with_gpu(
    schedule: Schedule,
    gpu: GpuSettings,
    main: impl FnOnce() -> Option<u64> + 'static,
) -> Execution {
    // The output is one for the process, because MLIR's own runtime prints from other threads.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    take_output();
    STATE.set(Some(State {
        threads: threads::Threads::new(schedule),
        objects: Default::default(),
        heap: Default::default(),
        teams: Default::default(),
        fault: None,
    }));
    gpu::begin_run(gpu, schedule.seed);
    let ending = threads::run_all(main);
    // The device lets go of the heap before that is freed.
    let gpu_leak = gpu::end_run();
    let State { objects, heap, fault, .. } = STATE.take().expect("the state was set above");
    let fault = fault.or_else(|| Some((heap.damage()?.to_owned(), Subject::Heap)));
    let leak = (objects.leak().or_else(|| heap.leak()).map(|leak| (leak, Subject::AsyncCalls)))
        .or(gpu_leak.map(|leak| (leak, Subject::GpuCalls)))
        .filter(|_| matches!(ending, Ending::Returned(_)));
    Execution {
        output: take_output(),
        subject: fault.as_ref().or(leak.as_ref()).map(|&(_, subject)| subject),
        leak: leak.map(|(leak, _)| leak),
        fault: fault.map(|(fault, _)| fault),
        ending,
    }
}

struct State {
    threads: threads::Threads,
    objects: asynchronous::Objects,
    heap: heap::Heap,
    teams: omp::Teams,
    fault: Option<(String, Subject)>,
}

thread_local! {
    static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
}

/// `change` must not switch fibers.
fn with_state<T>(change: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(|state| {
        change(state.as_mut().expect("the checking runtime is called outside a run"))
    })
}

fn is_running() -> bool {
    // A program that links the library unloads its kernels after its thread-locals are gone.
    STATE.try_with(|state| state.borrow().is_some()).unwrap_or(false)
}

impl State {
    fn record_about(&mut self, subject: Subject, fault: impl Into<String>) {
        self.fault.get_or_insert_with(|| (fault.into(), subject));
    }
}

/// A table of symbols, from names and functions.
macro_rules! symbols {
    ($($name:literal => $function:expr,)*) => { &[$(($name, $function as *const ()),)*] };
}
use symbols;
