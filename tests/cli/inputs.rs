//! Files and arguments as users really give them.

use std::fs;

use crate::{hunt, in_project, read, upstream_tool};

const SOUND: &str = "corpus/programs/async-basic.mlir";
const WRONG: &str = "corpus/programs/async-parfor-two-empty-dims.mlir";
const RACY: &str = "corpus/programs/async-unordered-writes.mlir";
const CRASHING: &str = "corpus/programs/async-execute-duplicate-dep.mlir";

#[test]
fn a_malformed_file_gets_its_line_and_column() {
    for command in ["check", "interpret", "run"] {
        let finished = hunt!(command, "-"; "func.func @main() {\n  vector.print %x : i32\n  return\n}");
        assert_eq!((finished.status, finished.out.as_str()), (2, ""));
        assert!(
            finished.err.contains("use of undeclared SSA value name") && finished.err.contains("-:2:16"),
            "{finished:?}"
        );
    }
    let deep = hunt!("check", "-"; format!("\n#a = {}", "[".repeat(100_000)));
    assert!(
        deep.status == 2 && deep.err.contains("nested more than 256 deep") && deep.err.contains("-:2:262"),
        "{deep:?}"
    );
    assert_eq!(hunt!("check", "-"; [0xFF, 0xFE, b'f', 0, b'u', 0]).status, 2);
}

#[test]
fn windows_text_bytecode_and_odd_folders_change_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("a b\"$(é)");
    fs::create_dir(&folder).unwrap();
    let (text, bytecode) = (folder.join("saved.mlir"), folder.join("saved.mlirbc"));
    fs::write(&text, format!("\u{feff}{}", read(in_project(SOUND)).replace('\n', "\r\n"))).unwrap();
    assert!(
        upstream_tool("mlir-opt")
            .arg(in_project(SOUND))
            .arg("--emit-bytecode")
            .arg("-o")
            .arg(&bytecode)
            .status()
            .unwrap()
            .success()
    );
    for file in [text, bytecode] {
        assert_eq!(hunt!("run", file).out, "42\n");
        assert_eq!(hunt!("check", file, "--json").json_lines()[0]["file"], file.to_str().unwrap());
    }
}

#[test]
fn each_part_of_a_lit_file_is_checked_with_its_own_lines() {
    let (sound, racy) = (read(in_project(SOUND)), read(in_project(RACY)));
    let finished =
        hunt!("check", "-", "--json"; format!("// RUN: true\n// -----\n{sound}// -----\r\n{racy}"));
    let [first, second] = &finished.json_lines()[..] else { panic!("{finished:?}") };
    assert_eq!([&first["verdict"], &second["verdict"]], ["ok", "undefined"]);
    assert_eq!(second["positions"][0], format!("-:{}:24", 3 + sound.lines().count() + 14));
}

#[test]
fn the_weightiest_status_wins_and_every_file_is_judged() {
    let [sound, racy, crashing] = [SOUND, RACY, CRASHING].map(in_project);
    assert_eq!(hunt!("check", sound).status, 0);
    assert_eq!(hunt!("check", sound, racy).status, 3);
    assert_eq!(hunt!("check", crashing, racy).status, 1);
    let finished = hunt!("check", "--json", "-j1", crashing, "absent.mlir", sound);
    assert_eq!(finished.status, 2);
    assert_eq!(
        finished.json_lines().iter().map(|json| json["verdict"].clone()).collect::<Vec<_>>(),
        ["finding", "error", "ok"]
    );
    assert_eq!(finished.json_lines()[0]["frames"][0], "mlir::async::AwaitOp::build");
}

#[test]
fn passes_come_bare_wrapped_or_embedded() {
    let pass = "async-parallel-for{min-task-size=1 num-workers=2}";
    let text = read(in_project(WRONG));
    let embedded = format!(
        "{text}{{-# external_resources: {{ mlir_reproducer: {{ pipeline: \"builtin.module({pass})\", verify_each: true }} }} #-}}"
    );
    assert_eq!(hunt!("check", "-"; text).status, 0);
    for finished in [
        hunt!("check", "-", "--json", "--passes", pass; text),
        hunt!("check", "-", "--json", "--passes", format!("builtin.module(func.func(cse), {pass})"); text),
        hunt!("check", "-", "--json"; embedded),
    ] {
        let json = &finished.json_lines()[0];
        assert_eq!(
            ["pass", "expected", "actual"].map(|key| json[key].as_str().unwrap()),
            ["async-parallel-for", "0\n", "9\n"]
        );
    }
    for bad in ["no-such-pass", "cse{no-such-option=1}", "func.func(cse", "--cse"] {
        assert_eq!(hunt!("check", "-", format!("--passes={bad}"); text).status, 2, "{bad}");
    }
}

#[test]
fn references_are_counted_once_whatever_has_run() {
    let counted = "async-func-to-async-runtime,async-to-async-runtime,async-runtime-ref-counting";
    for passes in
        [counted.to_owned(), format!("{counted},convert-async-to-llvm"), "async-to-async-runtime".to_owned()]
    {
        assert_eq!(hunt!("check", in_project(SOUND), "--passes", passes).status, 0, "{passes}");
    }
    let lowered = upstream_tool("mlir-opt")
        .arg(in_project(SOUND))
        .arg(format!("--pass-pipeline=builtin.module({counted})"))
        .output()
        .unwrap();
    assert_eq!(hunt!("check", "-"; lowered.stdout).out, "-: ok\n");
}

