//! A structural delta reducer. Passes only list edits. The driver tries them in chunks, coarse to fine, keeps any
//! candidate that is smaller and still interesting, and repeats until no pass helps.
//!
//! Edits aim to keep a module valid, but only the predicate knows: it must refuse what does not verify.

mod edit;
mod passes;
mod repair;
mod size;
mod survey;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mlir_hunt_ir::{Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::Edit;
use crate::size::Size;
use crate::survey::Survey;

pub trait Predicate {
    fn is_interesting(&mut self, candidate: &Module) -> bool;

    /// The bits that scalars held in a run. A value that loses its definition becomes that constant, or else zero.
    fn constants(&mut self, _module: &Module) -> FxHashMap<Value, u64> {
        FxHashMap::default()
    }

    /// Ends the reduction early, with the best so far.
    fn is_exhausted(&self) -> bool {
        false
    }
}

/// `module` is taken to be interesting.
pub fn reduce(module: Module, predicate: &mut impl Predicate) -> Module {
    let mut driver = Driver {
        size: Size::of(&module),
        constants: predicate.constants(&module),
        best: module,
        predicate,
        tried: FxHashSet::default(),
    };
    loop {
        let before = driver.size;
        passes::ALL.iter().for_each(|&pass| driver.run(pass));
        if driver.size == before {
            return driver.best;
        }
    }
}

struct Driver<'p, P> {
    predicate: &'p mut P,
    best: Module,
    size: Size,
    constants: FxHashMap<Value, u64>,
    /// The hashes of the candidates' texts.
    tried: FxHashSet<u64>,
}

impl<P: Predicate> Driver<'_, P> {
    fn run(&mut self, pass: passes::Pass) {
        // Users come before what they use, so that one sweep can remove a whole chain.
        let list = |module: &Module| pass(&Survey::of(module)).into_iter().rev().collect::<Vec<Edit>>();
        let mut edits = list(&self.best);
        let mut chunk = edits.len();
        while chunk > 0 {
            let mut start = 0;
            while start < edits.len() && !self.predicate.is_exhausted() {
                if self.attempt(&edits[start..edits.len().min(start + chunk)]) {
                    edits = list(&self.best);
                } else {
                    start += chunk;
                }
            }
            // Among a few edits, halving only repeats what single ones will try.
            chunk = if chunk > 5 { (chunk / 2).min(edits.len()) } else { usize::from(chunk > 1) };
        }
    }

    fn attempt(&mut self, edits: &[Edit]) -> bool {
        let Some(candidate) = edit::apply(&self.best, edits, &self.constants) else { return false };
        let size = Size::of(&candidate);
        let is_better = size < self.size
            && self
                .tried
                .insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(candidate.to_string()))
            && self.predicate.is_interesting(&candidate);
        if is_better {
            self.constants = self.predicate.constants(&candidate);
            (self.best, self.size) = (candidate, size);
        }
        is_better
    }
}
