//! Narrows a finding from its pass down to one pattern or fold.
//!
//! Skipping a rewrite proves little by itself: the fault also goes without one that only prepares the ground for it. So the
//! search is for the one attempt before which the module is right, and after which it is wrong. That is not enough either,
//! because a lowering by several patterns may be wrong halfway. See [`Search::is_culprit`].
//!
//! A dialect conversion has no module between two patterns. There a rewrite is named if the finding goes without it, and
//! either the pass dies in it or no other helps.
//!
//! A fault that shows only in compiled code needs [other evidence](compiled).

mod compiled;

use std::sync::Arc;

use itertools::{Itertools, izip};
use mlir_hunt_compiler::{Attempt, Caller, Form, Outcome, Rewrite, Trace, Tracing};

use crate::lowering::first_failure;
use crate::{Case, Evidence, Finding, Kind, Oracle, PASS_FACTS, Pass, Pipeline, Verdict};

/// The rewrites of a conversion that are each skipped in turn.
const MAX_CANDIDATES: usize = 60;

#[derive(Debug)]
#[non_exhaustive]
pub struct FaultyRewrite {
    pub rewrite: Arc<Rewrite>,
    /// `None` in a dialect conversion.
    pub step: Option<RewriteStep>,
}

/// The one attempt that goes wrong.
#[derive(Debug)]
#[non_exhaustive]
pub struct RewriteStep {
    /// In the subject's generic form.
    pub before: String,
    /// `None` if the pass dies in it.
    pub after: Option<String>,
    /// How many patterns the pass tries before it, as MLIR's `apply-pattern` debug counter counts.
    pub patterns_before: usize,
    /// Whether it is a pattern's, though the rewrite at fault may be a fold inside that.
    pub is_pattern: bool,
}

impl RewriteStep {
    fn new(attempts: &[Attempt], number: usize, before: String, after: Option<String>) -> Self {
        let patterns_before = attempts[..number].iter().filter(|it| it.rewrite.is_pattern()).count();
        Self { before, after, patterns_before, is_pattern: attempts[number].rewrite.is_pattern() }
    }
}

/// What takes the place of a plain run of a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intervention {
    Trace(Tracing),
    /// This snapshot is taken for its output.
    StopAt(String),
}

/// A case that ends with the pass at fault.
struct Search<'a> {
    oracle: &'a mut Oracle,
    case: Case,
    finding: &'a Finding,
}

impl Oracle {
    /// The finding, with its rewrite if one is confirmed.
    pub fn name_rewrite(&mut self, case: &Case, finding: Finding) -> Finding {
        let rewrite = Search::of(self, case, &finding).and_then(|mut search| {
            // The hooks write to code, which a worker that reports coverage shares with others.
            search.oracle.compiler.restart();
            search.run()
        });
        Finding { rewrite: rewrite.map(Arc::new), ..finding }
    }

    /// Whether the finding goes if the rewrite of this key does nothing, or else is traced to it beside another fault. The
    /// worker must not report coverage.
    pub fn needs_rewrite(&mut self, case: &Case, finding: &Finding, key: &str) -> bool {
        Search::of(self, case, finding).is_some_and(|mut search| {
            search.is_cured_without(key) || search.run().is_some_and(|it| it.rewrite.key == key)
        })
    }

    /// A [step's](RewriteStep) module in custom syntax, if it verifies.
    pub fn show_snapshot(&mut self, snapshot: &str) -> String {
        let custom = self.compiler.load(snapshot.as_bytes()).and_then(|()| self.compiler.print(Form::Custom));
        custom.unwrap_or_else(|_| snapshot.to_owned())
    }
}

impl<'a> Search<'a> {
    fn of(oracle: &'a mut Oracle, case: &Case, finding: &'a Finding) -> Option<Self> {
        let pass = case.pipeline.passes.get(finding.step?)?;
        // An op is left for want of a pattern, and each try of a pass that hangs takes all its time.
        let is_hopeless = finding.unlowered_op.is_some()
            || (finding.kind, finding.evidence) == (Kind::Hang, Evidence::Pass);
        (finding.is_caught() && !pass.is_ours() && !is_hopeless).then(|| Self {
            oracle,
            case: case.clone().until_shown(finding),
            finding,
        })
    }

    /// Each try is quicker from the pass's own input, where the fault still shows from that.
    fn leave_out_earlier_passes(&mut self) -> Option<()> {
        let (pass, earlier) =
            self.case.pipeline.passes.split_last().filter(|(_, earlier)| !earlier.is_empty())?;
        let pipeline = Pipeline { passes: vec![Pass { intervention: None, ..pass.clone() }] };
        let program = self.oracle.apply(&self.case.program, earlier).ok()?;
        let alone = Case { program, pipeline, route: self.case.route.clone(), execution: None };
        let whole = std::mem::replace(&mut self.case, alone);
        let again = self.judge(Intervention::Trace(Tracing::default())).and_then(Verdict::into_finding);
        if !again.is_some_and(|it| it.still_shows(self.finding) && it.actual == self.finding.actual) {
            self.case = whole;
        }
        Some(())
    }

