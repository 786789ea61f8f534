//! A finding's `report.md`: its commands run, and it says what they do.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use mlir_hunt_oracle::{Case, Device, ExecutionPlan, OptLevel, Oracle, Route, Source};

use crate::devices::built_library;
use crate::fixtures::{marked, parts};
use crate::{PROGRAM, findings, finish, hunt, in_project, json, read, route_of, upstream_prefix, worker};

/// The finding that a campaign writes for a file, as it does when it takes up a reduction that was cut short.
fn finding_for(file: &Path, flags: &[&str], scratch: &Path) -> PathBuf {
    let checked = finish(Command::new(PROGRAM).args(["check", "--json"]).arg(file).args(flags), b"")
        .json_lines()
        .remove(0);
    let (out, mut record) = (
        scratch.join(file.file_stem().unwrap()),
        json(in_project("tests/stored/only-in-mlir-21/finding.json")),
    );
    hunt!("fuzz", "--cases=0", "--seed=1", "--out", out);
    for key in ["route", "pipeline", "evidence", "device"] {
        record[key] = checked[key].clone();
    }
    (record["is_fully_reduced"], record["id"], record["opt_level"]) =
        (false.into(), "draft".into(), "O0".into());
    let draft = out.join("findings/draft");
    fs::create_dir_all(&draft).unwrap();
    fs::write(draft.join("finding.json"), record.to_string()).unwrap();
    fs::write(draft.join("reduced.mlir"), read(file).split("{-#").next().unwrap()).unwrap();
    let mut resume = Command::new(PROGRAM);
    let resumed = finish(
        resume
            .args(["fuzz", "--resume", "--cases=0", "--out"])
            .arg(&out)
            .env("GPU_RUNTIME", built_library("runtime")),
        b"",
    );
    assert!(!draft.exists(), "{resumed:?}");
    findings(&out).remove(0)
}

fn report_of(case: &str, scratch: &Path) -> (PathBuf, String) {
    let file = in_project(&format!("corpus/findings/{case}.mlir"));
    let text = read(&file);
    let flags = Vec::from_iter(text.lines().next().unwrap().trim_start_matches("// check: ").split(' '));
    let folder = finding_for(&file, &flags, scratch);
    (folder.clone(), read(folder.join("report.md")))
}

#[test]
fn each_kind_of_report_has_a_true_title_and_commands_that_show_its_fault() {
    let scratch = tempfile::tempdir().unwrap();
    for (case, words) in CASES {
        let (folder, report) = report_of(case, scratch.path());
        assert!(
            report.contains("showed in 3 of 3 runs") && words.iter().all(|it| report.contains(it)),
            "{report}"
        );
        let commands = report.split_once("```sh\n").unwrap().1.split_once("\n```").unwrap().0;
        assert!(
            commands.matches("gpu-module-to-binary").count() < 2 && !commands.contains("mlir-hunt-acc"),
            "{report}"
        );
        let mut bash = Command::new("bash");
        bash.args(["-c", &format!("{commands}\necho ${{PIPESTATUS[0]}}")])
            .current_dir(folder)
            .env("LLVM_DISABLE_SYMBOLIZATION", "1");
        bash.env("PATH", format!("{}:/usr/bin:/bin", upstream_prefix().join("bin").display()))
            .env("GPU_RUNTIME", built_library("runtime"));
        let ran = finish(&mut bash, b"");
        assert!(ran.out.ends_with("0\n") && !ran.err.contains("not found"), "{ran:?}");
    }
}

const CASES: [(&str, &[&str]); 5] = [
    ("coroutine-inlined", &["# [mlir] LLVM's `opt` or `llc` crashes after `inline`"]),
    ("kernel-argument-of-odd-width", &["makes invalid PTX", "## PTX", ".u50"]),
    ("shuffle-mask-leaves-out-lanes", &["**This is debatable.**", "shfl.sync"]),
    ("implicit-data-after-cast", &["The command runs no code"]),
    ("all-reduce-three-warps", &["changes the result"]),
];

