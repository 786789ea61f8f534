//! Makes all that is stored of a reduced finding.

use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{
    Borrowed, Case, Device, Error, Evidence, ExecutionPlan, OptLevel, Oracle, Pass, Source, Syntax,
    UpstreamResult, with_reproducer,
};

use crate::record::{FORMAT, FindingRecord, id_of};
use crate::reduce::Reduced;
use crate::report::{Reproduction, Trial, bug_report};
use crate::store::StoredFinding;

const FRAMES_IN_REPORT: usize = 12;

fn record_of(
    oracle: &mut Oracle,
    Reduced { case, finding, is_complete, .. }: &Reduced,
) -> Result<FindingRecord, Error> {
    // Further runs only add to the report, so one that cannot be made must not cost the finding.
    let runnable = finding.expected.as_ref().and_then(|_| runnable(oracle, case).ok());
    let upstream_runtime = runnable.as_ref().and_then(|it| oracle.try_on_upstream(it).ok());
    let on_device = runnable.as_ref().and_then(|it| oracle.try_on_device(it).ok()?);
    let signature = finding.signature(case);
    let step = finding.rewrite.as_ref().and_then(|it| it.step.as_ref());
    let mut record = FindingRecord {
        format: FORMAT,
        id: id_of(&signature),
        kind: finding.kind,
        pass: finding.pass.clone(),
        rewrite: finding.rewrite.as_ref().map(|it| it.rewrite.cpp_name()),
        pattern_counts: step.map(|it| [it.patterns_before, it.patterns_before + usize::from(it.is_pattern)]),
        signature: signature.to_string(),
        symptom: finding.symptom(),
        keys: signature.keys.iter().cloned().collect(),
        cause: Some(finding.cause(case)),
        message: finding.message.clone(),
        evidence: finding.evidence,
        elimination: finding.elimination.clone(),
        frames: finding.frames.iter().take(FRAMES_IN_REPORT).cloned().collect(),
        route: case.route.name().to_owned(),
        route_text: case.route.custom_text().map(str::to_owned),
        pipeline: case.pipeline.to_string(),
        opt_level: case.execution.map(|plan| plan.level),
        schedule: finding.schedule,
        upstream_runtime: upstream_runtime.unwrap_or(UpstreamResult::NotRun),
        device: finding.device,
        on_device,
        hits: 1,
        toolchain: oracle.compiler_name(),
        compiler: oracle.toolchain().map(|toolchain| toolchain.paths().clone()),
        borrowed: Vec::new(),
        expected: finding.expected.clone(),
        actual: finding.actual.clone(),
        ops: case.program.ops().count(),
        is_fully_reduced: *is_complete,
        debatable: finding.open_contract(case).map(str::to_owned),
        ptx: finding.ptx.clone(),
        failed_stage: finding.failed_stage.clone(),
        unlowered_op: finding.unlowered_op.clone(),
        symptoms: Some(finding.symptoms),
    };
    record.borrowed = oracle.borrowed().into_iter().filter(|&part| took_part(part, &record)).collect();
    Ok(record)
}

