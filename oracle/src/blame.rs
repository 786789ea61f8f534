//! Blame for a fault that shows only after the last pass whose output is interpretable.

use itertools::Itertools;
use mlir_hunt_compiler::{Device, OptLevel, Subject};

use crate::execution::LLVM;
use crate::lowering::{Lowered, first_failure};
use crate::{Case, Error, Evidence, ExecutionPlan, Finding, Kind, Oracle, Role, Verdict};

/// The names of the stages below the passes that only kernels have.
pub const NVPTX: &str = "llvm-nvptx";
const DRIVER: &str = "cuda-driver";
const SCHEDULES_OF_A_CURE: u64 = 128;
const RIGHT_ON_SIMULATOR: &str = "the same PTX runs correctly on the simulator: the driver is at fault, or the PTX relies on \
    something that the simulator lets pass";
const NOT_SIMULATED: &str = "the simulator cannot run it, so the fault is here, below, or the driver's";

impl Finding {
    fn blaming(self, case: &Case, step: usize, how: String) -> Self {
        if case.pipeline.passes[step].is_decoration() {
            let pass = if self.evidence == Evidence::Backend { self.pass } else { LLVM.to_owned() };
            let how =
                "the program runs correctly without some attributes, all of which are true of it".to_owned();
            return Self { pass, step: Some(step), elimination: Some(how), ..self };
        }
        Self {
            failed_stage: (self.evidence == Evidence::Backend).then(|| self.pass.clone()),
            pass: case.pipeline.passes[step].name.clone(),
            step: Some(step),
            elimination: Some(how),
            ..self
        }
    }
}

/// Costs nothing: it uses only what the interpreter saw on the way down.
pub fn first_suspect(case: &Case, lowered: &Lowered, finding: Finding) -> Finding {
    if finding.evidence == Evidence::UpstreamRuntime {
        return Finding {
            elimination: Some("the same code runs correctly on the checking runtime".to_owned()),
            ..finding
        };
    }
    if finding.subject == Some(Subject::Ptx) {
        return Finding { pass: NVPTX.to_owned(), ..finding };
    }
    if let Some((step, how)) = suspect_by_subject(case, lowered, &finding) {
        return finding.blaming(case, step, how.to_owned());
    }
    if let Some(of_driver) = finding.blaming_vulkan_driver(case, lowered) {
        return of_driver;
    }
    match (lowered.first_blocking(), lowered.first_unjudged) {
        // The stage that failed stays accused, unless a pass from here on proves to be the cause.
        (_, step) if finding.evidence == Evidence::Backend => Finding { step, ..finding },
        (Some(step), _) if finding.kind == Kind::Hang && finding.schedule.is_some() => finding.blaming(
            case,
            step,
            "tasks block their threads after this pass, and not before".to_owned(),
        ),
        (_, Some(step)) => {
            let below = if case.route.kernel_lowering(&case.pipeline) == Some(step) {
                "below: in LLVM's NVPTX back end, or in the host's lowering"
            } else {
                "below"
            };
            let how = format!(
                "the interpreter finds this pass's input correct and cannot judge its output, so the fault is here or {below}"
            );
            finding.blaming(case, step, how)
        }
        _ => Finding { pass: LLVM.to_owned(), ..finding },
    }
}

/// Where kernels are lowered first, the host's lowering is not interpreted, and a failed check says
/// which part of it is meant.
fn suspect_by_subject(case: &Case, lowered: &Lowered, finding: &Finding) -> Option<(usize, &'static str)> {
    let is_mapping = |step: usize| case.pipeline.passes[step].has_role(Role::MapsLoops);
    match finding.subject? {
        // The launch itself may be wrong.
        Subject::GpuCalls if lowered.first_unjudged.is_some_and(is_mapping) => None,
        Subject::GpuCalls => Some((
            case.host_lowering()?,
            "the check is about the calls that this pass makes to the GPU runtime",
        )),
        Subject::Spirv => case.author_of_invalid_spirv(),
        Subject::AsyncCalls => {
            let step = case.pipeline.passes.iter().position(|pass| case.route.counts_references(pass))?;
            (Some(step) > lowered.first_unjudged && finding.device.is_some())
                .then_some((step, "the check is about async objects, whose references this pass counts"))
        }
        _ => None,
    }
}

