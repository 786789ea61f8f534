//! What each thread of a hunt has of its own, and how it judges a case.

use mlir_hunt_oracle::{Case, ExecutionPlan, Oracle, Probe, Verdict};

use super::internal;
use crate::{Error, Settings};

pub struct Job {
    pub oracle: Oracle,
    probe: Option<Probe>,
    /// Users' seeds may name types and resources, which would meet in one context.
    shares_contexts: bool,
    /// How many of a case's first passes the user has named.
    named_passes: usize,
    tests_only_those: bool,
    /// For a case that the interpreter turns out not to follow.
    plan: ExecutionPlan,
}

/// What a case did besides its verdict, such as what makes it worth mutating.
#[derive(Default)]
pub struct Gain {
    /// Those that it was the first to reach.
    pub blocks: Vec<usize>,
    pub has_new_finding: bool,
    /// Whether the user's own passes did anything to its program.
    pub is_changed: bool,
    /// The suppressions that left out a check.
    pub checks_left_out: Vec<&'static str>,
}

impl Job {
    pub fn new(settings: &Settings, probe: Option<Probe>) -> Self {
        Self {
            oracle: settings.oracle(),
            probe,
            shares_contexts: settings.seeds.is_empty(),
            named_passes: settings.passes.passes.len(),
            tests_only_those: settings.tests_own_passes,
            plan: settings.plain_plan(),
        }
    }

    /// A reduction starts a fresh worker, and so counts for no blocks.
    pub fn judge(&mut self, case: &Case) -> Result<(Verdict, Gain), Error> {
        self.probe.iter().try_for_each(|probe| self.oracle.cover(probe))?;
        let (count, plan, mut checks_left_out) = (self.named_passes, self.plan, Vec::new());
        let mut judge = |oracle: &mut Oracle| match self.tests_only_those && !case.is_round_trip() {
            true if oracle.is_unchanged_by_first_passes(case, count) => Ok((Verdict::Ok, false)),
            true => oracle.judge_first_passes(case, count).map(|verdict| (verdict, true)),
            false => oracle.judge_or_compile(case, count, plan).map(|judgement| {
                checks_left_out = judgement.checks_left_out;
                (judgement.verdict, false)
            }),
        };
        let (verdict, is_changed) = if self.shares_contexts {
            self.oracle.with_shared_contexts(judge)
        } else {
            judge(&mut self.oracle)
        }?;
        let blocks =
            self.probe.as_mut().map(Probe::take_new).transpose().map_err(internal)?.unwrap_or_default();
        // A pass that has gone wrong may have damaged the worker's memory.
        if matches!(&verdict, Verdict::Finding(finding) if finding.is_caught()) {
            self.oracle.restart();
        }
        let is_changed = is_changed && !verdict.is_drift();
        Ok((verdict, Gain { blocks, is_changed, checks_left_out, has_new_finding: false }))
    }
}
