//! `fuzz` and `replay`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{PROGRAM, findings, hunt, in_project, json, read, upstream_tool};

#[test]
fn a_campaign_is_repeatable_and_its_findings_stand_by_themselves() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second one"].map(|name| scratch.path().join(name));
    for out in [&first, &second] {
        let finished = hunt!("fuzz", "-j1", "--seed", "3", "--cases", "100", "--out", out);
        assert_eq!(finished.status, 1, "{finished:?}");
    }
    let contents = |campaign: &Path| -> BTreeMap<_, _> {
        let files = |folder: &Path| {
            ["finding.json", "original.mlir", "reduced.mlir"].map(|file| read(folder.join(file)))
        };
        let stable = |text: String| {
            text.lines()
                .filter(|line| !line.contains("\"shows\"") && !line.contains("\"as\""))
                .collect::<String>()
        };
        findings(campaign)
            .iter()
            .map(|folder| (folder.file_name().unwrap().to_owned(), files(folder).map(stable)))
            .collect()
    };
    assert_eq!(contents(&first), contents(&second));
    assert!(findings(&first).len() >= 3);

    let campaign = json(first.join("campaign.json"));
    assert_eq!([&campaign["format"], &campaign["seed"], &campaign["cases"]], [1, 3, 100]);
    assert_eq!(
        campaign["verdicts"].as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>(),
        100
    );
    for folder in findings(&first) {
        let (finding, reduced) = (json(folder.join("finding.json")), folder.join("reduced.mlir"));
        assert!(finding["ops"].as_u64().unwrap() <= 30, "{finding}");
        assert!(read(folder.join("report.md")).contains("mlir-opt reduced.mlir"));
        if finding["evidence"] == "pass" && !finding["message"].as_str().unwrap().contains("left unlowered") {
            let upstream = upstream_tool("mlir-opt")
                .arg("--run-reproducer")
                .arg(&reduced)
                .envs([("LLVM_DISABLE_SYMBOLIZATION", "1"), ("MALLOC_PERTURB_", "165")])
                .output();
            assert!(!upstream.unwrap().status.success(), "{finding}");
        }
    }
    let replayed = hunt!("replay", "--json", first);
    assert_eq!((replayed.status, replayed.json_lines().len()), (1, findings(&first).len()));
    assert!(replayed.json_lines().iter().all(|line| line["state"] == "reproduced"), "{replayed:?}");

    // A second run adds to the folder, and a finding whose program was fixed replays as fixed.
    let before = findings(&first);
    hunt!("fuzz", "-j1", "--seed", "3", "--cases", "10", "--out", first);
    assert_eq!(json(first.join("campaign.json"))["cases"], 110);
    assert!(before.iter().all(|folder| findings(&first).contains(folder)));
    let without_script =
        before.iter().find(|it| !read(it.join("reduced.mlir")).contains("transform.")).unwrap();
    fs::write(without_script.join("reduced.mlir"), "func.func @main() { return }").unwrap();
    let replayed = hunt!("replay", without_script);
    assert_eq!(replayed.status, 0, "{replayed:?}");
}

#[test]
fn ctrl_c_keeps_what_was_found_and_the_folder_is_locked_until_then() {
    let scratch = tempfile::tempdir().unwrap();
    let mut command = Command::new(PROGRAM);
    command
        .args(["fuzz", "-j2", "--seed", "1", "--out"])
        .arg(scratch.path())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = command.process_group(0).spawn().unwrap();
    let mut announced = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.starts_with("new: "));
    assert!(announced.next().is_some());
    let intruder = hunt!("fuzz", "--cases", "1", "--out", scratch.path());

    // As a terminal does it: to the whole group.
    assert!(
        Command::new("bash")
            .args(["-c", &format!("kill -INT -- -{}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let count = 1 + announced.count();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(intruder.status == 2 && intruder.err.contains("another campaign"), "{intruder:?}");
    assert_eq!(findings(scratch.path()).len(), count);
    assert!(json(scratch.path().join("campaign.json"))["cases"].as_u64().unwrap() > 0);
    assert!(
        hunt!("replay", "--json", scratch.path())
            .json_lines()
            .iter()
            .all(|line| line["state"] == "reproduced")
    );
}

#[test]
fn a_folder_that_is_not_ours_to_write_is_left_alone() {
    let scratch = tempfile::tempdir().unwrap();
    for foreign in ["{\"format\": 99}", "notes"] {
        fs::write(scratch.path().join("campaign.json"), foreign).unwrap();
        assert_eq!(hunt!("fuzz", "--cases", "1", "--out", scratch.path()).status, 2);
        assert_eq!(read(scratch.path().join("campaign.json")), foreign);
    }
    assert_eq!(hunt!("replay", scratch.path().join("absent")).status, 2);
}

/// The pass leaves ops without operands, and its own clean-up then crashes on whichever it meets first.
#[test]
fn a_crash_on_damaged_ir_is_reported_as_the_damage() {
    let (scratch, seed) =
        (tempfile::tempdir().unwrap(), in_project("corpus/findings/operand-in-unreachable-code.mlir"));
    assert_eq!(hunt!("check", seed, "--json").json_lines()[0]["kind"], "crash");
    hunt!("fuzz", "-j1", "--seed=1", "--cases=6", "--coverage=off", "--seeds", seed, "--out", scratch.path());
    let kinds: Vec<Value> =
        findings(scratch.path()).iter().map(|it| json(it.join("finding.json"))["kind"].clone()).collect();
    assert!(kinds.contains(&"invalid-ir".into()) && !kinds.contains(&"crash".into()), "{kinds:?}");
}
