//! What lowered code calls, written to check it.
//!
//! A run happens on one OS thread. Each of the program's threads is a fiber, and a seeded policy picks the next one
//! at every call into the async runtime, so any schedule replays. Nothing is really freed until the run ends: a use
//! after free is recorded and the run goes on.
//!
//! Fibers switch only at those calls. A race between two plain memory accesses is the interpreter's to find.

#![allow(unsafe_code)]

mod asynchronous;
mod heap;
mod policy;
mod print;
mod support;
mod threads;

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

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
}

impl Ending {
    /// A program that ends so has no result to compare.
    pub fn exit(status: i32) -> Self {
        Self::Limit(format!("the program calls exit({status})"))
    }
}

/// The print helpers and arithmetic routines. They keep no state but the output, and work under any async runtime.
pub fn support_symbols() -> Vec<Symbol> {
    [print::SYMBOLS, support::SYMBOLS].concat()
}

/// The async runtime, the heap, `abort` and `exit`. They may be called only under [`run`].
pub fn checking_symbols() -> Vec<Symbol> {
    [asynchronous::SYMBOLS, heap::SYMBOLS, threads::SYMBOLS].concat()
}

/// Runs `main`, and every task that it starts, from a clean state.
///
/// # Safety
///
/// A run that aborts or deadlocks is abandoned without unwinding. Nothing on the stacks of `main` and its tasks may
/// rely on being dropped.
pub unsafe fn run(schedule: Schedule, main: impl FnOnce() -> Option<u64> + 'static) -> Execution {
    // The output is one for the process, because MLIR's own runtime prints from other threads.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    take_output();
    STATE.set(Some(State {
        threads: threads::Threads::new(schedule),
        objects: Default::default(),
        heap: Default::default(),
        fault: None,
    }));
    let ending = threads::run_all(main);
    let State { objects, heap, fault, .. } = STATE.take().expect("the state was set above");
    let leak = || objects.leak().or_else(|| heap.leak());
    Execution {
        output: take_output(),
        leak: matches!(ending, Ending::Returned(_)).then(leak).flatten(),
        fault: fault.or_else(|| heap.damage().map(str::to_owned)),
        ending,
    }
}

struct State {
    threads: threads::Threads,
    objects: asynchronous::Objects,
    heap: heap::Heap,
    fault: Option<String>,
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
    STATE.with_borrow(Option::is_some)
}

impl State {
    fn record(&mut self, fault: impl Into<String>) {
        self.fault.get_or_insert_with(|| fault.into());
    }
}

/// A table of symbols, from names and functions.
macro_rules! symbols {
    ($($name:literal => $function:expr,)*) => { &[$(($name, $function as *const ()),)*] };
}
use symbols;