/// The simulator runs the same PTX, so it tells MLIR and LLVM from the driver.
fn narrow_on_simulator(
    oracle: &mut Oracle,
    case: &Case,
    plan: ExecutionPlan,
    finding: Finding,
) -> Result<Finding, Error> {
    let simulated =
        Case { execution: Some(ExecutionPlan { device: Some(Device::Sim), ..plan }), ..case.clone() };
    let (pass, step, how) = match oracle.judge(&simulated)? {
        Verdict::Finding(again) if again.kind != Kind::Leak || finding.kind == Kind::Leak => {
            let Finding { pass, step, elimination, .. } = narrow(oracle, &simulated, *again)?;
            let there = elimination.unwrap_or_default();
            (pass, step, format!("the simulator shows a fault too, and there {there}"))
        }
        Verdict::Ok | Verdict::Finding(_) => (DRIVER.to_owned(), None, RIGHT_ON_SIMULATOR.to_owned()),
        _ => (finding.pass.clone(), finding.step, NOT_SIMULATED.to_owned()),
    };
    Ok(Finding { pass, step, elimination: Some(how), ..finding })
}

/// The finding for the host's code alone, if that still has a fault of this kind.
fn shown_without_kernels(oracle: &mut Oracle, case: &Case, kind: Kind) -> Result<Option<Finding>, Error> {
    let Some(host) = case.without_kernels() else { return Ok(None) };
    let finding = oracle
        .judge(&host)?
        .into_finding()
        .filter(|again| (again.kind, again.evidence) == (kind, Evidence::Execution));
    finding.map(|finding| narrow(oracle, &host, finding)).transpose()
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

/// Later passes can often do a lowering's work. If the program then goes wrong in just the same way, that is cleared.
fn shown_without_suspect(
    oracle: &mut Oracle,
    case: &Case,
    suspect: usize,
    finding: &Finding,
) -> Result<Option<Finding>, Error> {
    let mut shorter = case.clone();
    shorter.pipeline.passes.remove(suspect);
    let is_same = |again: &Finding| again.evidence == Evidence::Execution && again.actual == finding.actual;
    let again =
        if finding.evidence == Evidence::Execution { oracle.judge(&shorter)?.into_finding() } else { None };
    again.filter(is_same).map(|again| narrow(oracle, &shorter, again)).transpose()
}

/// A pass that writes to freed memory may get away with it, and leave the crash to a later one that allocates.
fn earlier_crash(oracle: &Oracle, case: &Case, finding: &Finding) -> Result<Option<Finding>, Error> {
    let (Kind::Crash, Evidence::Pass, Some(step @ 1..)) = (finding.kind, finding.evidence, finding.step)
    else {
        return Ok(None);
    };
    let harsher = &mut oracle.overwriting_all_freed_memory().compiler;
    let earlier = first_failure(harsher, &case.program, &case.pipeline.passes[..step])?;
    Ok(earlier.into_finding().filter(|earlier| earlier.kind == Kind::Crash))
}

/// Tries the case without the suspect, without each optional pass from there on, and at another level of LLVM's optimisations.
pub fn narrow(oracle: &mut Oracle, case: &Case, finding: Finding) -> Result<Finding, Error> {
    if finding.blames_vulkan_driver() {
        return Ok(shown_without_kernels(oracle, case, finding.kind)?.map_or(finding.clone(), |host| {
            Finding {
                elimination: Some(format!(
                    "the fault stays without any kernel, and then {}",
                    host.elimination.unwrap_or_default()
                )),
                pass: host.pass,
                step: host.step,
                ..finding
            }
        }));
    }
    let (Evidence::Execution | Evidence::Backend, Some(suspect), Some(plan)) =
        (finding.evidence, finding.step, case.execution)
    else {
        return Ok(earlier_crash(oracle, case, &finding)?.unwrap_or(finding));
    };
    if finding.device == Some(Device::Cuda) {
        return narrow_on_simulator(oracle, case, plan, finding);
    }
    match narrow_by_what_stays(oracle, case, suspect, &finding)? {
        Some(narrowed) => Ok(narrowed),
        None => narrow_by_cure(oracle, case, suspect, plan, finding),
    }
}

/// Takes away kernels or the suspect. If the fault stays, they are cleared.
fn narrow_by_what_stays(
    oracle: &mut Oracle,
    case: &Case,
    suspect: usize,
    finding: &Finding,
) -> Result<Option<Finding>, Error> {
    let suspect_name = &case.pipeline.passes[suspect].name;
    let stays_without = |what: &str, again: Finding, step| {
        let how =
            format!("the fault stays without {what}, and then {}", again.elimination.unwrap_or_default());
        let Finding { pass, needs_host_cpu, .. } = again;
        Finding { pass, step, elimination: Some(how), needs_host_cpu, ..finding.clone() }
    };
    if finding.subject.is_none()
        && let Some(again) = shown_without_kernels(oracle, case, finding.kind)?
    {
        let step = again.step;
        return Ok(Some(stays_without("any kernel", again, step)));
    }
    if finding.evidence == Evidence::Execution
        && let Some(step) = caught_without(oracle, case, suspect, finding.kind)?
    {
        let how = format!(
            "the interpreter catches this pass when `{suspect_name}`, which it cannot see past, is left out"
        );
        return Ok(Some(finding.clone().blaming(case, step, how)));
    }
    Ok(shown_without_suspect(oracle, case, suspect, finding)?.map(|again| {
        let step = again.step.map(|step| step + usize::from(step >= suspect));
        stays_without(&format!("`{suspect_name}`"), again, step)
    }))
}

/// Changes one thing at a time. The first change with which the program runs correctly says what is at fault.
fn narrow_by_cure(
    oracle: &mut Oracle,
    case: &Case,
    suspect: usize,
    plan: ExecutionPlan,
    finding: Finding,
) -> Result<Finding, Error> {
    // Any change to racing code may cure it under a few schedules, by luck.
    let plan = ExecutionPlan { schedules: plan.schedules.max(SCHEDULES_OF_A_CURE), ..plan };
    let mut is_cured_by = |change: &dyn Fn(&mut Case)| {
        let mut changed = Case { execution: Some(plan), ..case.clone() };
        change(&mut changed);
        Ok::<_, Error>(match oracle.judge(&changed)? {
            Verdict::Finding(other) => other.kind == Kind::Leak && finding.kind != Kind::Leak,
            verdict => matches!(verdict, Verdict::Ok),
        })
    };
    // An aligned access to a wide vector may crash on this processor alone, for a fault of the lowering.
    if (finding.kind, finding.evidence) == (Kind::WrongResult, Evidence::Execution)
        && is_cured_by(&|case| case.execution = Some(ExecutionPlan { is_generic_cpu: true, ..plan }))?
    {
        let how = "the program runs correctly without this processor's extensions: LLVM is at fault, or the lowering made \
            undefined code";
        let elimination = Some(how.to_owned());
        return Ok(Finding {
            pass: LLVM.to_owned(),
            step: None,
            elimination,
            needs_host_cpu: true,
            ..finding
        });
    }
    // If two are needed, the output of the first has just run correctly. Attributes only bring out what is there.
    let optional =
        (suspect..case.pipeline.passes.len()).filter(|&step| case.route.is_optional(&case.pipeline, step));
    for step in optional.rev().sorted_by_key(|&step| case.pipeline.passes[step].is_decoration()) {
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
    if finding.device.is_some()
        && finding.subject.is_none()
        && let Some(step) = case.host_lowering()
        && is_cured_by(&|case| case.execution = Some(ExecutionPlan { are_streams_eager: true, ..plan }))?
    {
        let how = "the program runs correctly if streams do their work at once, so a wait is missing";
        return Ok(finding.blaming(case, step, how.to_owned()));
    }
    let other_level = match (plan.level, finding.kind, finding.device) {
        // Code is selected in another way at -O0, so some faults of the back end show only there.
        (OptLevel::O0, Kind::WrongResult, None) => Some(OptLevel::O1),
        (OptLevel::O0, ..) => None,
        _ => Some(OptLevel::O0),
    };
    let (stage, cure) = if finding.device.is_some() && is_cured_by(&Case::leave_kernels_unoptimised)? {
        (NVPTX, "with its kernels at O=0".to_owned())
    } else if let Some(level) = other_level
        && is_cured_by(&|case| case.execution = Some(ExecutionPlan { level, ..plan }))?
    {
        (LLVM, format!("at -{level} and not at -{}", plan.level))
    } else {
        return Ok(finding);
    };
    let how =
        format!("the program runs correctly {cure}: LLVM is at fault, or the lowering made undefined code");
    Ok(Finding { pass: stage.to_owned(), step: None, elimination: Some(how), ..finding })
}