/// All but the report.
pub fn describe(oracle: &mut Oracle, original: &Case, reduced: &Reduced) -> Result<StoredFinding, Error> {
    let Reduced { case, finding, .. } = reduced;
    let (record, runs) = (record_of(oracle, reduced)?, finding.expected.is_some());
    let step = finding.rewrite.as_ref().and_then(|it| it.step.as_ref());
    // What a round trip loses must not be lost already.
    let has_round_trip = |case: &Case| case.pipeline.passes.iter().any(Pass::is_round_trip);
    let generic = |oracle: &mut Oracle, case: &Case| {
        oracle.write(&case.program, Syntax::Generic).map(|text| String::from_utf8_lossy(&text).into_owned())
    };
    let program =
        if has_round_trip(case) { generic(oracle, case) } else { oracle.show_failing(case, finding) }?;
    let text = if has_round_trip(original) {
        generic(oracle, original)
    } else {
        oracle.show(&original.program, &[])
    }?;
    let original = with_reproducer(&text, &original.pipeline);
    // A case that is caught ends with the pass at fault.
    let needs_lowered_file = case.pipeline.needs_lowered_file() && !finding.is_caught();
    let decorated =
        needs_lowered_file.then(|| oracle.show_located(&case.program, &case.pipeline.passes)).transpose()?;
    let mut until = |passes| oracle.show(&case.program, &case.pipeline.passes[..passes]).ok();
    let before = finding.step.and_then(|step| if step == 0 { Some(program.clone()) } else { until(step) });
    let after = match &finding.output {
        Some(output) => oracle.show(output, &[]).ok(),
        None => finding.step.filter(|_| runs).and_then(|step| until(step + 1)),
    };
    let [decorated, before, after] = [decorated, before, after].map(Option::unwrap_or_default);
    let [before_rewrite, after_rewrite] = [step.map(|it| &it.before), step.and_then(|it| it.after.as_ref())]
        .map(|snapshot| snapshot.map(|it| oracle.show_snapshot(it)).unwrap_or_default());
    let reduced = with_reproducer(&program, &case.pipeline);
    let is_portable = oracle.toolchain().is_none() || reference_reads_alike(oracle, &program, &case.program);
    let portable =
        if is_portable { String::new() } else { with_reproducer(&case.program.to_string(), &case.pipeline) };
    Ok(StoredFinding {
        record,
        reduced,
        original,
        report: String::new(),
        decorated,
        before,
        after,
        before_rewrite,
        after_rewrite,
        portable,
        trial: None,
    })
}

/// Runs the commands that a report could give, and writes the report with those that do best.
pub fn try_and_report(oracle: &mut Oracle, stored: &mut StoredFinding, reduced: &Case) {
    // Without the later passes, the commands go only as far as the one at fault.
    let runnable = runnable(oracle, reduced).unwrap_or_else(|_| reduced.clone());
    let reproduction = Reproduction::new(stored, &runnable, oracle);
    let trial = Trial::of(&reproduction, oracle);
    (stored.report, stored.trial) = (bug_report::markdown(&reproduction, &trial), Some(trial));
}

/// What a maintainer should know who runs a reduced case with the subject's own `mlir-opt`, if that does not show its
/// fault each time.
pub fn caveat_on_tools(oracle: &mut Oracle, reduced: &Reduced) -> Option<String> {
    let mut stored = (reduced.finding.evidence == Evidence::Pass)
        .then(|| describe(oracle, &reduced.case, reduced).ok())??;
    try_and_report(oracle, &mut stored, &reduced.case);
    let Trial { runs, shown, perturbs, .. } = stored.trial.filter(|trial| trial.is_flaky)?;
    let setting = if perturbs {
        "with MALLOC_PERTURB_=165, and less often without"
    } else {
        "with or without MALLOC_PERTURB_"
    };
    Some(format!("the opt tool by itself shows this in {shown} of {runs} runs, {setting}"))
}

fn took_part(part: Borrowed, record: &FindingRecord) -> bool {
    let on_upstream = record.upstream_runtime != UpstreamResult::NotRun;
    let on_device = record.device.is_some() || record.on_device.is_some();
    match part {
        Borrowed::AsyncRuntime => on_upstream,
        Borrowed::Ptx => on_device,
        _ => on_upstream || on_device || record.opt_level.is_some(),
    }
}

/// Whether the subject's `text` for a program is that program to the reference too.
fn reference_reads_alike(oracle: &mut Oracle, text: &str, program: &Module) -> bool {
    let [read, meant] = [text, &program.to_string()]
        .map(|it| oracle.quickest().read_bare(&Source::whole(it.as_bytes())).ok());
    read.zip(meant).is_some_and(|(read, meant)| mlir_hunt_ops::first_difference(&meant, &read).is_none())
}

/// A finding that the interpreter made has the passes only up to the one at fault. This adds the rest.
pub fn runnable(oracle: &mut Oracle, case: &Case) -> Result<Case, Error> {
    if case.execution.is_some() {
        return Ok(case.clone());
    }
    let on_simulator = ExecutionPlan { device: Some(Device::Sim), ..ExecutionPlan::at(OptLevel::O0) };
    let route = Some(case.route.clone()).filter(|route| route.executes());
    oracle.complete(case.program.clone(), route, case.pipeline.clone(), on_simulator)
}
