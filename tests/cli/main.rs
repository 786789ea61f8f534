//! Everything that needs MLIR, in one test program, because each link of it is slow and large.

mod acc;
mod attributes;
mod bug_reports;
mod campaigns;
mod declarations;
mod devices;
mod fixtures;
mod functions;
mod generated;
mod gpu;
mod guidance;
mod identity;
mod inputs;
mod leftovers;
mod lit_files;
mod manual;
mod mlir_main;
mod nightly;
mod openmp;
mod passes;
mod reduce;
mod reduce_command;
mod regressions;
mod reports;
mod rewrites;
mod tensor_cores;
mod tensors;
mod toolchains;
mod untested;
mod vulkan;
mod workers;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use mlir_hunt_oracle::{Route, WorkerCommand};
use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_mlir-hunt");

#[derive(Debug)]
struct Finished {
    status: i32,
    out: String,
    err: String,
}

impl Finished {
    fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn hunt_with_input(arguments: &[&dyn AsRef<OsStr>], input: &[u8]) -> Finished {
    finish(Command::new(PROGRAM).args(arguments.iter().map(|argument| argument.as_ref())), input)
}

fn finish(command: &mut Command, input: &[u8]) -> Finished {
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that refuses its arguments does not read.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: output.status.code().unwrap(), out, err }
}

/// Runs the command with these arguments, and with what follows `;` as its standard input.
macro_rules! hunt {
    ($($argument:expr),*) => { $crate::hunt_with_input(&[$(&$argument),*], b"") };
    ($($argument:expr),*; $input:expr) => { $crate::hunt_with_input(&[$(&$argument),*], $input.as_ref()) };
}
use hunt;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn route_of(case: &str) -> Option<Arc<Route>> {
    Route::named(route_flag(case).strip_prefix("--route=")?)
}

/// That in the `// check:` line of a case of the corpus.
fn route_flag(case: &str) -> &str {
    case.split_whitespace().find(|word| word.starts_with("--route=")).unwrap()
}

fn json(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn findings(campaign: &Path) -> Vec<PathBuf> {
    mlir_hunt_campaign::finding_folders(campaign).unwrap()
}

/// A copy of a campaign in `tests/stored`.
fn stored_campaign(name: &str, scratch: &Path) -> PathBuf {
    let copied =
        Command::new("cp").arg("-r").arg(in_project("tests/stored").join(name)).arg(scratch).status();
    assert!(copied.unwrap().success());
    scratch.join(name)
}

/// Where the linked MLIR is installed.
fn upstream_prefix() -> PathBuf {
    mlir_hunt_compiler::upstream_library().ancestors().nth(2).unwrap().to_owned()
}

fn worker() -> WorkerCommand {
    WorkerCommand::new(PROGRAM)
}

fn upstream_tool(name: &str) -> Command {
    Command::new(upstream_prefix().join("bin").join(name))
}

#[test]
fn doctor_finds_nothing_wrong() {
    let doctor = hunt!("doctor");
    let is_optional =
        |line: &str| line.contains("CUDA") || line.contains("libdevice") || line.contains("installed");
    let sound = doctor.out.lines().filter(|line| line.starts_with("ok ") && !is_optional(line));
    assert_eq!((doctor.status, sound.count()), (0, 8), "{doctor:?}");
}
