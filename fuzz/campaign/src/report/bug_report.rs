//! `report.md`: what a maintainer asks for in a bug report.

use std::fmt::Write;

use mlir_hunt_interpreter::{DEFAULT_FUEL, MemoryModel, interpret_with};
use mlir_hunt_oracle::{BackEndStage, Device, DeviceResult, Evidence, Finding, Kind, UpstreamResult};

use super::markdown::{block, code};
use super::reproduction::Extent;
use super::{Reproduction, Trial};
use crate::FindingRecord;
use crate::store::DECORATED_FILE;

/// What happened.
fn title(reproduction: &Reproduction) -> String {
    let (record, pass) = (reproduction.record, code(&reproduction.record.pass));
    if let Some((form, _)) = reproduction.round_trip() {
        return format!("A module does not survive a round trip through {form}");
    }
    let deed = match (record.kind, record.evidence) {
        (Kind::Crash, _) => "crashes",
        (Kind::InvalidIr, Evidence::Execution) => "makes invalid PTX",
        (Kind::InvalidIr, _) => "makes IR that does not verify",
        (Kind::Rejected, _) if record.unlowered_op.is_some() => "leaves an op unlowered",
        (Kind::Rejected, _) => "fails on valid input",
        (Kind::Hang, Evidence::Pass | Evidence::Backend) => "does not terminate",
        (Kind::Hang, _) => "makes a program hang",
        (Kind::RuntimeFault, _) => "makes a program fault at run time",
        (Kind::Leak, _) => "makes a program leak",
        _ if record.symptoms().changes_result => "changes the result of a program",
        _ if record.symptoms().is_race => "brings a race into a program",
        _ => "brings undefined behaviour into a program",
    };
    match (record.failed_stage.as_deref().map(BackEndStage::named), BackEndStage::named(&record.pass)) {
        (Some(Some(BackEndStage::Llvm)), _) => format!("LLVM's `opt` or `llc` {deed} after {pass}"),
        (Some(_), _) => format!("`mlir-translate` {deed} after {pass}"),
        (_, Some(BackEndStage::Llvm)) => format!("LLVM {deed}"),
        (_, Some(BackEndStage::Nvptx)) => format!("LLVM's NVPTX back end {deed}"),
        (_, Some(BackEndStage::Translation)) => format!("`mlir-translate` {deed}"),
        (None, None) => match &record.rewrite {
            Some(rewrite) => format!("{} in {pass} {deed}", code(rewrite)),
            None => format!("{pass} {deed}"),
        },
    }
}

/// What the commands did when they were tried.
fn account_of(
    Trial { extent, perturbs, runs, shown, obstacle, .. }: &Trial,
    record: &FindingRecord,
) -> String {
    const REPLAY: &str = "`mlir-hunt replay .` in the finding's folder shows it.";
    let prints_ir = *extent == Extent::Passes && record.evidence == Evidence::Interpreter;
    let route =
        if record.route_text.is_none() { format!(" --route {}", record.route) } else { String::new() };
    let what = match prints_ir {
        true => format!(
            "The command runs no code: it prints the wrong IR, which {} can run. ",
            code(&format!("| mlir-hunt interpret -{route}"))
        ),
        false => String::new(),
    };
    let why_not = match (extent, record.kind) {
        (Extent::Run, Kind::Leak) => "MLIR's own runtime does not look for leaks",
        (Extent::Run, _) => {
            "it takes a schedule, a check or contents of unwritten memory that mlir-hunt's own runs have"
        }
        _ => {
            "it showed in mlir-hunt's own process, and may depend on what is in memory or on which dialects are loaded"
        }
    };
    what + &match obstacle {
        Some(obstacle) => {
            format!("These commands were not seen to show the fault, because {}. {REPLAY}", code(obstacle))
        }
        None if *shown == 0 => format!(
            "These commands run, but did not show the fault in {runs} runs, nor in {runs} with `MALLOC_PERTURB_` set: {why_not}. {REPLAY}"
        ),
        None if *perturbs => format!(
            "The fault showed in {shown} of {runs} runs of these commands, and less often without `MALLOC_PERTURB_`, which overwrites freed and fresh memory."
        ),
        None => format!("The fault showed in {shown} of {runs} runs of these commands."),
    }
}