    fn run(&mut self) -> Option<FaultyRewrite> {
        self.trace(None).filter(|it| it.attempts.iter().any(|it| it.caller != Caller::Other))?;
        self.leave_out_earlier_passes();
        let trace = self.trace(None)?;
        let last_unfinished = trace.attempts.iter().rposition(|it| it.outcome == Outcome::Unfinished);
        if trace.attempts.iter().any(|it| it.caller == Caller::Conversion) {
            let rewrite = match last_unfinished {
                Some(number) => {
                    Some(trace.attempts[number].rewrite.clone()).filter(|it| self.is_cured_without(&it.key))
                }
                None => self.sole_cure(&trace),
            };
            return rewrite.map(|rewrite| FaultyRewrite { rewrite, step: None });
        } else if self.finding.kind == Kind::Rejected {
            return None;
        }
        // Failed patterns are among them, because one may have changed the module before it gave up.
        let may_change = |it: &Attempt| {
            it.parent.is_none()
                && it.caller == Caller::Driver
                && (it.outcome != Outcome::Failed || it.rewrite.is_pattern())
        };
        let steps = trace.attempts.iter().positions(may_change).collect_vec();
        let first_wrong = steps
            .partition_point(|&number| self.snapshot_after(number).is_some_and(|it| self.is_right_at(it)));
        let (first, later) = steps.get(first_wrong..)?.split_first()?;
        self.confirm_step(*first).or_else(|| self.find_step_with_same_error(later))
    }

    /// Behind a step that leaves the module invalid until a later one tidies up.
    fn find_step_with_same_error(&mut self, steps: &[usize]) -> Option<FaultyRewrite> {
        let steps = Some(steps).filter(|_| self.finding.kind == Kind::InvalidIr)?;
        let first = steps.partition_point(|&number| {
            !self.snapshot_after(number).is_some_and(|it| self.has_same_error_at(it))
        });
        let number = *steps.get(first)?;
        let Trace { attempts, snapshots: [before, after] } = self.trace(Some(number))?;
        let (rewrite, before) = (&attempts.get(number)?.rewrite, before?);
        let is_confirmed = rewrite.is_pattern()
            && !self.has_same_error_at(before.clone())
            && self.has_same_error_at(after.clone()?)
            && self.is_cured_without(&rewrite.key);
        let step = RewriteStep::new(&attempts, number, before, after);
        is_confirmed.then(|| FaultyRewrite { rewrite: rewrite.clone(), step: Some(step) })
    }

    fn has_same_error_at(&mut self, snapshot: String) -> bool {
        let found = self.judge(Intervention::StopAt(snapshot)).and_then(Verdict::into_finding);
        found.is_some_and(|it| (it.kind, &it.message) == (self.finding.kind, &self.finding.message))
    }

    /// All of the evidence is from one run, in case the order of attempts varies.
    fn confirm_step(&mut self, number: usize) -> Option<FaultyRewrite> {
        let Trace { attempts, snapshots: [before, after] } = self.trace(Some(number))?;
        let (before, attempt) = (before?, attempts.get(number)?);
        let inner = attempts[number + 1..].iter().take_while(|it| it.parent.is_some());
        if !self.is_right_at(before.clone()) {
            return None;
        }
        let rewrite = if attempt.outcome == Outcome::Unfinished {
            let innermost = inner.filter(|it| it.outcome == Outcome::Unfinished).last().unwrap_or(attempt);
            Some(&innermost.rewrite).filter(|_| self.finding.kind == Kind::Crash)?
        } else {
            if !self.is_culprit(&attempt.rewrite, after.as_deref()) {
                return None;
            }
            let folds = inner.filter(|it| it.outcome == Outcome::Applied && !it.rewrite.is_pattern());
            let mut folds = folds.map(|it| &it.rewrite).unique_by(|it| &it.key);
            folds
                .find(|fold| self.is_inner_fold_at_fault(number, &fold.key) == Some(true))
                .unwrap_or(&attempt.rewrite)
        };
        let step = RewriteStep::new(&attempts, number, before, after);
        (!rewrite.key.is_empty()).then(|| FaultyRewrite { rewrite: rewrite.clone(), step: Some(step) })
    }

    /// Of a rewrite that was given a right module. It is at fault if it makes the finding's very failure. It is also if the
    /// finding goes without it, and it has broken a rule that holds for each step: a module verifies after any pattern, and
    /// keeps its meaning after a fold or a canonicalisation.
    fn is_culprit(&mut self, rewrite: &Rewrite, after: Option<&str>) -> bool {
        // A damaged module may crash the printer.
        let Some(after) = after else { return self.is_cured_without(&rewrite.key) };
        let verdict = self.judge(Intervention::StopAt(after.to_owned())).filter(|it| !self.is_right(it));
        let Some(wrong) = verdict.and_then(Verdict::into_finding) else { return false };
        let finding = self.finding;
        let is_same = (wrong.kind, &wrong.message) == (finding.kind, &finding.message)
            && (wrong.actual == finding.actual || damage_remains(&wrong, finding) == Some(true));
        let breaks_rule = wrong.evidence == Evidence::Pass
            || !rewrite.is_pattern()
            || finding.pass == PASS_FACTS.folding.name;
        // The snapshot after a fold comes late, and may show the pass's own work too.
        is_same && rewrite.is_pattern() || breaks_rule && self.is_cured_without(&rewrite.key)
    }

