//! Reduces a case that a user brings.

use mlir_hunt_oracle::{Case, Error, Evidence, Kind, Oracle, Pipeline, Verdict, with_reproducer};
use mlir_hunt_reducer::Progress;

use super::{CaseReducer, Checkpoint, Goal, Reduced, Similarity, Wanted};

/// Keeps what the oracle finds in `case`, or else the way in which `passes` fail on its program. The inner error is
/// the verdict on a case with neither. Each of `oracles` is one job.
pub fn reduce_case(
    oracles: &mut [Oracle],
    case: Case,
    passes: &Pipeline,
    is_interrupted: &dyn Fn() -> bool,
    notify: &dyn Fn(Progress),
) -> Result<Result<Reduced, Verdict>, Error> {
    let (goal, start) = match find_goal(&mut oracles[0], case, passes)? {
        Ok(found) => found,
        Err(verdict) => return Ok(Err(verdict)),
    };
    let notify = |tests, best: Option<&Case>| {
        let file = best.map(|case| with_reproducer(&case.program.to_string(), &case.pipeline));
        notify(Progress {
            tests,
            text: None,
            best: best.zip(file.as_ref()).map(|(case, file)| (&case.program, file.as_bytes())),
        });
    };
    let reduced = CaseReducer::new(oracles, goal, start.clone(), is_interrupted, &notify).run(true)?;
    if passes.passes.is_empty() || is_interrupted() || fails_as_given(&mut oracles[0], goal, &start, &reduced)
    {
        return Ok(Ok(reduced));
    }
    // Each test is slower with all passes, so this comes second.
    let reducer = CaseReducer::new(oracles, goal, start, is_interrupted, &notify);
    CaseReducer { tests: reduced.tests, ..reducer }.run_keeping_pipeline().map(Ok)
}

/// Whether the reduced program has the fault under the passes with which the reduction began.
fn fails_as_given(oracle: &mut Oracle, goal: Goal, start: &Checkpoint, reduced: &Reduced) -> bool {
    let as_given = Case { program: reduced.case.program.clone(), ..start.case.clone() };
    let wanted = Wanted { finding: &start.finding, similarity: Similarity::SameSymptom, is_only_here: false };
    reduced.case.pipeline == as_given.pipeline || goal.test(oracle, as_given, wanted).0.is_some()
}

fn find_goal(
    oracle: &mut Oracle,
    mut case: Case,
    passes: &Pipeline,
) -> Result<Result<(Goal, Checkpoint), Verdict>, Error> {
    let mut verdict = match case.program.symbol("main").map(|_| oracle.check(&case)) {
        Some(Ok(verdict)) => verdict,
        // A pass that the oracle cannot use may still fail in a way of its own.
        Some(Err(Error::Input(_))) if !passes.passes.is_empty() => Verdict::Ok,
        Some(Err(error)) => return Err(error),
        None => Verdict::Ok,
    };
    if let Verdict::Finding(finding) = verdict {
        let case = finding.restated.as_deref().cloned().unwrap_or(case);
        // A refusal is a fault only for some programs.
        let is_failure = finding.evidence == Evidence::Pass && finding.kind != Kind::Rejected;
        return Ok(Ok((
            if is_failure { Goal::Failure } else { Goal::Finding },
            Checkpoint::new(case, *finding),
        )));
    }
    // The passes that a registered pipeline stands for do not always print all that it set.
    for pipeline in [oracle.expand(passes)?, passes.clone()] {
        case.pipeline = pipeline;
        match oracle.first_failure(&case, 1.0) {
            Ok(Verdict::Finding(finding)) => {
                // A pass that says the same of an empty program is set up wrongly.
                if let (Kind::Rejected, Some(step)) = (finding.kind, finding.step)
                    && let Err(error) = oracle.validate(&case.pipeline.passes[step..=step])
                    && error.to_string().contains(&finding.message)
                {
                    return Err(error);
                }
                let finding = oracle.name_rewrite(&case, *finding);
                return Ok(Ok((Goal::Failure, Checkpoint::new(case, finding))));
            }
            Ok(limit @ Verdict::Limit(_)) => verdict = limit,
            _ => {}
        }
    }
    match oracle.first_failure(&case, 1.0) {
        Ok(_) => Ok(Err(verdict)),
        // That says more of a pass that cannot be used.
        Err(error) => oracle.validate(&passes.passes).and(Err(error)),
    }
}