/// The one step that goes wrong, and how to see it.
fn account_of_rewrite(reproduction: &Reproduction, rewrite: &str) -> String {
    let (stored, rewrite) = (reproduction.stored, code(rewrite));
    let Some(commands) = reproduction.commands_around_rewrite() else {
        let evidence = match stored.record.evidence {
            Evidence::Execution => {
                format!("shows when {rewrite} runs alone, or goes when another pattern takes its place")
            }
            _ => format!("goes when {rewrite} is skipped"),
        };
        return format!(
            "The fault {evidence}. A dialect conversion puts off its changes, so there is no IR to show around it."
        );
    };
    let after = match stored.after_rewrite.as_str() {
        "" => "The pass dies in that step.".to_owned(),
        after => format!("Just after it:\n\n{}", block("mlir", after).trim_end()),
    };
    format!(
        "The IR is right until one step of the pass, in which {rewrite} goes wrong. Just before it:\n\n{}\n{after}\n\n\
         MLIR's debug counter stops the pass's patterns there, though not its folds. `before.mlir` is the pass's input:\n\n{}",
        block("mlir", &stored.before_rewrite),
        block("sh", &commands)
    )
}

fn output_block(output: &str) -> String {
    if output.is_empty() { "It prints nothing and returns.".to_owned() } else { block("text", output) }
}

/// What the program does wrongly, and who has seen that.
fn account_of_actual(record: &FindingRecord, actual: &str, extent: Extent) -> String {
    let leak = if record.kind == Kind::Leak { format!("[{}]\n", record.message) } else { String::new() };
    let mut accounts = [
        format!("{}\n\n{}", witness(record), output_block(&format!("{actual}{leak}")).trim_end()),
        on_upstream(record).trim_end().to_owned(),
    ];
    // What a maintainer can see comes first.
    if extent == Extent::Run && record.evidence == Evidence::Interpreter && accounts[1].contains('\n') {
        accounts.reverse();
    }
    let race = if record.symptoms().is_race {
        "\n\nThe program now has a race, so what it prints may differ with the order of its work."
    } else {
        ""
    };
    accounts.join("\n\n").trim_end().to_owned() + race
}

pub fn markdown(reproduction: &Reproduction, trial: &Trial) -> String {
    let Reproduction { stored, record, runnable, .. } = reproduction;
    let (pass, title) = (code(&record.pass), title(reproduction));
    let mut text = format!("# [mlir] {title}\n\n{}\n", block("text", &record.message));
    if let Some(question) = &record.debatable {
        let _ = write!(text, "**This is debatable.** MLIR's documentation leaves open {question}.\n\n");
    }
    if record.keys.contains(Finding::REGRESSION) {
        let _ = write!(
            text,
            "It looks like a known fault, but {} does not have it.\n\n",
            mlir_hunt_oracle::linked_name()
        );
    }
    let mut section = |title: &str, body: &str| _ = write!(text, "## {title}\n\n{}\n\n", body.trim_end());
    let memory = match runnable.route.memory_model() {
        MemoryModel::Managed => " Its allocations are taken to be managed memory, which a GPU can reach.",
        _ => "",
    };
    let is_defined =
        interpret_with(&runnable.program, DEFAULT_FUEL, runnable.route.memory_model()).ending.is_ok();
    let quality = if is_defined { "is free of undefined behaviour and races" } else { "verifies" };
    section(
        "Program",
        &format!("Save as `reduced.mlir`. It {quality}.{memory}\n\n{}", block("mlir", stored.program())),
    );
    if !stored.decorated.is_empty() {
        let how = match runnable.pipeline.passes.iter().rfind(|pass| pass.is_own_change()) {
            Some(pass) if !pass.is_decoration() => {
                format!("It is the lowered program. The step {} is mlir-hunt's.", code(&pass.name))
            }
            _ => "It is the program in the LLVM dialect, with attributes that are true of it.".to_owned(),
        };
        section(
            "Lowered",
            &format!("Save as `{DECORATED_FILE}`. {how}\n\n{}", block("mlir", &stored.decorated)),
        );
    }
    let script = block("sh", &reproduction.script(trial.extent, trial.perturbs));
    section(
        "Reproduce",
        &format!("With the build's tools first on `PATH`:\n\n{script}\n{}", account_of(trial, record)),
    );
    if let Some(ptx) = &record.ptx {
        section("PTX", &block("text", ptx));
    }
    if let (Some(expected), Some(actual)) = (&record.expected, &record.actual) {
        section("Expected", &output_block(expected));
        section("Actual", &account_of_actual(record, actual, trial.extent));
    }
    if let Some(rewrite) = &record.rewrite {
        section("Rewrite", &account_of_rewrite(reproduction, rewrite));
    }
    if let Some(how) = &record.elimination {
        section("Blame", &format!("{pass} is named by elimination: {how}."));
    }
    if !record.frames.is_empty() {
        section("Stack", &block("text", &record.frames.join("\n")));
    }
    for (when, ir) in [("Before", &stored.before), ("After", &stored.after)] {
        // Further down, the IR is too long for a tracker.
        if record.opt_level.is_none() && !["", stored.program()].contains(&ir.trim_end()) {
            section(&format!("{when} {pass}"), &block("mlir", ir));
        }
    }
    if let Some(library) = &reproduction.library {
        let how = "The commands are for an `mlir-opt` of the same build. Without one, run this in the finding's folder. \
            Where the library is not in the same place, add `--toolchain` with its path.";
        let replay = block("sh", "mlir-hunt replay .");
        section(
            "Library",
            &format!("It was found in {}, through MLIR's C API. {how}\n\n{replay}", code(library)),
        );
    }
    if !record.borrowed.is_empty() {
        let parts: String =
            record.borrowed.iter().map(|part| format!("- {}\n", part.description())).collect();
        let reference = mlir_hunt_oracle::linked_name();
        section(
            "Not from this build",
            &format!(
                "The build lacks these, or gives no access to them. They came from {reference}:\n\n{parts}"
            ),
        );
    }
    text + &format!(
        "Found and reduced by a fuzzer, mlir-hunt {}, on {}.\n",
        env!("CARGO_PKG_VERSION"),
        code(&record.toolchain)
    )
}

