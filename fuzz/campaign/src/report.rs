//! Describes a reduced finding: its record, its programs, and the report for a tracker.

use std::fmt::Write;

use itertools::Itertools;
use mlir_hunt_interpreter::{DEFAULT_FUEL, MemoryModel, interpret_with};
use mlir_hunt_oracle::{
    Case, Device, DeviceResult, Error, Evidence, ExecutionPlan, Kind, OptLevel, Oracle, Pass, StockResult,
    Syntax, with_reproducer,
};
use sha2::{Digest, Sha256};

use crate::record::{FORMAT, FindingRecord};
use crate::shrink::Reduced;
use crate::store::{DECORATED_FILE, Files};

const FRAMES_IN_REPORT: usize = 12;

pub fn describe(
    oracle: &mut Oracle,
    original: &Case,
    Reduced { case, finding, is_complete, .. }: &Reduced,
) -> Result<(FindingRecord, Files), Error> {
    // A finding that the interpreter made has the passes only up to the one at fault.
    let plan = case
        .execution
        .unwrap_or(ExecutionPlan { device: Some(Device::Sim), ..ExecutionPlan::at(OptLevel::O0) });
    let route = Some(case.route.clone()).filter(|route| route.executes());
    let runnable = oracle.complete(case.program.clone(), route, case.pipeline.clone(), plan)?;
    let runs = finding.expected.is_some();
    let signature = finding.signature(case);
    let record = FindingRecord {
        format: FORMAT,
        id: id_of(finding.kind, &finding.pass, &signature),
        kind: finding.kind,
        pass: finding.pass.clone(),
        signature,
        symptom: finding.symptom(),
        needs: finding.needs(case),
        message: finding.message.clone(),
        evidence: finding.evidence,
        elimination: finding.elimination.clone(),
        frames: finding.frames.iter().take(FRAMES_IN_REPORT).cloned().collect(),
        route: case.route.name().to_owned(),
        route_text: case.route.custom_text().map(str::to_owned),
        pipeline: case.pipeline.to_string(),
        opt_level: case.execution.map(|plan| plan.level),
        schedule: finding.schedule,
        stock_runtime: if runs { oracle.try_on_stock(&runnable)? } else { StockResult::NotRun },
        device: finding.device,
        on_device: if runs { oracle.try_on_device(&runnable)? } else { None },
        hits: 1,
        toolchain: oracle.compiler_name(),
        expected: finding.expected.clone(),
        actual: finding.actual.clone(),
        ops: case.program.ops().count(),
        is_fully_reduced: *is_complete,
    };

    // What a round trip loses must not be lost already.
    let mut show = |case: &Case| match case.pipeline.passes.iter().any(Pass::is_round_trip) {
        true => oracle
            .write(&case.program, Syntax::Generic)
            .map(|text| String::from_utf8_lossy(&text).into_owned()),
        false => oracle.show(&case.program, &[]),
    };
    let (program, original) = (show(case)?, with_reproducer(&show(original)?, &original.pipeline));
    let is_decorated = case.pipeline.passes.iter().any(Pass::is_decoration);
    let decorated =
        is_decorated.then(|| oracle.show_located(&case.program, &case.pipeline.passes)).transpose()?;
    let mut around = Vec::new();
    if let Some(step) = finding.step.filter(|_| case.execution.is_none()) {
        let mut after = |passes| oracle.show(&case.program, &case.pipeline.passes[..passes]).ok();
        around.extend((step > 0).then(|| after(step)).flatten().map(|text| ("Before", text)));
        around.extend(runs.then(|| after(step + 1)).flatten().map(|text| ("After", text)));
    }
    let report = markdown(&record, &runnable, &program, decorated.as_deref(), &around);

    Ok((record, Files { original, reduced: with_reproducer(&program, &case.pipeline), report, decorated }))
}

/// Readable, safe as a file name, and the same for one signature everywhere.
fn id_of(kind: Kind, pass: &str, signature: &str) -> String {
    let pass: String =
        pass.chars().take(64).map(|next| if next.is_ascii_alphanumeric() { next } else { '-' }).collect();
    format!("{kind}-{pass}-{:02x}", Sha256::digest(signature)[..4].iter().format(""))
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// What the program went through, if a round trip is at fault.
fn round_trip_form(record: &FindingRecord) -> Option<&'static str> {
    let form = if record.pass.ends_with("bytecode") { "bytecode" } else { "custom syntax" };
    Pass::named(&record.pass).is_round_trip().then_some(form)
}

