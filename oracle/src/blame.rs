//! Blame for a fault that shows only below the interpreter's reach.

use mlir_hunt_compiler::OptLevel;

use crate::execution::LLVM;
use crate::lowering::Lowered;
use crate::{Case, Error, Evidence, ExecutionPlan, Finding, Kind, Oracle, Verdict};

impl Finding {
    fn blaming(self, case: &Case, step: usize, how: String) -> Self {
        Self {
            pass: case.pipeline.passes[step].name.clone(),
            step: Some(step),
            elimination: Some(how),
            ..self
        }
    }
}

/// Costs nothing: it uses only what the interpreter saw on the way down.
pub fn first_suspect(case: &Case, lowered: &Lowered, finding: Finding) -> Finding {
    if finding.evidence == Evidence::StockRuntime {
        return Finding {
            elimination: Some("the same code runs correctly on the checking runtime".to_owned()),
            ..finding
        };
    }
    match (lowered.first_blocking, lowered.first_unjudged) {
        // The stage that failed stays accused, unless a pass from here on proves to be the cause.
        (_, step) if finding.evidence == Evidence::Backend => Finding { step, ..finding },
        (Some(step), _) if finding.kind == Kind::Hang && finding.schedule.is_some() => finding.blaming(
            case,
            step,
            "tasks block their threads after this pass, and not before".to_owned(),
        ),
        (_, Some(step)) => {
            let how = "the interpreter finds this pass's input correct and cannot judge its output, so the fault is here or below";
            finding.blaming(case, step, how.to_owned())
        }
        _ => Finding { pass: LLVM.to_owned(), ..finding },
    }
}

/// The later pass in whose output the interpreter finds a fault of this kind, once the pass at `opaque` is left out.
fn caught_without(
    oracle: &mut Oracle,
    case: &Case,
    opaque: usize,
    kind: Kind,
) -> Result<Option<usize>, Error> {
    let mut shorter = Case { execution: None, ..case.clone() };
    shorter.pipeline.passes.remove(opaque);
    let caught = oracle
        .judge(&shorter)?
        .into_finding()
        .filter(|caught| (caught.kind, caught.evidence) == (kind, Evidence::Interpreter));
    Ok(caught.and_then(|caught| caught.step).filter(|&step| step >= opaque).map(|step| step + 1))
}

/// Tries the case without the suspect, without each optional pass from there on, and without LLVM's optimisations.
pub fn narrow(oracle: &mut Oracle, case: &Case, finding: Finding) -> Result<Finding, Error> {
    let (Evidence::Execution | Evidence::Backend, Some(suspect), Some(plan)) =
        (finding.evidence, finding.step, case.execution)
    else {
        return Ok(finding);
    };
    if finding.evidence == Evidence::Execution
        && let Some(step) = caught_without(oracle, case, suspect, finding.kind)?
    {
        let how = format!(
            "the interpreter catches this pass when `{}`, which it cannot see past, is left out",
            case.pipeline.passes[suspect].name
        );
        return Ok(finding.blaming(case, step, how));
    }
    let mut is_cured_by = |change: &dyn Fn(&mut Case)| {
        let mut changed = case.clone();
        change(&mut changed);
        Ok::<_, Error>(match oracle.judge(&changed)? {
            Verdict::Finding(other) => other.kind == Kind::Leak && finding.kind != Kind::Leak,
            verdict => matches!(verdict, Verdict::Ok),
        })
    };
    for step in
        (suspect..case.pipeline.passes.len()).filter(|&step| case.route.is_optional(&case.pipeline, step))
    {
        if is_cured_by(&|case| _ = case.pipeline.passes.remove(step))? {
            return Ok(finding.blaming(
                case,
                step,
                "the program runs correctly without this pass".to_owned(),
            ));
        }
    }
    if finding.evidence == Evidence::Backend {
        return Ok(Finding { step: None, ..finding });
    }
    if plan.level != OptLevel::O0
        && is_cured_by(&|case| case.execution = Some(ExecutionPlan { level: OptLevel::O0, ..plan }))?
    {
        let how = format!(
            "the program runs correctly at -O0 and not at -{}: LLVM is at fault, or the lowering made undefined code",
            plan.level
        );
        return Ok(Finding { pass: LLVM.to_owned(), step: None, elimination: Some(how), ..finding });
    }
    Ok(finding)
}
