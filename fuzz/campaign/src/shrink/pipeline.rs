//! Reduces the passes of a case, and moves its input towards the one at fault.

use mlir_hunt_oracle::{Case, Evidence, ExecutionPlan, OptLevel, Pass, Pipeline};

use super::{Goal, Likeness, Shrinker};

/// As many as a reader takes in at a glance.
const FEW_OPS: usize = 20;
/// Many passes fold and canonicalise as they go, and so have every fault of this one.
const FOLDING_PASS: &str = "canonicalize";
/// Passes that are built on another's analysis or patterns, each with that other.
const BORROWERS: [(&str, &str); 4] = [
    ("remove-dead-values", "sccp"),
    ("arith-int-range-narrowing", "int-range-optimizations"),
    ("arith-unsigned-when-equivalent", "int-range-optimizations"),
    ("acc-if-clause-lowering", HOST_FALLBACK),
];
const HOST_FALLBACK: &str = "func.func(acc-specialize-for-host{enable-host-fallback=true})";
/// Each turns ops that begin so into plainer ones. If the fault stays, it is not about those ops.
const PLAINER: [(&str, &str); 4] = [
    ("acc.", HOST_FALLBACK),
    ("affine.", "lower-affine"),
    ("scf.forall", "scf-forall-to-parallel"),
    ("scf.parallel", "scf-parallel-for-to-nested-fors"),
];

/// The pass on whose code this one is built.
pub fn lender_of(pass: &str) -> Option<Pass> {
    let (_, lender) = BORROWERS.iter().find(|(borrower, _)| *borrower == pass)?;
    lender.parse::<Pipeline>().ok()?.passes.pop()
}

impl Shrinker<'_> {
    /// Returns whether anything went.
    pub(super) fn shrink_pipeline(&mut self) -> bool {
        let mut has_shrunk = false;
        if let Some(plan) = self.case().execution {
            let plainer = ExecutionPlan {
                on_stock_runtime: self.best.finding.evidence == Evidence::StockRuntime,
                ..plan
            };
            self.best.case.execution = Some(plainer);
            has_shrunk |= plan.level != OptLevel::O0
                && self
                    .attempt(|case| case.execution = Some(ExecutionPlan { level: OptLevel::O0, ..plainer }));
        }
        // Any attempt that succeeds may also cut the pipeline short.
        for step in (0..self.case().pipeline.passes.len()).rev() {
            let Some(options) = self.case().pipeline.passes.get(step).map(|pass| pass.options.len()) else {
                continue;
            };
            if self.may_drop(step) && self.attempt(|case| _ = case.pipeline.passes.remove(step)) {
                has_shrunk = true;
                continue;
            }
            // On the whole module, a pass can follow its fault out of a kernel.
            if self.may_drop(step) && self.case().pipeline.passes[step].is_on_device() {
                has_shrunk |= self.attempt(|case| case.pipeline.passes[step].anchors.clear());
            }
            for option in (0..options).rev() {
                let plainer = self.case().route.without_option(&self.case().pipeline, step, option);
                has_shrunk |= plainer.is_some_and(|plainer| self.attempt(|case| case.pipeline = plainer));
            }
        }
        has_shrunk
    }

    fn may_drop(&self, step: usize) -> bool {
        self.goal == Goal::Failure || self.case().route.is_optional(&self.case().pipeline, step)
    }

    /// However long the input then is: each test is quicker, and the reduction comes after.
    pub(super) fn skip_to_the_fault(&mut self) {
        let Case { program, pipeline, .. } = &self.best.case;
        let (before, last) = pipeline.passes.split_at(pipeline.passes.len().saturating_sub(1));
        if !before.is_empty()
            && let Ok(program) = self.oracles[0].apply(program, before)
        {
            let last = last.to_vec();
            self.attempt(|case| (case.program, case.pipeline.passes) = (program, last));
        }
    }

    /// The number of passes before the one at fault, if the case ends with that.
    fn passes_before_the_fault(&self) -> Option<usize> {
        self.case().pipeline.passes.len().checked_sub(1).filter(|_| self.case().execution.is_none())
    }

    /// A required pass may go only if it has no work, or the rest would run in an order that is not legal.
    pub(super) fn drop_idle_passes(&mut self) {
        for step in (0..self.passes_before_the_fault().unwrap_or(0)).rev() {
            if Some(step) < self.passes_before_the_fault()
                && self.oracles[0].is_idle(&self.best.case, step).unwrap_or(false)
            {
                self.attempt(|case| _ = case.pipeline.passes.remove(step));
            }
        }
    }

    /// Goes on from what `passes` make of the program, unless the result is much longer. `skipped` passes then go.
    fn continue_after(&mut self, passes: &[Pass], skipped: usize) {
        let before = self.best.clone();
        let Some(program) = self.oracles[0]
            .apply(&before.case.program, passes)
            .ok()
            .filter(|program| self.gate.admits(&mut self.oracles[0], &before.case.route, program))
        else {
            return;
        };
        if self.attempt(|case| {
            (case.program, case.pipeline.passes) = (program, case.pipeline.passes.split_off(skipped))
        }) {
            self.shrink_in_turn();
            if self.case().program.ops().count() > before.case.program.ops().count().max(FEW_OPS) {
                self.best = before;
            }
        }
    }

    /// Starts from the input of the pass at fault, so that the case needs that pass alone.
    pub(super) fn advance_input(&mut self) {
        if let Some(count @ 1..) = self.passes_before_the_fault() {
            let passes = self.case().pipeline.passes.clone();
            self.continue_after(&passes[..count], count);
        }
    }

    /// So that a fault in shared code is one finding, and not one for each pass that uses it.
    pub(super) fn blame_shared_code(&mut self) {
        // Shared code that damages the IR fails in another place for each of its users.
        let is_loud = self.best.finding.evidence == Evidence::Pass;
        if let Some(lender) = lender_of(&self.best.finding.pass) {
            self.blame_instead(lender, if is_loud { Likeness::SamePass } else { Likeness::SameSymptom });
        }
        self.blame_instead(Pass::named(FOLDING_PASS), Likeness::SameSymptom);
    }

    fn blame_instead(&mut self, other: Pass, likeness: Likeness) {
        let Case { route, pipeline, .. } = self.case();
        let is_blamed = |step: &usize| {
            pipeline.passes[*step].name == self.best.finding.pass && route.is_optional(pipeline, *step)
        };
        let step = self.passes_before_the_fault().or_else(|| (0..pipeline.passes.len()).find(is_blamed));
        let Some(step) = step.filter(|_| self.best.finding.pass != other.name) else {
            return;
        };
        let wanted = self.best.finding.in_pass(&other.name);
        if self
            .accepting(likeness, |it| it.attempt_showing(wanted, |case| case.pipeline.passes[step] = other))
        {
            self.shrink_in_turn();
            self.advance_input();
        }
    }

    /// So that one fault has one signature, whichever kind of loop it was first seen with.
    pub(super) fn use_plainer_ops(&mut self) {
        for (prefix, pass) in PLAINER {
            if self.best.finding.has_needs()
                && self.case().program.ops().any(|op| op.name.starts_with(prefix))
            {
                self.continue_after(&pass.parse::<Pipeline>().unwrap_or_default().passes, 0);
            }
        }
    }
}