fn device_name(device: Device) -> &'static str {
    match device {
        Device::Cuda => "a GPU, through CUDA",
        Device::Vulkan => "a Vulkan driver",
        _ => "a PTX simulator",
    }
}

fn witness(record: &FindingRecord) -> String {
    if let Some(device) = record.device {
        return format!(
            "From the compiled program, with its kernels on {}, and a runtime that checks its callers.",
            device_name(device)
        );
    }
    let witness = match record.evidence {
        Evidence::Interpreter => {
            "From a reference interpreter, on the pass's output. Its input gives the expected result."
        }
        Evidence::UpstreamRuntime => "From the compiled program, on MLIR's async runtime held to one core.",
        _ => "From the compiled program, on an async runtime that checks its callers.",
    };
    witness.to_owned()
}

fn on_upstream(record: &FindingRecord) -> String {
    match (&record.on_device, record.device) {
        (_, Some(_)) => return String::new(),
        (Some(DeviceResult { device, actual: Some(actual), .. }), _) => {
            return format!(
                "Compiled, with its kernels on {}:\n\n{}",
                device_name(*device),
                block("text", actual)
            );
        }
        (Some(DeviceResult { device, .. }), _) => {
            return format!(
                "Compiled, with its kernels on {}, it gave the expected result in every run tried.",
                device_name(*device)
            );
        }
        (None, _) => {}
    }
    match &record.upstream_runtime {
        _ if record.evidence == Evidence::UpstreamRuntime => "It depends on timing: under `mlir-runner` it may take several runs, or a task that does more work.".to_owned(),
        UpstreamResult::Yes(actual) | UpstreamResult::OnOneCore(actual) if Some(actual) == record.actual.as_ref() => "The same happens on MLIR's own runtime.".to_owned(),
        UpstreamResult::Yes(actual) | UpstreamResult::OnOneCore(actual) => format!("On MLIR's own runtime:\n\n{}", block("text", actual)),
        UpstreamResult::No if record.kind == Kind::Leak => "MLIR's own runtime looks for leaks only in a build with assertions.".to_owned(),
        UpstreamResult::No => "On MLIR's own runtime the program gave the expected result in every run tried: that runtime does not check for this.".to_owned(),
        UpstreamResult::NotRun => "The program could not be tried on MLIR's own runtime.".to_owned(),
    }
}
