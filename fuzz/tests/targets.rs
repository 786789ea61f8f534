//! Runs each target briefly, with the flags that `cargo fuzz` passes. An instrumented build would take longer than all
//! other tests together, and MLIR's coverage needs none.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const ACC: &str = env!("CARGO_BIN_EXE_acc");
/// With whether each hunts in MLIR.
const TARGETS: [(&str, bool); 7] = [
    (env!("CARGO_BIN_EXE_async"), true),
    (env!("CARGO_BIN_EXE_gpu"), true),
    (ACC, true),
    (env!("CARGO_BIN_EXE_tensor"), true),
    (env!("CARGO_BIN_EXE_roundtrip"), true),
    (env!("CARGO_BIN_EXE_ir-parser"), false),
    (env!("CARGO_BIN_EXE_ptx-parser"), false),
];

/// A folder with the empty folders `corpus` and `other`.
fn scratch() -> TempDir {
    let scratch = tempfile::tempdir().unwrap();
    ["corpus", "other"].into_iter().for_each(|name| fs::create_dir(scratch.path().join(name)).unwrap());
    scratch
}

fn command(target: &str, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(target);
    command
        .current_dir(folder)
        .env("MLIR_HUNT_OUT", "out")
        .env_remove("MLIR_HUNT_KEEP_GOING")
        .arg("-seed=1")
        .args(arguments);
    command
}

/// Whether it ran to its end, and what it said.
fn run(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn each_target_runs_from_the_projects_inputs() {
    for (target, hunts) in TARGETS {
        let (scratch, name) = (scratch(), Path::new(target).file_name().unwrap());
        let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/inputs").join(name);
        let mut command =
            command(target, scratch.path(), &["corpus", if hunts { "-runs=25" } else { "-runs=3000" }]);
        let (has_ended, log) = run(command.arg(&inputs).env("MLIR_HUNT_KEEP_GOING", "1"));
        assert!(has_ended && !entries(&inputs).is_empty(), "{target}: {log}");
        if hunts {
            assert!(fs::read_to_string(scratch.path().join("out/campaign.json")).unwrap().contains("\"ok\""));
            let has_kept_inputs = !entries(&scratch.path().join("corpus")).is_empty();
            assert_eq!(has_kept_inputs, cfg!(target_arch = "x86_64"), "{target}: {log}");
        }
    }
}

#[test]
fn a_new_fault_leaves_a_finding_and_an_artifact_and_does_not_stop_the_next_run() {
    let scratch = scratch();
    let acc = |arguments: &[&str]| command(ACC, scratch.path(), arguments);
    let (has_ended, log) = run(&mut acc(&["corpus", "-runs=3000", "-exact_artifact_path=other/crash"]));
    assert!(!has_ended && log.contains("new: "), "{log}");
    assert!(entries(&scratch.path().join("out/findings"))[0].join("report.md").exists());

    let (has_ended, log) = run(&mut acc(&["other", "-runs=0"]));
    assert!(has_ended, "{log}");
    assert!(!run(&mut acc(&["other/crash"])).0);
    assert!(run(acc(&["other/crash"]).env("RUST_LIBFUZZER_DEBUG_PATH", "shown")).0);
    assert!(fs::read_to_string(scratch.path().join("shown")).unwrap().contains("func.func"));

    // One step of `tmin`, which ends at the first shorter input that has the same fault.
    let length = |name: &str| fs::metadata(scratch.path().join(name)).unwrap().len();
    run(&mut acc(&[
        "other/crash",
        "-minimize_crash_internal_step=1",
        "-runs=300",
        "-exact_artifact_path=shorter",
    ]));
    assert!(length("shorter") < length("other/crash") && !run(&mut acc(&["shorter"])).0);
}

#[test]
fn a_target_hunts_in_the_library_that_its_environment_names() {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts/wheel.sh");
    let (scratch, library) = (scratch(), Command::new(script).arg("flydsl").output().unwrap().stdout);
    let mut command = command(ACC, scratch.path(), &["corpus", "-runs=15"]);
    command.env("MLIR_HUNT_TOOLCHAIN", str::from_utf8(&library).unwrap().trim_end());
    let (has_ended, log) =
        run(command.env("MLIR_HUNT_KEEP_GOING", "1").env("XDG_CACHE_HOME", scratch.path()));
    let campaign = fs::read_to_string(scratch.path().join("out/campaign.json")).unwrap();
    assert!(has_ended && campaign.contains("libFlyPythonCAPI") && campaign.contains("\"ok\""), "{log}");
    assert_eq!(!entries(&scratch.path().join("corpus")).is_empty(), cfg!(target_arch = "x86_64"), "{log}");
}

#[test]
fn what_libfuzzer_prints_as_a_worker_starts_is_not_in_its_log() {
    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"earlier").unwrap();
    Command::new(ACC)
        .arg("worker")
        .stdin(Stdio::null())
        .stderr(log.as_file().try_clone().unwrap())
        .status()
        .unwrap();
    let left = fs::read_to_string(log.path()).unwrap();
    assert!(!left.contains("earlier") && !left.contains("WARNING"), "{left}");
}
