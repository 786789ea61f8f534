//! The program's threads: a fiber for `main`, and one for each task while it holds a place in the pool.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::policy::{self, Policy};
use crate::{Ending, Schedule, Subject, Symbol, print, symbols, with_state};

pub const SYMBOLS: &[Symbol] = symbols! { "abort" => abort, "exit" => exit, };

/// As large as a native thread's.
const STACK_BYTES: usize = 8 << 20;
/// The most threads in a pool that is not bounded. Their stacks count against a worker's memory.
const MAX_THREADS: usize = 128;
const MAIN: usize = 0;

/// A suspended LLVM coroutine and the function that resumes it.
#[derive(Clone, Copy)]
pub struct Job {
    pub frame: *mut u8,
    pub resume: unsafe extern "C" fn(*mut u8),
}

/// Why a fiber gives up the processor.
enum Pause {
    Yield,
    Block(Awaited),
    End(Ending),
}

#[derive(Clone, Copy)]
pub enum Awaited {
    /// That the async object at this position is ready.
    Object(usize),
    /// That this team has passed so many barriers.
    Barriers { team: usize, count: u64 },
}

pub struct Threads {
    pub policy: Box<dyn Policy>,
    pub pool_size: usize,
    pub is_pool_bounded: bool,
    queue: VecDeque<Job>,
    /// Threads that are outside the pool, and start at once.
    spawned: Vec<(usize, Box<dyn FnOnce()>)>,
    created: usize,
    /// The number of the one that is running.
    pub current: usize,
}

struct Fiber {
    /// Returns the result of `main`.
    coroutine: Coroutine<(), Pause, Option<u64>>,
    blocked_on: Option<Awaited>,
}

