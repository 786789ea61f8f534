//! Reduces a case, its pipeline and its program in turn, to one that still has the same fault.

use mlir_hunt_interpreter::{interpret, observe};
use mlir_hunt_ir::{Module, Value};
use mlir_hunt_oracle::{Case, Error, Evidence, ExecutionPlan, Finding, Kind, OptLevel, Oracle};
use mlir_hunt_reducer::{Predicate, reduce};
use rustc_hash::FxHashMap;

/// As many as a reader takes in at a glance.
const FEW_OPS: usize = 20;
const MAX_TESTS: u64 = 2500;
/// What a test counts for if it ran until its time was up.
const TESTS_PER_TIMEOUT: u64 = 40;
/// A candidate that loops forever should be cheap to refuse. Generated programs need far less.
const FUEL: u64 = 200_000;

pub struct Reduced {
    pub case: Case,
    pub finding: Finding,
    pub tests: u64,
    pub is_complete: bool,
}

struct Shrinker<'a> {
    oracle: &'a mut Oracle,
    best: Case,
    finding: Finding,
    tests: u64,
    is_interrupted: &'a dyn Fn() -> bool,
}

/// `finding` is the confirmed one of `case`. So is the one that is returned, of the case that is returned.
pub fn shrink(
    oracle: &mut Oracle,
    case: &Case,
    finding: Finding,
    is_interrupted: &dyn Fn() -> bool,
) -> Result<Reduced, Error> {
    let mut start = case.clone();
    if matches!(finding.evidence, Evidence::Pass | Evidence::Interpreter) {
        start.pipeline.passes.truncate(finding.step.map_or(0, |step| step + 1));
        start.execution = None;
    }
    let mut shrinker =
        Shrinker { oracle, best: start.clone(), finding: finding.clone(), tests: 0, is_interrupted };
    shrinker.shrink_pipeline();
    shrinker.shrink_in_turn();
    shrinker.drop_idle_passes();
    if finding.step.is_some_and(|step| case.route.is_optional(&case.pipeline, step)) {
        shrinker.advance_input();
    }
    let (tests, is_complete) = (shrinker.tests, !shrinker.is_exhausted());
    // The reduced case must stand by itself, in the form in which it is stored.
    let Shrinker { oracle, best, .. } = shrinker;
    Ok(match oracle.confirm(&best)?.into_finding().filter(|again| again.still_shows(&finding)) {
        Some(finding) => Reduced { case: best, finding, tests, is_complete },
        None => Reduced { case: start, finding, tests, is_complete: false },
    })
}

impl Shrinker<'_> {
    fn attempt(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let mut candidate = self.best.clone();
        change(&mut candidate);
        if self.is_exhausted() {
            return false;
        }
        // An invalid candidate is an error to the oracle, and here just not interesting.
        let found = self.oracle.judge(&candidate).ok().and_then(|verdict| verdict.into_finding());
        let has_timed_out = found.as_ref().is_some_and(|found| {
            found.kind == Kind::Hang && found.schedule.is_none() && found.evidence != Evidence::Interpreter
        });
        self.tests += if has_timed_out && self.finding.evidence != Evidence::StockRuntime {
            TESTS_PER_TIMEOUT
        } else {
            1
        };
        let Some(found) = found.filter(|found| found.still_shows(&self.finding)) else { return false };
        if candidate.execution.is_none() {
            candidate.pipeline.passes.truncate(found.step.map_or(0, |step| step + 1));
        }
        self.best = candidate;
        true
    }

    fn shrink_in_turn(&mut self) {
        loop {
            self.best.program = reduce(self.best.program.clone(), self);
            if !self.shrink_pipeline() {
                break;
            }
        }
    }

    /// Starts from the input of the pass at fault, so that the case needs that pass alone, unless that is much longer.
    fn advance_input(&mut self) {
        let Some((_, earlier @ [_, ..])) =
            self.best.pipeline.passes.split_last().filter(|_| self.best.execution.is_none())
        else {
            return;
        };
        let (before, count) = (self.best.clone(), earlier.len());
        let Ok(input) = self.oracle.apply(&before.program, earlier) else { return };
        if is_defined(&input)
            && self.attempt(|case| {
                (case.program, case.pipeline.passes) = (input, case.pipeline.passes.split_off(count))
            })
        {
            self.shrink_in_turn();
            if self.best.program.ops().count() > before.program.ops().count().max(FEW_OPS) {
                self.best = before;
            }
        }
    }

    /// Returns whether anything went.
    fn shrink_pipeline(&mut self) -> bool {
        let mut has_shrunk = false;
        if let Some(plan) = self.best.execution {
            let plainer =
                ExecutionPlan { on_stock_runtime: self.finding.evidence == Evidence::StockRuntime, ..plan };
            self.best.execution = Some(plainer);
            has_shrunk |= plan.level != OptLevel::O0
                && self
                    .attempt(|case| case.execution = Some(ExecutionPlan { level: OptLevel::O0, ..plainer }));
        }
        for step in (0..self.best.pipeline.passes.len()).rev() {
            let Some(options) = self.best.pipeline.passes.get(step).map(|pass| pass.options.len()) else {
                continue;
            };
            if self.best.route.is_optional(&self.best.pipeline, step)
                && self.attempt(|case| _ = case.pipeline.passes.remove(step))
            {
                has_shrunk = true;
                continue;
            }
            for option in (0..options).rev() {
                has_shrunk |= step < self.best.pipeline.passes.len()
                    && self.attempt(|case| _ = case.pipeline.passes[step].options.remove(option));
            }
        }
        has_shrunk
    }

    /// A required pass may go only if it does nothing, or the rest would run in an order that is not legal.
    fn drop_idle_passes(&mut self) {
        for step in (0..self.best.pipeline.passes.len().saturating_sub(1)).rev() {
            let is_before_the_fault =
                self.best.execution.is_none() && step + 1 < self.best.pipeline.passes.len();
            if is_before_the_fault && self.oracle.is_idle(&self.best, step).unwrap_or(false) {
                self.attempt(|case| _ = case.pipeline.passes.remove(step));
            }
        }
    }
}

fn is_defined(program: &Module) -> bool {
    interpret(program, FUEL).ending.is_ok()
}

impl Predicate for Shrinker<'_> {
    /// The program stays defined, even where the fault does not need that: a maintainer should not have to wonder.
    fn is_interesting(&mut self, candidate: &Module) -> bool {
        is_defined(candidate) && self.attempt(|case| case.program = candidate.clone())
    }

    fn constants(&mut self, module: &Module) -> FxHashMap<Value, u64> {
        observe(module, FUEL)
    }

    fn is_exhausted(&self) -> bool {
        self.tests >= MAX_TESTS || (self.is_interrupted)()
    }
}