/// With stock tools alone.
fn commands(record: &FindingRecord, runnable: &Case) -> String {
    let opt = |pipeline: &str| format!("mlir-opt reduced.mlir --pass-pipeline={}", quoted(pipeline));
    if let Some(form) = round_trip_form(record) {
        let (generic, option) =
            ("mlir-opt --mlir-print-op-generic", if form == "bytecode" { " --emit-bytecode" } else { "" });
        return format!("mlir-opt reduced.mlir{option} | {generic} | diff - <({generic} reduced.mlir)");
    } else if (record.kind, record.evidence) == (Kind::Crash, Evidence::Pass) {
        // As in our workers: a pass that reads freed or unwritten memory then fails steadily.
        return format!("MALLOC_PERTURB_=165 {}", opt(&record.pipeline));
    }
    let has_gpu = runnable.route.kernel_lowering(&runnable.pipeline).is_some() || !runnable.route.executes();
    // The host fallback has one memory, and so hides many faults in the data model.
    let is_hidden =
        record.stock_runtime == StockResult::No && runnable.program.ops().any(|op| op.dialect() == "acc");
    if record.evidence == Evidence::Pass
        || record.evidence == Evidence::Interpreter && (has_gpu && record.on_device.is_none() || is_hidden)
    {
        return opt(&record.pipeline);
    }
    let is_decorated = runnable.pipeline.passes.iter().any(Pass::is_decoration);
    let lower =
        if is_decorated { format!("cat {DECORATED_FILE}") } else { opt(&runnable.pipeline.to_string()) };
    let level = record.opt_level.unwrap_or_default();
    if record.evidence == Evidence::Backend {
        return format!(
            "{lower} |\n  mlir-translate --mlir-to-llvmir | opt -{level} | llc -{level} -mcpu=native"
        );
    }
    let result = runnable.program.symbol("main").and_then(|main| main.function_type()?.results.first());
    let result = result.map_or("void".to_owned(), ToString::to_string);
    let mut libraries = ["c_runner_utils", "runner_utils", "async_runtime"]
        .map(|name| format!("$LIB/libmlir_{name}.so"))
        .join(",");
    let (mut preamble, mut settings) = ("LIB=$(llvm-config --libdir)".to_owned(), String::new());
    if has_gpu {
        libraries += ",$GPU_RUNTIME";
        preamble += "\n# Without a GPU, set GPU_RUNTIME to mlir-hunt's libmlir_hunt_runtime.so, which reads the MLIR_HUNT variables.\nGPU_RUNTIME=${GPU_RUNTIME:-$LIB/libmlir_cuda_runtime.so}";
        settings = gpu_settings(record, runnable);
    }
    let one_core = if matches!(record.stock_runtime, StockResult::OnOneCore(_))
        || record.evidence == Evidence::StockRuntime
    {
        "taskset -c 0 chrt --batch 0 "
    } else {
        ""
    };
    // A use after free shows only if freed memory is overwritten.
    let perturb = if record.kind == Kind::RuntimeFault {
        "MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "
    } else {
        ""
    };
    format!(
        "{preamble}\n{lower} |\n  {settings}{perturb}{one_core}stdbuf -oL mlir-runner -{level} --entry-point-result={result} --shared-libs=\"{libraries}\""
    )
}

/// For the environment of our GPU runtime.
fn gpu_settings(record: &FindingRecord, runnable: &Case) -> String {
    let mut settings = String::new();
    if let Some(DeviceResult { device, schedule, .. }) = &record.on_device {
        settings += &format!("MLIR_HUNT_DEVICE={device} MLIR_HUNT_SCHEDULE={} ", schedule.unwrap_or(0));
    }
    if runnable.route.memory_model() == MemoryModel::Managed {
        settings += "MLIR_HUNT_MEMORY=managed ";
    }
    settings
}

/// Backticks that nothing in `text` can close.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|next| next != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn block(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn code(text: &str) -> String {
    let (fence, padding) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text.replace(['\r', '\n'], " "))
}

