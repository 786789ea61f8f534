//! Other builds of MLIR, and passes of the user's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::{findings, hunt, in_project, json, read, stored_campaign, upstream_prefix};

pub static PLUGIN: LazyLock<PathBuf> = LazyLock::new(|| build_plugin("faulty"));

/// Of those in `tests/plugin`.
pub fn build_plugin(name: &str) -> PathBuf {
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("lib{name}.so"));
    let mut command = Command::new("g++");
    command.args(["-std=c++17", "-shared", "-fPIC", "-w", "-I"]).arg(upstream_prefix().join("include"));
    command.arg(in_project(&format!("tests/plugin/{name}.cpp"))).arg("-o").arg(&library);
    assert!(command.status().unwrap().success());
    library
}

pub fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let (draft, path) = (folder.join("draft"), folder.join(name));
    fs::write(&draft, format!("#!/usr/bin/env bash\n{body}\n")).unwrap();
    // Another test's child may still hold a file that this process wrote, and it could then not be run.
    assert!(Command::new("install").args([&draft, &path]).status().unwrap().success());
    path
}

/// What scripts/test.sh installs from conda-forge.
fn mlir_21() -> PathBuf {
    in_project("target/conda")
}

#[test]
fn the_tools_of_the_linked_release_give_the_linked_verdicts() {
    let scratch = tempfile::tempdir().unwrap();
    let stored = stored_campaign("format-1", scratch.path());
    let replayed =
        hunt!("replay", "--json", stored, "--toolchain", upstream_prefix(), "--toolchain", "linked");
    let lines = replayed.json_lines();
    assert_eq!(lines.len(), 2 * findings(&stored).len());
    for pair in lines.chunks(2) {
        assert_eq!([&pair[0]["state"], &pair[1]["toolchain"]], ["reproduced", "linked"]);
        assert!(["kind", "pass", "actual"].iter().all(|key| pair[0][key] == pair[1][key]), "{pair:?}");
    }
    for program in ["async-basic", "gpu-barrier-shuffle", "acc-tiled"] {
        let checked = hunt!(
            "check",
            in_project(&format!("corpus/programs/{program}.mlir")),
            "--toolchain",
            upstream_prefix()
        );
        assert_eq!(checked.status, 0, "{checked:?}");
    }
}

#[test]
fn a_replay_names_the_opt_tool_that_it_used() {
    let scratch = tempfile::tempdir().unwrap();
    let finding = findings(&stored_campaign("format-1", scratch.path())).remove(0);
    let tool = upstream_prefix().join("bin/mlir-opt");
    let replayed = hunt!("replay", "--json", finding, "--opt-tool", tool).json_lines();
    assert!(replayed[0]["toolchain"].as_str().unwrap().contains("mlir-opt"), "{replayed:?}");
}

#[test]
fn a_bisection_skips_a_build_that_cannot_tell() {
    let scratch = tempfile::tempdir().unwrap();
    let finding = findings(&stored_campaign("format-1", scratch.path())).remove(0);
    assert_eq!(hunt!("replay", "--bisect", finding).status, 1);
    assert_eq!(hunt!("replay", "--bisect", finding, "--toolchain", scratch.path()).status, 125);
    let broken = script(scratch.path(), "broken-opt", "kill -SEGV $$");
    assert_eq!(hunt!("replay", "--bisect", finding, "--opt-tool", broken).status, 125);
    fs::write(finding.join("reduced.mlir"), "func.func @main() { return }").unwrap();
    assert_eq!(hunt!("replay", "--bisect", finding).status, 0);
}

#[test]
fn a_tool_or_a_plugin_that_is_none_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let wrong_tool = hunt!("fuzz", "--opt-tool", upstream_prefix().join("bin/opt"), "--out", scratch.path());
    assert!(
        wrong_tool.status == 2 && wrong_tool.err.contains("cannot read an empty module"),
        "{wrong_tool:?}"
    );
    let wrong_plugin = hunt!("doctor", "--load-pass-plugin", in_project("README.md"));
    assert!(wrong_plugin.status == 2 && wrong_plugin.err.contains("cannot load"), "{wrong_plugin:?}");
}

#[test]
fn a_plugins_miscompilation_is_found_blamed_and_reduced() {
    let scratch = tempfile::tempdir().unwrap();
    let (route, out) = (scratch.path().join("mine.toml"), scratch.path().join("out"));
    let stages = "[[stage]]\npasses = [\"drop-awaits\"]";
    let features = r#"["core-prints", "memref-buffers", "async-execute", "async-awaits", "async-buffers"]"#;
    fs::write(&route, format!("name = \"mine\"\nfeatures = {features}\nexecutes = false\n{stages}")).unwrap();
    let hunted = hunt!(
        "fuzz",
        "-j1",
        "--seed=1",
        "--cases=6",
        "--route",
        route,
        "--load-pass-plugin",
        *PLUGIN,
        "--out",
        out
    );
    assert_eq!(hunted.status, 1, "{hunted:?}");
    for record in findings(&out).iter().map(|folder| json(folder.join("finding.json"))) {
        assert!(record["pass"] == "drop-awaits" && record["ops"].as_u64() < Some(15), "{record}");
    }
}

