//! Coverage, seeds, and the sessions behind the targets of `cargo fuzz`.

use std::fs;
use std::path::Path;

use mlir_hunt_campaign::{Session, Target, finding_folders, read_finding};
use mlir_hunt_generator::bytes_for_seed;
use serde_json::Value;

use crate::{hunt, read, worker};

fn json(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

#[test]
#[cfg(target_arch = "x86_64")]
fn coverage_says_what_ran() {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path();
    let hunted = hunt!("fuzz", "--route", "cpu", "--seed", "2", "-j1", "--cases", "40", "--out", out);
    assert!(hunted.out.contains("blocks of MLIR were reached"));
    let first = json(out.join("coverage.json"));
    let reached = |name: &str| {
        let unit = first["units"].as_array().unwrap().iter().find(|unit| unit["name"] == name);
        unit.unwrap_or_else(|| panic!("{name}"))["reached"].as_u64().unwrap() > 0
    };
    assert_eq!(["ConvertToLLVMPass", "ForLowering", "arith::AddIOp"].map(reached), [true; 3]);
    assert_eq!(["ConvertAsyncToLLVMPass", "CoroIdOpConversion"].map(reached), [false; 2]);
    assert!(
        read(out.join("coverage.md"))
            .split("Never entered")
            .nth(1)
            .unwrap()
            .contains("`ConvertAsyncToLLVMPass`")
    );
}

#[test]
fn guidance_gives_a_pass_more_to_do_and_the_report_says_how_much() {
    let scratch = tempfile::tempdir().unwrap();
    let route = scratch.path().join("rare.toml");
    let text = "name = 'rare'\nfeatures = ['core-', 'arith-', 'scf-', 'memref-', 'func-', 'cf-']\nexecutes = false\n\
                [[stage]]\npasses = ['sroa']\nchance = 0.99";
    fs::write(&route, text).unwrap();
    let changed = ["off", "guide"].map(|coverage| {
        let out = scratch.path().join(coverage);
        hunt!(
            "fuzz",
            "--route",
            route,
            "--coverage",
            coverage,
            "--seed=1",
            "-j1",
            "--cases=300",
            "--out",
            out
        );
        hunt!("report", out);
        assert!(read(out.join("report.html")).contains("sroa"));
        let parts = json(out.join("campaign.json"))["parts"].take();
        parts.as_object().unwrap().values().next().unwrap()["passes"]["sroa"][1].as_u64().unwrap()
    });
    assert!(changed[0] > 0 && changed[1] > 2 * changed[0], "{changed:?}");
}

#[test]
fn mutants_of_a_sound_lit_test_find_a_fault_of_its_pass() {
    let scratch = tempfile::tempdir().unwrap();
    let (seeds, out) = (scratch.path().join("lit tests/deeper"), scratch.path().join("out"));
    let test = "\u{feff}// RUN: mlir-opt %s -split-input-file \\
// RUN:   -affine-loop-invariant-code-motion | FileCheck %s
func.func @sum(%a: index) -> index {
  %0 = affine.for %i = 0 to 9 iter_args(%sum = %a) -> index {
    %1 = arith.addi %sum, %a : index
    affine.yield %1 : index
  }
  return %0 : index
}
// -----
func.func @broken() { arith.addi }
";
    fs::create_dir_all(&seeds).unwrap();
    fs::write(seeds.join("test.mlir"), test.replace('\n', "\r\n")).unwrap();
    let hunted = hunt!(
        "fuzz",
        "--seeds",
        seeds.parent().unwrap(),
        "--seed",
        "1",
        "-j1",
        "--cases",
        "200",
        "--out",
        out
    );
    assert!(
        hunted.status == 1
            && hunted.err.contains("mutating 1 programs")
            && hunted.err.contains("test.mlir:11: "),
        "{hunted:?}"
    );
    let folders = finding_folders(&out).unwrap();
    let folder =
        folders.iter().find(|it| read_finding(it).unwrap().pass == "affine-loop-invariant-code-motion");
    assert!(read(folder.unwrap().join("report.md")).contains("It is free of undefined behaviour"));
    assert!(hunt!("replay", "--json", out).json_lines().iter().all(|line| line["state"] == "reproduced"));

    let refused = hunt!("fuzz", "--seeds", out.join("nothing"), "--out", scratch.path().join("other"));
    assert!(refused.status == 2 && !scratch.path().join("other").exists(), "{refused:?}");
}

#[test]
fn sessions_share_a_folder_and_an_input_with_a_fault_replays() {
    let scratch = tempfile::tempdir().unwrap();
    let settings = Target::Acc.settings(scratch.path().join("out"), worker());
    let mut sessions = [(); 2].map(|()| Session::open(Target::Acc, &settings, &|_| {}).unwrap());
    assert_eq!(hunt!("fuzz", "--cases", "1", "--out", settings.out).status, 2);
    let count_findings = || finding_folders(&settings.out).unwrap().len();
    let faulty = (0..500).map(|seed| bytes_for_seed(seed, 100)).zip(1..).find(|(input, count)| {
        sessions[count % 2].test(input).unwrap();
        count_findings() > 0
    });
    let (input, count) = faulty.unwrap();
    sessions[(count + 1) % 2].test(&input).unwrap();
    sessions.iter_mut().for_each(|session| session.finish().unwrap());
    assert_eq!(json(settings.out.join("campaign.json"))["cases"], count + 1);
    let record = read_finding(&finding_folders(&settings.out).unwrap()[0]).unwrap();
    assert_eq!((count_findings(), record.hits), (1, 2));

    let artifact = scratch.path().join("acc/crash-0");
    fs::create_dir(artifact.parent().unwrap()).and_then(|()| fs::write(&artifact, input)).unwrap();
    let replayed = hunt!("replay", "--json", artifact);
    assert_eq!((replayed.status, &replayed.json_lines()[0]["kind"]), (1, &record.kind.to_string().into()));
}

#[test]
fn a_round_trip_notices_what_custom_syntax_loses_and_not_a_default_that_it_leaves_out() {
    let check = |program: &str| {
        hunt!("check", "-", "--json", "--passes", "mlir-hunt-reparse-bytecode,mlir-hunt-reparse"; program)
            .json_lines()
            .remove(0)
    };
    let load = r#"func.func @f(%m: memref<i8>) { %0 = "memref.load"(%m) <{nontemporal = false}> : (memref<i8>) -> i8
        return }"#;
    assert_eq!(check(load)["verdict"], "ok");
    let lossy = check(
        r#"func.func @f() { scf.execute_region { "scf.yield"() : () -> () }
        affine.for %i = 0 to 2 { "affine.yield"() {note = 7} : () -> () }
        return }"#,
    );
    assert_eq!([&lossy["kind"], &lossy["pass"]], ["invalid-ir", "mlir-hunt-reparse"]);
    assert!(lossy["message"].as_str().unwrap().contains("`affine.yield`"), "{lossy}");
}
