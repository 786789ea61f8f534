//! Verdicts that say whether a result was compared. A sound compile with nothing to compare is `ok` only if nobody asked
//! for more.

use crate::lowering::{Lowered, why_unjudged};
use crate::{Case, Error, ExecutionPlan, Kind, Oracle, Suppression, Verdict};

#[non_exhaustive]
pub struct Judgement {
    pub verdict: Verdict,
    /// Whether a result was compared before and after the passes.
    pub is_compared: bool,
    /// Whether it is `unsupported` though all passes have run and their output verifies.
    pub is_only_uncompared: bool,
    /// The names of the [suppressions](Suppression) that left out a check.
    pub checks_left_out: Vec<&'static str>,
}

impl Judgement {
    pub fn uncompared(verdict: Verdict) -> Self {
        Self { verdict, is_compared: false, is_only_uncompared: false, checks_left_out: Vec::new() }
    }
}

/// The first pass whose output the interpreter could not follow in a case that is not compiled, and why not.
type Obstacle = Option<(usize, String)>;

impl Oracle {
    fn judge_and_find_obstacle(&mut self, case: &Case) -> Result<(Judgement, Obstacle), Error> {
        let (mut has_result, mut is_lowered, mut obstacle) = (false, false, None);
        let mut checks_left_out = Vec::new();
        let verdict = self.judge_with(case, &mut |lowered: &Lowered| {
            checks_left_out =
                lowered.expected.as_ref().map(|it| Suppression::of_checks(case, it)).unwrap_or_default();
            (is_lowered, has_result) = (true, lowered.expected.is_ok());
            let step = lowered.first_unjudged.filter(|_| has_result && case.execution.is_none());
            obstacle = step.map(|step| (step, lowered.obstacle.clone()));
        })?;
        let is_compared = match &verdict {
            Verdict::Ok => has_result,
            Verdict::Finding(finding) => finding.expected.is_some(),
            _ => false,
        };
        let obstacle = obstacle.filter(|_| matches!(verdict, Verdict::Ok));
        let is_only_uncompared =
            is_lowered && matches!(verdict, Verdict::Unsupported(_)) && case.execution.is_none();
        Ok((Judgement { verdict, is_compared, is_only_uncompared, checks_left_out }, obstacle))
    }

    /// [`Self::judge`], where the first `count` passes, and at least one, are those that somebody asked about. If the
    /// program has a result and nothing judges their output, the case is `unsupported`.
    pub fn judge_named_passes(&mut self, case: &Case, count: usize) -> Result<Judgement, Error> {
        Ok(match self.judge_and_find_obstacle(case)? {
            (_, Some((step, why))) if step < count.max(1) => {
                Judgement { is_only_uncompared: true, ..Judgement::uncompared(unjudged(case, step, &why)) }
            }
            (Judgement { verdict: Verdict::Ok, is_compared: true, .. }, _)
                if self.are_their_own_reference(case, count) =>
            {
                let verdict = unjudged(case, 0, "the pass is part of the reference lowering");
                Judgement { is_only_uncompared: true, ..Judgement::uncompared(verdict) }
            }
            (judgement, _) => judgement,
        })
    }

    /// [`Self::judge_named_passes`], and [`Self::confirm`] if that finds something.
    pub fn check_named_passes(&mut self, case: &Case, count: usize) -> Result<Judgement, Error> {
        let first = self.judge_named_passes(case, count)?;
        self.confirm_judgement(case, first)
    }

    /// [`Self::confirm`], if the first judgement is a finding.
    pub fn confirm_judgement(&mut self, case: &Case, first: Judgement) -> Result<Judgement, Error> {
        let Verdict::Finding(finding) = &first.verdict else { return Ok(first) };
        let (symptom, verdict) = (finding.symptom(), self.confirm(case)?);
        Ok(match verdict {
            Verdict::Finding(ref finding) => {
                Judgement { is_compared: finding.expected.is_some(), ..Judgement::uncompared(verdict) }
            }
            // It only needed more time.
            Verdict::Ok if finding.kind == Kind::Hang => Judgement {
                is_compared: case.program.symbol("main").is_some(),
                ..Judgement::uncompared(verdict)
            },
            Verdict::Ok => Judgement::uncompared(Verdict::unsupported(format!(
                "a fault showed once, and then did not: {symptom}"
            ))),
            verdict => Judgement::uncompared(verdict),
        })
    }

    /// [`Self::judge`] for a case that may have been left to the interpreter to save time. If that cannot follow it as far
    /// as its route promises, or through its first `named` passes, it is compiled and run after all.
    pub fn judge_or_compile(
        &mut self,
        case: &Case,
        named: usize,
        plan: ExecutionPlan,
    ) -> Result<Judgement, Error> {
        let (judgement, obstacle) = self.judge_and_find_obstacle(case)?;
        let promised = || case.route.interpretable_steps(&case.pipeline).max(named);
        let Some((step, why)) = obstacle.filter(|(step, _)| *step < promised()) else { return Ok(judgement) };
        if !case.route.executes() {
            return Ok(Judgement::uncompared(unjudged(case, step, &why)));
        }
        let whole =
            Case::complete(case.program.clone(), Some(case.route.clone()), case.pipeline.clone(), plan);
        let (mut judgement, _) = self.judge_and_find_obstacle(&whole)?;
        if let Verdict::Finding(finding) = &mut judgement.verdict {
            finding.restated.get_or_insert_with(|| whole.into());
        }
        Ok(judgement)
    }
}

fn unjudged(case: &Case, step: usize, why: &str) -> Verdict {
    Verdict::unsupported(why_unjudged(case, step, why))
}
