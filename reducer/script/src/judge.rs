//! The test as a predicate: of modules for the reducer, and of texts.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mlir_hunt_interpreter::observe;
use mlir_hunt_ir::{Module, Value};
use mlir_hunt_reducer::{Predicate, Progress, in_parallel};
use rustc_hash::FxHashMap;

use crate::defined::Definedness;
use crate::endless::EndlessLoops;
use crate::start::Start;
use crate::tester::{Rendering, Tester};
use crate::{Error, Watch, text};

/// Constants are worth a moment for each step of the reduction, and no more.
const FUEL: u64 = 200_000;

pub struct Judge<'a> {
    testers: Vec<Tester<'a>>,
    rendering: Rendering,
    watch: &'a Watch<'a>,
    /// The interpreter relies on the verifier of the MLIR that it was written for.
    can_interpret: bool,
    endless: EndlessLoops,
    definedness: Option<Definedness>,
    /// By the hash of the file: candidates that differ to us may print alike.
    answers: Mutex<FxHashMap<u64, Arc<OnceLock<bool>>>>,
    hasher: RandomState,
    /// The first interesting file of the last batch.
    latest: Option<Vec<u8>>,
    pub best_file: Vec<u8>,
    /// It ends the reduction.
    pub error: OnceLock<Error>,
}

impl<'a> Judge<'a> {
    pub fn new(testers: Vec<Tester<'a>>, start: &Start, definedness: Option<Definedness>) -> Self {
        let can_interpret = start.rendering.syntax.is_some() && testers[0].settings.toolchain.is_none();
        let (watch, answers, hasher) = (testers[0].watch, Mutex::default(), RandomState::new());
        let mut judge = Self {
            rendering: start.rendering.clone(),
            watch,
            can_interpret,
            endless: EndlessLoops::new(
                (can_interpret && definedness.is_none()).then_some(&start.module),
                start.took,
            ),
            definedness,
            answers,
            hasher,
            latest: None,
            best_file: start.file.clone(),
            error: OnceLock::new(),
            testers,
        };
        // Both were tested at the start.
        let empty = judge.testers[0].render(&Module::default(), &judge.rendering).unwrap_or_default();
        judge.answer_for(&empty).get_or_init(|| false);
        judge.answer_for(&judge.best_file).get_or_init(|| true);
        judge
    }

    pub fn tester(&mut self) -> &mut Tester<'a> {
        &mut self.testers[0]
    }

    fn answer_for(&self, file: &[u8]) -> Arc<OnceLock<bool>> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.entry(self.hasher.hash_one(file)).or_default().clone()
    }

    /// The candidate's file, if it is interesting.
    fn accept(&self, tester: &mut Tester, candidate: &Module) -> Option<Vec<u8>> {
        let file = tester.render(candidate, &self.rendering)?;
        if self.definedness.as_ref().is_some_and(|it| !it.holds_for(&mut tester.oracle, candidate)) {
            return None;
        }
        let test = || {
            tester.test_beside(&file, &self.best_file).map_err(|error| self.error.set(error)).unwrap_or(false)
        };
        self.answer_for(&file).get_or_init(|| self.endless.spare(candidate, test)).then_some(file)
    }
}

impl Predicate for Judge<'_> {
    fn width(&self) -> usize {
        self.testers.len()
    }

    fn are_interesting(&mut self, candidates: &[Module]) -> Vec<bool> {
        let mut testers = std::mem::take(&mut self.testers);
        let files = in_parallel(&mut testers, candidates, |tester, candidate| self.accept(tester, candidate));
        let answers = files.iter().map(Option::is_some).collect();
        (self.testers, self.latest) = (testers, files.into_iter().flatten().next());
        self.watch.report(None);
        answers
    }

    fn note_best(&mut self, best: &Module) {
        if let Some(file) = self.latest.take().or_else(|| self.testers[0].render(best, &self.rendering)) {
            self.watch.report(Some((best, &file)));
            self.best_file = file;
        }
    }

    fn constants(&mut self, module: &Module) -> FxHashMap<Value, u64> {
        if self.can_interpret { observe(module, FUEL) } else { FxHashMap::default() }
    }

    fn is_exhausted(&self) -> bool {
        (self.watch.is_interrupted)() || self.error.get().is_some()
    }
}

pub struct TextJudge<'a> {
    pub testers: Vec<Tester<'a>>,
}

impl text::Predicate for TextJudge<'_> {
    fn width(&self) -> usize {
        self.testers.len()
    }

    fn first_interesting(&mut self, candidates: &[Vec<u8>], best: &[u8]) -> Result<Option<usize>, Error> {
        let answers = in_parallel(&mut self.testers, candidates, |tester, it| tester.test_beside(it, best));
        let first = answers.into_iter().collect::<Result<Vec<_>, _>>()?.iter().position(|&it| it);
        let watch = self.testers[0].watch;
        (watch.notify)(Progress { text: first.map(|it| &candidates[it][..]), ..watch.progress() });
        Ok(first)
    }

    fn is_exhausted(&self) -> bool {
        (self.testers[0].watch.is_interrupted)()
    }
}
