//! Names the pattern of a lowering whose fault shows only in compiled code.
//!
//! That the fault goes without a pattern is too little here, since the pattern may only lead to code that a later stage
//! gets wrong. It is at fault if, run alone, it makes a module in which the interpreter sees what the compiled code did.
//! It also is if another pattern of the conversion takes the same ops in its place, and the program is then right.

use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_compiler::{Caller, Rewrite, Trace, Tracing};

use super::{FaultyRewrite, Intervention, MAX_CANDIDATES, Search, applied_rewrites};
use crate::{Case, Evidence, Finding, Oracle, Verdict};

impl Oracle {
    /// The finding, with its rewrite if it is of compiled code and one is confirmed.
    pub(crate) fn name_lowering_pattern(&mut self, case: &Case, finding: Finding) -> Finding {
        let is_compiled = finding.evidence == Evidence::Execution;
        let is_upstream = |step: &usize| case.pipeline.passes.get(*step).is_some_and(|pass| !pass.is_ours());
        let Some(step) = finding.step.filter(|step| is_compiled && is_upstream(step)) else { return finding };
        self.compiler.restart();
        let mut search = Search { oracle: self, case: case.clone(), finding: &finding };
        search.case.execution = None;
        search.case.pipeline.passes.truncate(step + 1);
        let pattern = search.pattern_with_better_rival(case).or_else(|| search.pattern_that_is_wrong_alone());
        Finding { rewrite: pattern.map(|rewrite| FaultyRewrite { rewrite, step: None }.into()), ..finding }
    }
}

impl Search<'_> {
    /// `whole` is the case with its later passes and its run.
    fn pattern_with_better_rival(&mut self, whole: &Case) -> Option<Arc<Rewrite>> {
        let patterns = patterns_of_conversion(&self.trace(None)?);
        patterns.into_iter().filter(|it| self.has_better_rival(it, whole) == Some(true)).exactly_one().ok()
    }

    fn has_better_rival(&mut self, pattern: &Rewrite, whole: &Case) -> Option<bool> {
        let tracing = Tracing { skipped: Some((pattern.key.clone(), 0)), ..Tracing::default() };
        let trace = self.trace_with(tracing.clone())?;
        applied_rewrites(&trace).into_iter().find(|rival| rival.op == pattern.op && rival.is_pattern())?;
        let mut without = whole.clone();
        without.pipeline.passes[self.finding.step?].intervention = Some(Intervention::Trace(tracing));
        Some(matches!(self.oracle.judge(&without), Ok(Verdict::Ok)))
    }

    fn pattern_that_is_wrong_alone(&mut self) -> Option<Arc<Rewrite>> {
        // An earlier lowering would hide it from the interpreter.
        let (step, case) = (self.finding.step?, &mut self.case);
        let interpretable = case.route.interpretable_steps(&case.pipeline).min(step);
        case.pipeline.passes.drain(interpretable..step);
        let patterns = patterns_of_conversion(&self.trace(None)?);
        patterns.into_iter().filter(|it| self.is_wrong_alone(it)).exactly_one().ok()
    }

    fn is_wrong_alone(&mut self, pattern: &Rewrite) -> bool {
        let tracing = Tracing { only: Some(pattern.key.clone()), ..Tracing::default() };
        let alone = self.judge(Intervention::Trace(tracing)).and_then(Verdict::into_finding);
        // The first schedule that goes wrong is the one that is reported.
        let depends_on_schedule = self.finding.schedule > Some(0);
        alone
            .filter(|it| it.kind == self.finding.kind)
            .is_some_and(|it| it.actual == self.finding.actual || it.symptoms.is_race && depends_on_schedule)
    }
}

/// Those that applied and are written for one op. There are none unless the pass has a dialect conversion.
fn patterns_of_conversion(trace: &Trace) -> Vec<Arc<Rewrite>> {
    let converts = trace.attempts.iter().any(|it| it.caller == Caller::Conversion);
    let patterns = applied_rewrites(trace).into_iter().filter(|it| it.op.is_some() && it.is_pattern());
    Some(patterns.cloned().collect_vec())
        .filter(|it| converts && it.len() <= MAX_CANDIDATES)
        .unwrap_or_default()
}