#[test]
fn a_crash_that_needs_generic_form_is_written_in_it() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("case.mlir");
    let program = r#"func.func private @f()
"acc.routine"() <{bindStrName = ["g"], bindStrNameDeviceType = [#acc.device_type<radeon>], func_name = @f, sym_name = "r"}> : () -> ()
func.func @main() { return }"#;
    fs::write(&file, program).unwrap();
    let folder = finding_for(&file, &["--passes=acc-implicit-routine"], scratch.path());
    assert_eq!(hunt!("replay", folder).status, 1);
    let reduced = hunt!("reduce", file, "--passes=acc-implicit-routine").out;
    assert_eq!(hunt!("check", "-"; reduced).status, 1);
}

#[test]
fn a_report_says_so_if_upstreams_tool_does_not_show_its_fault() {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("out");
    // Only the command of a report names its file.
    let toolchain = crate::regressions::toolchain_with("cse abort func.func", scratch.path());
    let body = format!(
        "[[ $1 == reduced.mlir ]] && exec '{}' \"$@\"\nexec '{}' \"$@\"",
        upstream_prefix().join("bin/mlir-opt").display(),
        toolchain.join("bin/mlir-opt").display()
    );
    let tool = crate::toolchains::script(scratch.path(), "my-opt", &body);
    hunt!("fuzz", "--cases=0", "--route=cpu", "--opt-tool", tool, "--out", out);
    assert!(read(findings(&out)[0].join("report.md")).contains("did not show the fault in 3 runs"));
    let reduced = hunt!("reduce", "-", "--passes=cse", "--opt-tool", tool; "func.func @f() { return }");
    assert!(reduced.err.contains("shows this in 0 of 3 runs"), "{reduced:?}");
    assert!(hunt!("known", out).out.contains(r#""is_flaky":true"#));
}

#[test]
fn a_finding_names_the_open_contract_that_it_rests_on() {
    let mut oracle = Oracle::new(worker());
    for text in parts("tests/programs/debatable.mlir") {
        let [route, passes, open] =
            ["// route: ", "// passes: ", "// open: "].map(|it| marked(&text, it).unwrap().1);
        let program = oracle.read(&Source::whole(text.as_bytes())).unwrap();
        let plan = ExecutionPlan { device: Some(Device::Sim), ..ExecutionPlan::at(OptLevel::O0) };
        let case = Case::complete(program, Route::named(route), passes.parse().unwrap(), plan);
        let contract = oracle.confirm(&case).unwrap().into_finding().map(|it| it.open_contract(&case));
        assert!(contract.flatten().is_some_and(|it| it.contains(open)), "{text}{contract:?}");
    }
}

#[test]
fn the_findings_that_the_manual_calls_debatable_and_no_others_rest_on_an_open_contract() {
    let (mut oracle, mut mismatches) = (Oracle::new(worker()), Vec::new());
    for row in read(in_project("docs/findings.md"))
        .lines()
        .filter(|line| line.contains("(../corpus/findings/"))
        .filter(|line| !line.contains("| hang |") || line.contains("*Debatable.*"))
    {
        let text = read(in_project(row.split_once("(../").unwrap().1.split_once(')').unwrap().0));
        let flag = |name: &str| text.lines().next().unwrap().split(' ').find_map(|it| it.strip_prefix(name));
        let source = Source::whole(text.as_bytes());
        let plan = ExecutionPlan::at(OptLevel::ALL[flag("-O").map_or(0, |it| it.parse().unwrap())]);
        let (program, passes) =
            (oracle.read(&source).unwrap(), source.embedded_pipeline().unwrap().unwrap_or_default());
        let case = Case::complete(program, route_of(&text), passes, plan);
        let finding = oracle.judge(&case).unwrap().into_finding();
        if finding.is_some_and(|it| it.open_contract(&case).is_some()) != row.contains("*Debatable.*") {
            mismatches.push(row.to_owned());
        }
        oracle.restart();
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}
