//! Reduces a case, its pipeline and its program in turn, to one that still has the same fault.

use mlir_hunt_interpreter::observe;
use mlir_hunt_ir::{Module, Value};
use mlir_hunt_oracle::{Case, Error, Evidence, ExecutionPlan, Finding, Kind, OptLevel, Oracle};
use mlir_hunt_reducer::{Predicate, reduce};
use rustc_hash::FxHashMap;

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
    loop {
        shrinker.best.program = reduce(shrinker.best.program.clone(), &mut shrinker);
        if !shrinker.shrink_pipeline() {
            break;
        }
    }
    shrinker.drop_idle_passes();
    let (tests, is_complete) = (shrinker.tests, !shrinker.is_exhausted());
    // The reduced case must stand by itself, in the form in which it is stored.
    let Shrinker { oracle, best, .. } = shrinker;
    Ok(match oracle.confirm(&best)?.into_finding().filter(|again| again.is_like(&finding)) {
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
        let Some(found) = found.filter(|found| found.is_like(&self.finding)) else { return false };
        if candidate.execution.is_none() {
            candidate.pipeline.passes.truncate(found.step.map_or(0, |step| step + 1));
        }
        self.best = candidate;
        true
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
            let (program, passes) = (&self.best.program, &self.best.pipeline.passes);
            if self.best.execution.is_none()
                && step + 1 < passes.len()
                && self.oracle.show(program, &passes[..step]).ok()
                    == self.oracle.show(program, &passes[..=step]).ok()
            {
                self.attempt(|case| _ = case.pipeline.passes.remove(step));
            }
        }
    }
}

impl Predicate for Shrinker<'_> {
    /// The program stays defined, even where the fault does not need that: a maintainer should not have to wonder.
    fn is_interesting(&mut self, candidate: &Module) -> bool {
        mlir_hunt_interpreter::interpret(candidate, FUEL).ending.is_ok()
            && self.attempt(|case| case.program = candidate.clone())
    }

    fn constants(&mut self, module: &Module) -> FxHashMap<Value, u64> {
        observe(module, FUEL)
    }

    fn is_exhausted(&self) -> bool {
        self.tests >= MAX_TESTS || (self.is_interrupted)()
    }
}