fn markdown(
    record: &FindingRecord,
    runnable: &Case,
    program: &str,
    decorated: Option<&str>,
    around: &[(&str, String)],
) -> String {
    let pass = code(&record.pass);
    let deed = match (record.kind, record.evidence) {
        (Kind::Crash, _) => "crashes",
        (Kind::InvalidIr, _) => "makes IR that does not verify",
        (Kind::Rejected, _) => "fails on valid input",
        (Kind::Hang, Evidence::Pass | Evidence::Backend) => "does not terminate",
        (Kind::Hang, _) => "makes a program hang",
        (Kind::RuntimeFault, _) => "makes a program fault at run time",
        (Kind::Leak, _) => "makes a program leak",
        _ => "changes the result of a program",
    };
    let title = round_trip_form(record).map_or_else(
        || format!("{pass} {deed}"),
        |form| format!("A module does not survive a round trip through {form}"),
    );
    let mut text = format!("# [mlir] {title}\n\n{}\n", block("text", &record.message));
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
        &format!("Save as `reduced.mlir`. It {quality}.{memory}\n\n{}", block("mlir", program)),
    );
    if let Some(decorated) = decorated {
        let how = "It is the program in the LLVM dialect, with attributes that are true of it.";
        section("Lowered", &format!("Save as `{DECORATED_FILE}`. {how}\n\n{}", block("mlir", decorated)));
    }
    section("Reproduce", &block("sh", &commands(record, runnable)));
    if let (Some(expected), Some(actual)) = (&record.expected, &record.actual) {
        let shown = |output: &str| {
            if output.is_empty() {
                "It prints nothing and returns.".to_owned()
            } else {
                block("text", output)
            }
        };
        section("Expected", &shown(expected));
        section(
            "Actual",
            &format!("{}\n\n{}\n\n{}", witness(record), shown(actual).trim_end(), on_stock(record)),
        );
    }
    if let Some(how) = &record.elimination {
        section("Blame", &format!("{pass} is named by elimination: {how}."));
    }
    if !record.frames.is_empty() {
        section("Stack", &block("text", &record.frames.join("\n")));
    }
    for (when, ir) in around {
        section(&format!("{when} {pass}"), &block("mlir", ir));
    }
    text + &format!(
        "Found and reduced by a fuzzer, mlir-hunt {}, on {}.\n",
        env!("CARGO_PKG_VERSION"),
        record.toolchain
    )
}

fn device_name(device: Device) -> &'static str {
    if device == Device::Cuda { "a GPU, through CUDA" } else { "a PTX simulator" }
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
        Evidence::StockRuntime => "From the compiled program, on MLIR's async runtime held to one core.",
        _ => "From the compiled program, on an async runtime that checks its callers.",
    };
    witness.to_owned()
}

fn on_stock(record: &FindingRecord) -> String {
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
    match &record.stock_runtime {
        _ if record.evidence == Evidence::StockRuntime => "It depends on timing: under `mlir-runner` it may take several runs, or a task that does more work.".to_owned(),
        StockResult::Yes(actual) | StockResult::OnOneCore(actual) if Some(actual) == record.actual.as_ref() => "The same happens on MLIR's own runtime.".to_owned(),
        StockResult::Yes(actual) | StockResult::OnOneCore(actual) => format!("On MLIR's own runtime:\n\n{}", block("text", actual)),
        StockResult::No if record.kind == Kind::Leak => "MLIR's own runtime looks for leaks only in a build with assertions.".to_owned(),
        StockResult::No => "On MLIR's own runtime the program gave the expected result in every run tried: that runtime does not check for this.".to_owned(),
        StockResult::NotRun => "The program could not be tried on MLIR's own runtime.".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_fence() {
        assert_eq!(block("mlir", "a\n```\n<b>"), "````mlir\na\n```\n<b>\n````\n");
        assert_eq!(code("a`\n# b"), "`` a` # b ``");
        assert_eq!(shlex::split(&quoted("p{a='$(x)' b}")), Some(vec!["p{a='$(x)' b}".to_owned()]));
    }

    #[test]
    fn an_id_stays_inside_its_folder() {
        assert_eq!(id_of(Kind::InvalidIr, "../x", "abc"), "invalid-ir----x-ba7816bf");
    }
}
