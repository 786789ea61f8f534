//! Who runs next. Threads are numbered in order of creation, and the main one is 0.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

pub trait Policy {
    /// One of `runnable`, which is sorted and not empty. `last` is the thread that ran last.
    fn choose(&mut self, runnable: &[usize], last: usize) -> usize;

    /// Whether a coroutine whose wait is over goes on in the thread that noticed, as in MLIR's runtime.
    fn resumes_inline(&mut self) -> bool {
        true
    }
}

/// The first two seeds are the extremes.
pub fn for_seed(seed: u64) -> Box<dyn Policy> {
    let random = SplitMix64::seed_from_u64(seed);
    match seed {
        0 => Box::new(Lazy),
        1 => Box::new(Eager),
        _ if seed.is_multiple_of(2) => Box::new(Random(random)),
        _ => Box::new(Priorities { salt: seed, random }),
    }
}

/// A thread runs until it blocks or ends. Tasks start as late as they can.
struct Lazy;

impl Policy for Lazy {
    fn choose(&mut self, runnable: &[usize], last: usize) -> usize {
        if runnable.contains(&last) { last } else { runnable[0] }
    }
}

/// A task runs as soon as it exists.
struct Eager;

impl Policy for Eager {
    fn choose(&mut self, runnable: &[usize], _: usize) -> usize {
        runnable[runnable.len() - 1]
    }
}

struct Random(SplitMix64);

impl Policy for Random {
    fn choose(&mut self, runnable: &[usize], _: usize) -> usize {
        runnable[self.0.next_u32() as usize % runnable.len()]
    }

    fn resumes_inline(&mut self) -> bool {
        !self.0.next_u32().is_multiple_of(4)
    }
}

/// Random priorities that change now and then. One thread starves for long, which a uniform choice never does.
struct Priorities {
    salt: u64,
    random: SplitMix64,
}

impl Policy for Priorities {
    fn choose(&mut self, runnable: &[usize], _: usize) -> usize {
        if self.random.next_u32().is_multiple_of(32) {
            self.salt = self.random.next_u64();
        }
        let priority = |thread: &usize| SplitMix64::seed_from_u64(self.salt ^ *thread as u64).next_u64();
        runnable.iter().copied().max_by_key(priority).unwrap_or_default()
    }
}