#[test]
fn a_pass_that_upstream_lacks_is_all_that_is_tested_and_replay_remembers_its_plugin() {
    let scratch = tempfile::tempdir().unwrap();
    let hunt_in = |pass: &str, cases: &str| {
        let out = scratch.path().join(pass);
        (
            hunt!(
                "fuzz",
                "-j1",
                "--seed=1",
                cases,
                "--passes",
                pass,
                "--load-pass-plugin",
                *PLUGIN,
                "--out",
                out
            ),
            out,
        )
    };
    let (hunted, out) = hunt_in("drop-awaits", "--cases=60");
    assert_eq!(hunted.status, 1, "{hunted:?}");
    for line in hunt!("replay", "--json", out).json_lines() {
        assert_eq!([&line["pass"], &line["state"]], ["drop-awaits", "reproduced"]);
    }
    let (idle, _) = hunt_in("fear-scripts", "--cases=20");
    assert!(idle.status == 3 && idle.out.contains("changed no program"), "{idle:?}");
}

#[test]
fn a_tool_starts_once_for_many_jobs_and_is_probed_again_only_when_it_changes() {
    let scratch = tempfile::tempdir().unwrap();
    let (starts, upstream) = (scratch.path().join("starts"), upstream_prefix().join("bin/mlir-opt"));
    let count_starts = |tool: &Path| {
        let programs = vec!["func.func @main() { return }"; 30].join("\n// -----\n");
        assert_eq!(
            hunt!("check", "-", "--passes=cse", "--interpret-only", "--opt-tool", tool; programs).status,
            0
        );
        let count = read(&starts).lines().count();
        fs::remove_file(&starts).map(|()| count).unwrap()
    };
    let wrapper = format!("echo >>'{}'\n'{}' \"$@\"", starts.display(), upstream.display());
    let tool = script(scratch.path(), "my-opt", &wrapper);
    let (first, second) = (count_starts(&tool), count_starts(&tool));
    assert!(second < first && first < 30, "{first} {second}");
    assert_eq!(count_starts(&script(scratch.path(), "my-opt", &format!("{wrapper} # rebuilt"))), first);
}

#[test]
fn a_wrapper_that_prints_after_its_tool_has_ended_is_not_forked() {
    let scratch = tempfile::tempdir().unwrap();
    let (file, upstream) = (scratch.path().join("output"), upstream_prefix().join("bin/mlir-opt"));
    let body = format!("'{}' \"$@\" -o '{1}' && cat '{1}'", upstream.display(), file.display());
    let program = "func.func @main() { %x = arith.constant 7 : i32 vector.print %x : i32 return }";
    let interpreted =
        hunt!("interpret", "-", "--opt-tool", script(scratch.path(), "late-opt", &body); program);
    assert_eq!((interpreted.status, &*interpreted.out), (0, "7\n"), "{interpreted:?}");
}

#[test]
#[ignore = "needs conda-forge"]
fn with_conda_version_drift_is_no_finding() {
    // The first has an enum that MLIR 21 numbers otherwise, and the second a flag that it lacks too.
    let program = |flag| {
        format!(
            "func.func @main() {{ %m = memref.alloca() : memref<i32> %a = arith.constant 5 : i32 %b = arith.constant 2 : i32
              memref.store %a, %m[] : memref<i32> %c = arith.divsi %b, %b {flag} : i32
              %old = memref.atomic_rmw ori %b, %m[] : (i32, memref<i32>) -> i32
              %new = memref.load %m[] : memref<i32> vector.print %new : i32 return }}"
        )
    };
    for (text, status) in [(program(""), 0), (program("exact"), 3), (program("").replace("ori", "xori"), 3)] {
        let checked = hunt!("check", "-", "--toolchain", mlir_21(); text);
        assert_eq!(checked.status, status, "{checked:?}");
    }
    let doctor = hunt!("doctor", "--toolchain", mlir_21());
    assert!(
        doctor.status == 0
            && ["acc-implicit-data", "arith-exact-division"].iter().all(|it| doctor.out.contains(it)),
        "{doctor:?}"
    );
}

#[test]
#[ignore = "needs conda-forge"]
fn with_conda_a_replay_tells_versions_apart() {
    let finding = in_project("tests/stored/only-in-mlir-21");
    let replayed = hunt!("replay", "--json", finding, "--toolchain", mlir_21(), "--toolchain", "linked");
    let states: Vec<_> = replayed.json_lines().iter().map(|line| line["state"].clone()).collect();
    assert_eq!(states, ["reproduced", "fixed"]);
}