#[test]
fn a_file_without_main_is_checked_too() {
    let text = read(in_project(CRASHING)).replace("@main", "@other");
    assert_eq!(hunt!("check", "-", "--passes", "async-to-async-runtime"; text).status, 1);
    assert_eq!(hunt!("check", "-", "--passes", "cse"; text).status, 0);
    assert_eq!(hunt!("check", "-"; text).status, 1);
    assert_eq!(hunt!("check", "-"; "func.func private @declared()").status, 3);
}

#[test]
fn documented_limits_and_misuse_are_not_findings() {
    let through_a_branch = "func.func @main() {
      %a = async.execute { async.yield }
      %b = async.execute { async.yield }
      %is_error = arith.constant false
      cf.cond_br %is_error, ^join(%a : !async.token), ^join(%b : !async.token)
    ^join(%chosen: !async.token):
      async.await %chosen : !async.token
      return
    }";
    assert_eq!(hunt!("check", "-"; through_a_branch).status, 3);
    let sound = in_project(SOUND);
    assert_eq!(hunt!("check", sound, "--passes", "async-runtime-ref-counting").status, 3);
    assert_eq!(
        hunt!("check", sound, "--passes", "async-to-async-runtime,async-runtime-policy-based-ref-counting")
            .status,
        3
    );
    assert_eq!(hunt!("check", sound, "--route", "cpu").status, 3);
}

#[test]
fn a_route_can_be_a_file() {
    let scratch = tempfile::tempdir().unwrap();
    let route = scratch.path().join("mine.toml");
    fs::write(&route, "\u{feff}name = 'mine'\r\nthen = 'async'\r\n[[stage]]\r\npasses = ['async-parallel-for{min-task-size=1|7}']\r\n").unwrap();
    let json = &hunt!("check", in_project(WRONG), "--route", route, "--json").json_lines()[0];
    assert_eq!([&json["route"], &json["kind"]], ["mine", "wrong-result"]);

    fs::write(&route, "name = 'mine'\n[[stage]]\npases = []\n").unwrap();
    let finished = hunt!("check", in_project(WRONG), "--route", route);
    assert!(finished.status == 2 && finished.err.contains("mine.toml:3:1"), "{finished:?}");
}

#[test]
fn what_a_route_file_requires_comes_before_what_its_built_in_route_does() {
    const PASS: &str = "async-runtime-policy-based-ref-counting";
    let scratch = tempfile::tempdir().unwrap();
    let route = scratch.path().join("mine.toml");
    let condition = "{ description = 'there is a loop', op.named = ['scf.for'] }";
    fs::write(
        &route,
        format!("name = 'mine'\nthen = 'async'\nrequires.{PASS} = 'loops'\nconditions.loops = {condition}"),
    )
    .unwrap();
    let checked = hunt!("check", "-", "--route", route, "--passes", PASS; "func.func @main() { return }");
    assert!(checked.out.contains("assumes that there is a loop"), "{checked:?}");
}

#[test]
fn a_pass_that_cannot_work_as_written_is_bad_input() {
    for passes in [
        "affine-loop-unroll",
        "func.func(inline)",
        "fnuc.func(cse)",
        "scf-parallel-loop-tiling{parallel-loop-tile-sizes=0}",
    ] {
        assert_eq!(hunt!("check", in_project(WRONG), "--passes", passes).status, 2, "{passes}");
    }
    assert!(
        hunt!("check", in_project(WRONG), "--passes", "affine-loop-unroll")
            .err
            .contains("Try `func.func(affine-loop-unroll)`")
    );
}

#[test]
fn what_is_the_programs_own_doing_is_no_finding() {
    let main = "func.func @main() { return }";
    for (program, passes, verdict) in [
        (format!("func.func @f(%t: tensor<2xi32>) {{ return }} {main}"), "", "unsupported"),
        (format!("func.func @fmodf() {{ return }} {main}"), "", "unsupported"),
        (main.replace("@main", "private @main"), "remove-dead-values", "unsupported"),
        (main.replace("return", "%never = async.runtime.create : !async.token return"), "", "ok"),
        // Its block for destroying the coroutine is unreachable, and is not converted.
        (format!("async.func @f() -> !async.token {{ return }} {main}"), "", "ok"),
    ] {
        assert_eq!(
            hunt!("check", "-", "--json", "--passes", passes; program).json_lines()[0]["verdict"],
            verdict,
            "{program}"
        );
    }
}

#[test]
fn a_check_that_only_interprets_stops_before_the_llvm_dialect_and_still_blames() {
    let sound = in_project("corpus/programs/async-basic.mlir");
    let json = &hunt!("check", sound, "--interpret-only", "--json").json_lines()[0];
    assert!(
        json["verdict"] == "ok" && json["pipeline"].as_str().unwrap().ends_with("ref-counting-opt)"),
        "{json}"
    );
    let wrong = in_project("corpus/findings/parallel-for-reversed-range.mlir");
    assert_eq!(
        hunt!("check", wrong, "--interpret-only", "--json").json_lines()[0]["pass"],
        "async-parallel-for"
    );
}

#[test]
fn a_route_that_allows_the_generator_nothing_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let (route, out) = (scratch.path().join("bare.toml"), scratch.path().join("out"));
    fs::write(&route, "name = 'bare'\nthen = 'tail'").unwrap();
    for finished in
        [hunt!("generate", "--route", route), hunt!("fuzz", "--route", route, "--cases=1", "--out", out)]
    {
        assert!(finished.status == 2 && finished.err.contains("arith-"), "{finished:?}");
    }
    assert!(!out.exists());
}

#[test]
fn an_optional_pass_that_says_what_it_does_not_support_is_not_at_fault() {
    let checked = hunt!("check", "-", "--passes", "lift-cf-to-scf"; "func.func @main() { return ^unreachable: return }");
    assert!(
        checked.status == 3 && checked.out.contains("does not support unreachable blocks"),
        "{checked:?}"
    );
}