thread_local! {
    static YIELDER: Cell<*const Yielder<(), Pause>> = const { Cell::new(std::ptr::null()) };
    /// Mapping a stack costs more than most runs.
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

impl Job {
    pub fn run(self) {
        // SAFETY: lowered code gave us this function to be called with this frame.
        unsafe { (self.resume)(self.frame) }
    }
}

impl Threads {
    pub fn new(Schedule { seed, is_pool_bounded }: Schedule) -> Self {
        const POOL_SIZES: [usize; 5] = [2, 16, 4, 8, 1];
        let pool_size = POOL_SIZES[(seed % POOL_SIZES.len() as u64) as usize];
        Self {
            policy: policy::for_seed(seed),
            pool_size,
            is_pool_bounded,
            queue: VecDeque::new(),
            spawned: Vec::new(),
            created: MAIN,
            current: MAIN,
        }
    }

    pub fn enqueue(&mut self, job: Job) {
        self.queue.push_back(job);
    }

    /// Returns its number.
    pub fn spawn(&mut self, body: impl FnOnce() + 'static) -> usize {
        self.created += 1;
        self.spawned.push((self.created, Box::new(body)));
        self.created
    }

    /// The task that gets a thread now, with that thread's number. As in MLIR's pool, it is the oldest.
    fn admit(&mut self, busy: usize, blocked: usize) -> Option<(usize, Job)> {
        let size =
            if self.is_pool_bounded { self.pool_size } else { (self.pool_size + blocked).min(MAX_THREADS) };
        let job = if busy < size { self.queue.pop_front()? } else { return None };
        self.created += 1;
        Some((self.created, job))
    }

    /// How a run ends in which some thread is blocked and none can run.
    fn stuck(&self) -> Ending {
        match (self.queue.is_empty(), self.is_pool_bounded) {
            (true, _) => Ending::Deadlock("deadlock: what is awaited never becomes ready".to_owned()),
            (false, true) => Ending::Deadlock(
                "deadlock: every thread of the pool waits for a task that has no thread".to_owned(),
            ),
            (false, false) => Ending::Limit(format!("more than {MAX_THREADS} tasks block their threads")),
        }
    }
}

impl Fiber {
    fn start(body: impl FnOnce() -> Option<u64> + 'static) -> Result<Self, Ending> {
        let stack = SPARE_STACKS.with_borrow_mut(Vec::pop).map_or_else(|| DefaultStack::new(STACK_BYTES), Ok);
        let stack =
            stack.map_err(|error| Ending::Limit(format!("no memory for a thread's stack: {error}")))?;
        let coroutine = Coroutine::with_stack(stack, |yielder, ()| {
            YIELDER.set(yielder);
            body()
        });
        Ok(Self { coroutine, blocked_on: None })
    }

    fn without_result(body: impl FnOnce() + 'static) -> Result<Self, Ending> {
        Self::start(|| {
            body();
            None
        })
    }

    fn retire(mut self) {
        // SAFETY: the caller of `crate::run` promises that nothing on the stack needs to be dropped.
        unsafe { self.coroutine.force_reset() };
        SPARE_STACKS.with_borrow_mut(|stacks| stacks.push(self.coroutine.into_stack()));
    }
}

/// Like MLIR's runtime, this lets the pool drain after `main` has returned.
pub fn run_all(main: impl FnOnce() -> Option<u64> + 'static) -> Ending {
    let mut fibers = BTreeMap::new();
    let (Ok(ending) | Err(ending)) = schedule(&mut fibers, main);
    fibers.into_values().for_each(Fiber::retire);
    ending
}

fn schedule(
    fibers: &mut BTreeMap<usize, Fiber>,
    main: impl FnOnce() -> Option<u64> + 'static,
) -> Result<Ending, Ending> {
    fibers.insert(MAIN, Fiber::start(main)?);
    let (mut result, mut last, mut runnable) = (None, MAIN, Vec::new());
    loop {
        for (thread, body) in with_state(|state| std::mem::take(&mut state.threads.spawned)) {
            fibers.insert(thread, Fiber::without_result(body)?);
        }
        let can_run = |fiber: &Fiber| match fiber.blocked_on {
            None => true,
            Some(Awaited::Object(object)) => with_state(|state| state.objects.is_ready(object)),
            Some(Awaited::Barriers { team, count }) => {
                with_state(|state| state.teams.barriers_passed(team) >= count)
            }
        };
        runnable.clear();
        runnable.extend(fibers.iter().filter(|(_, fiber)| can_run(fiber)).map(|(&thread, _)| thread));
        let blocked = fibers.len() - runnable.len();
        while let Some((thread, job)) =
            with_state(|state| state.threads.admit(fibers.range(MAIN + 1..).count(), blocked))
        {
            fibers.insert(thread, Fiber::without_result(move || job.run())?);
            runnable.push(thread);
        }
        if runnable.is_empty() {
            return Ok(if fibers.is_empty() {
                Ending::Returned(result)
            } else {
                with_state(|state| state.threads.stuck())
            });
        }
        let thread = with_state(|state| state.threads.policy.choose(&runnable, last));
        last = thread;
        with_state(|state| state.threads.current = thread);
        let fiber = fibers.get_mut(&thread).expect("a runnable thread has a fiber");
        match fiber.coroutine.resume(()) {
            CoroutineResult::Yield(Pause::Yield) => fiber.blocked_on = None,
            CoroutineResult::Yield(Pause::Block(awaited)) => fiber.blocked_on = Some(awaited),
            CoroutineResult::Yield(Pause::End(ending)) => return Ok(ending),
            CoroutineResult::Return(returned) => {
                result = result.or(returned);
                fibers.remove(&thread).into_iter().for_each(Fiber::retire);
            }
        }
    }
}

fn pause(reason: Pause) {
    let yielder = YIELDER.get();
    // SAFETY: only code on a fiber gets here, and each fiber sets the pointer to its own yielder when it gains the
    // processor: at its start, and below.
    unsafe { &*yielder }.suspend(reason);
    YIELDER.set(yielder);
}

/// Lets the policy run another thread.
pub fn give_way() {
    pause(Pause::Yield);
}

pub fn block_on(awaited: Awaited) {
    pause(Pause::Block(awaited));
}

pub fn end_run(ending: Ending) -> ! {
    pause(Pause::End(ending));
    unreachable!("a fiber that ended the run is not resumed")
}

/// Records a fault after which the run cannot go on.
pub fn stop(subject: Subject, fault: impl Into<String>) -> ! {
    with_state(|state| state.record_about(subject, fault));
    end_run(Ending::Stopped)
}

extern "C" fn abort() -> ! {
    end_run(Ending::Aborted(print::take_assertion()))
}

extern "C" fn exit(status: i32) -> ! {
    end_run(Ending::exit(status))
}