    /// Without a fold a pattern may take another path, so a cure is not enough. The op that it then builds must also be folded
    /// wrongly by the greedy driver.
    fn is_inner_fold_at_fault(&mut self, number: usize, fold: &str) -> Option<bool> {
        let tracing = Tracing {
            skipped: Some((fold.to_owned(), number + 1)),
            snapshots_around: Some(number),
            only: None,
        };
        let [_, unfolded] = self.trace_with(tracing)?.snapshots;
        if !self.is_right_at(unfolded?) {
            return Some(false);
        }
        let mut case = self.case.clone();
        case.pipeline.passes.push(PASS_FACTS.folding.clone());
        let later = self.oracle.judge(&case).ok()?.into_finding()?;
        Some(Search::of(self.oracle, &case, &later)?.is_cured_without(fold))
    }

    fn sole_cure(&mut self, trace: &Trace) -> Option<Arc<Rewrite>> {
        let candidates = applied_rewrites(trace);
        // Where one pattern makes what no other takes, either may be at fault for the refusal.
        let most = if self.finding.kind == Kind::Rejected { 1 } else { MAX_CANDIDATES };
        let candidates = Some(candidates).filter(|it| it.len() <= most)?;
        candidates.into_iter().filter(|it| self.is_cured_without(&it.key)).exactly_one().ok().cloned()
    }

    fn trace(&mut self, snapshots_around: Option<usize>) -> Option<Trace> {
        self.trace_with(Tracing { snapshots_around, ..Tracing::default() })
    }

    fn snapshot_after(&mut self, number: usize) -> Option<String> {
        self.trace(Some(number)).and_then(|Trace { snapshots: [_, after], .. }| after)
    }

    fn trace_with(&mut self, tracing: Tracing) -> Option<Trace> {
        self.intervene(Intervention::Trace(tracing));
        self.oracle.compiler.take_trace();
        first_failure(&mut self.oracle.compiler, &self.case.program, &self.case.pipeline.passes).ok()?;
        self.oracle.compiler.take_trace()
    }

    fn is_cured_without(&mut self, key: &str) -> bool {
        let tracing = Tracing { skipped: Some((key.to_owned(), 0)), ..Tracing::default() };
        !key.is_empty() && self.judge(Intervention::Trace(tracing)).is_some_and(|it| self.is_right(&it))
    }

    fn is_right_at(&mut self, snapshot: String) -> bool {
        self.judge(Intervention::StopAt(snapshot)).is_some_and(|it| self.is_right(&it))
    }

    /// A leak is told only if nothing else is wrong.
    fn is_right(&self, verdict: &Verdict) -> bool {
        match verdict {
            Verdict::Finding(other) => other.kind == Kind::Leak && self.finding.kind != Kind::Leak,
            verdict => matches!(verdict, Verdict::Ok),
        }
    }

    fn intervene(&mut self, intervention: Intervention) {
        if let Some(pass) = self.case.pipeline.passes.last_mut() {
            pass.intervention = Some(intervention);
        }
    }

    /// By the judge that made the finding.
    fn judge(&mut self, intervention: Intervention) -> Option<Verdict> {
        self.intervene(intervention);
        let Self { oracle, case, finding } = self;
        match finding.evidence {
            Evidence::Pass => first_failure(&mut oracle.compiler, &case.program, &case.pipeline.passes).ok(),
            _ => oracle.judge_named_passes(case, case.pipeline.passes.len()).ok().map(|it| it.verdict),
        }
    }
}

/// Each once, and not those inside another.
fn applied_rewrites(trace: &Trace) -> Vec<&Arc<Rewrite>> {
    let applied = trace.attempts.iter().filter(|it| it.outcome == Outcome::Applied && it.parent.is_none());
    applied.map(|it| &it.rewrite).unique_by(|it| &it.key).collect()
}

/// Whether each line of output that is wrong after a step is still so in the end, when later faults may have spoilt others.
fn damage_remains(after_step: &Finding, in_the_end: &Finding) -> Option<bool> {
    let outputs = [&after_step.expected, &after_step.actual, &in_the_end.actual];
    let [expected, step, end] = outputs.map(|it| it.as_deref().map(|text| text.lines().collect_vec()));
    let (expected, step, end) = (expected?, step?, end?);
    let is_aligned = step.len() == expected.len() && end.len() == expected.len();
    Some(is_aligned && izip!(expected, step, end).all(|(right, now, later)| now == right || now == later))
}
