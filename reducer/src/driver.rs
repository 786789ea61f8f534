//! The search: which edits are tried together, and in which order.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mlir_hunt_ir::{Module, Value};
use rustc_hash::FxHashMap;

use crate::Predicate;
use crate::analysis::Analysis;
use crate::edit::{self, Edit};
use crate::passes::{Pass, Phase};
use crate::size::Size;

/// Up to here, a test costs little more than starting the compiler.
const MANY_OPS: usize = 300;
const FEW_CHUNKS: usize = 8;

pub struct Driver<'p, P> {
    predicate: &'p mut P,
    best: Module,
    size: Size,
    constants: FxHashMap<Value, u64>,
    /// By the hash of a candidate's text, whether it is interesting.
    answers: FxHashMap<u64, bool>,
}

impl<'p, P: Predicate> Driver<'p, P> {
    pub fn new(module: Module, predicate: &'p mut P) -> Self {
        let (size, constants) = (Size::of(&module), predicate.constants(&module));
        Self { predicate, best: module, size, constants, answers: FxHashMap::default() }
    }

    pub fn run_to_fixed_point(mut self) -> Module {
        Phase::First.passes().for_each(|pass| self.run(pass, FEW_CHUNKS));
        if self.is_large() {
            Phase::Guess.passes().find_map(|pass| self.take_first(&self.list(pass), 0, 1));
        }
        // While each test is expensive, no pass goes into detail before all have had their turn.
        let mut most_chunks = FEW_CHUNKS;
        while self.is_large() && most_chunks < self.best.ops().count() {
            if !self.helps_much(Phase::Bulk, most_chunks) && !self.helps_much(Phase::Main, most_chunks) {
                most_chunks *= 4;
            }
        }
        while self.helps(Phase::Main) || self.helps(Phase::Polish) {}
        self.best
    }

    pub fn run_without_guessing(mut self) -> Module {
        while self.helps(Phase::Main) {}
        self.best
    }

    fn is_large(&self) -> bool {
        self.best.ops().nth(MANY_OPS).is_some()
    }

    fn helps(&mut self, phase: Phase) -> bool {
        let before = self.size;
        phase.passes().for_each(|pass| self.run(pass, usize::MAX));
        self.size != before
    }

    /// Stops as soon as a quarter of the ops has gone.
    fn helps_much(&mut self, phase: Phase, most_chunks: usize) -> bool {
        let goal = self.best.ops().count() * 3 / 4;
        phase.passes().any(|pass| {
            self.run(pass, most_chunks);
            self.best.ops().nth(goal).is_none()
        })
    }

    /// Users come before what they use, so that one sweep can remove a whole chain.
    fn list(&self, pass: &Pass) -> Vec<Edit> {
        if self.predicate.is_exhausted() {
            return Vec::new();
        }
        let mut analysis = Analysis::of(&self.best);
        analysis.keeps_nested_calls = self.predicate.keeps_nested_calls();
        (pass.edits)(&analysis).into_iter().rev().collect()
    }

    fn run(&mut self, pass: &Pass, most_chunks: usize) {
        let mut edits = self.list(pass);
        let mut chunk = edits.len();
        while chunk > 0 && edits.len() / chunk <= most_chunks {
            let mut start = 0;
            while let Some(taken) = self.take_first(&edits, start, chunk) {
                (edits, start) = (self.list(pass), taken);
            }
            // Among a few edits, halving only repeats what single ones will try.
            chunk = if chunk > 5 { (chunk / 2).min(edits.len()) } else { usize::from(chunk > 1) };
        }
    }

    /// Takes the first chunk from `start` on that makes a smaller module which is interesting, and says where it began.
    fn take_first(&mut self, edits: &[Edit], start: usize, chunk: usize) -> Option<usize> {
        let mut starts = (start..edits.len()).step_by(chunk);
        loop {
            let (mut labels, mut candidates) = (Vec::<(usize, u64)>::new(), Vec::new());
            let mut known = None;
            while candidates.len() < self.predicate.width()
                && known.is_none()
                && !self.predicate.is_exhausted()
            {
                let Some(start) = starts.next() else { break };
                let Some((hash, candidate)) = self.candidate(&edits[start..edits.len().min(start + chunk)])
                else {
                    continue;
                };
                match self.answers.get(&hash) {
                    Some(true) => known = Some((start, candidate)),
                    None if labels.iter().all(|&(_, other)| other != hash) => {
                        labels.push((start, hash));
                        candidates.push(candidate);
                    }
                    _ => {}
                }
            }
            if candidates.is_empty() && known.is_none() {
                return None;
            }
            let answers = self.predicate.are_interesting(&candidates);
            self.answers.extend(labels.iter().map(|&(_, hash)| hash).zip(answers.iter().copied()));
            let first = answers.iter().position(|&is_interesting| is_interesting);
            if let Some((start, mut best)) =
                first.map(|first| (labels[first].0, candidates.swap_remove(first))).or(known)
            {
                // The blobs that are left may be what the fault is about, used or not.
                let resources = std::mem::take(&mut best.resources);
                best.compact();
                best.resources = resources;
                self.predicate.note_best(&best);
                (self.constants, self.size) = (self.predicate.constants(&best), Size::of(&best));
                self.best = best;
                return Some(start);
            }
        }
    }

    /// With the hash of its text, if it is smaller than the best.
    fn candidate(&self, edits: &[Edit]) -> Option<(u64, Module)> {
        let candidate =
            edit::apply(&self.best, edits, &self.constants).filter(|it| Size::of(it) < self.size)?;
        Some((BuildHasherDefault::<DefaultHasher>::default().hash_one(candidate.to_string()), candidate))
    }
}
