//! A structural delta reducer. Passes only list edits. The driver tries them in chunks, coarse to fine, keeps any
//! candidate that is smaller and still interesting, and repeats until no pass helps.
//!
//! Edits aim to keep a module valid, but only the predicate knows: it must refuse what does not verify.
//!
//! The core names no dialect. Each under `dialects` brings a `Dialect`: its own passes, and hooks for the generic ones.

mod analysis;
mod dialect;
mod dialects;
mod driver;
mod edit;
mod interfaces;
mod passes;
mod size;
#[cfg(test)]
mod tests;

use mlir_hunt_ir::{Module, Value};
use rustc_hash::FxHashMap;

/// Deep programs are walked by recursion.
pub const STACK_BYTES: usize = 32 << 20;

/// What a reduction tells its user interface.
pub struct Progress<'a> {
    pub tests: u64,
    /// A new best, and a file that holds it.
    pub best: Option<(&'a Module, &'a [u8])>,
    /// A new best file of which no module can be made.
    pub text: Option<&'a [u8]>,
}

pub trait Predicate {
    /// How many candidates it can judge at once.
    fn width(&self) -> usize {
        1
    }

    /// Answers for up to [`Self::width`] candidates. Only the first that is interesting is taken, so the result of a
    /// reduction does not depend on the width, and the answers may end there.
    fn are_interesting(&mut self, candidates: &[Module]) -> Vec<bool>;

    /// Tells it of each candidate that is taken.
    fn note_best(&mut self, _best: &Module) {}

    /// The bits that scalars held in a run. A value that loses its definition becomes that constant, or else zero.
    fn constants(&mut self, _module: &Module) -> FxHashMap<Value, u64> {
        FxHashMap::default()
    }

    /// Whether calls in the regions of other ops must not be inlined. A pass takes other paths for what it can see, and the
    /// predicate may be unable to tell a fault on those from the one that it is to keep.
    fn keeps_nested_calls(&self) -> bool {
        false
    }

    /// Ends the reduction early, with the best so far.
    fn is_exhausted(&self) -> bool {
        false
    }
}

/// `module` is taken to be interesting.
pub fn reduce(module: Module, predicate: &mut impl Predicate) -> Module {
    driver::Driver::new(module, predicate).run_to_fixed_point()
}

/// The same, but it only takes away and simplifies. It makes no guess that may bring a fault of its own.
pub fn reduce_without_guessing(module: Module, predicate: &mut impl Predicate) -> Module {
    driver::Driver::new(module, predicate).run_without_guessing()
}

/// For a predicate's use: judges each candidate with a job of its own, all at once.
pub fn in_parallel<J: Send, C: Sync, R: Send>(
    jobs: &mut [J],
    candidates: &[C],
    judge: impl Fn(&mut J, &C) -> R + Sync,
) -> Vec<R> {
    let (mut pairs, judge) = (jobs.iter_mut().zip(candidates), &judge);
    let own = pairs.next();
    std::thread::scope(|scope| {
        let spawn = |(job, candidate)| {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || judge(job, candidate))
        };
        let others: Vec<_> = pairs.map(|pair| spawn(pair).expect("there is room for a thread")).collect();
        let others = others
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.map(|(job, candidate)| judge(job, candidate)).into_iter().chain(others).collect()
    })
}
