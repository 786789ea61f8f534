//! What was not compared, not judged or lost is said, and does not pass.

use std::fs;

use crate::regressions::toolchain_with;
use crate::toolchains::{PLUGIN, script};
use crate::{hunt, in_project, json, read, route_flag, stored_campaign, upstream_prefix};

const PRINTS: &str = "func.func @main() { %x = arith.constant 7 : i32 vector.print %x : i32 return }";

#[test]
fn a_verdict_says_whether_a_result_was_compared() {
    for (program, is_compared) in [
        (PRINTS.to_owned(), true),
        (format!("module {{ module {{ {PRINTS} }} }}"), false),
        (String::new(), false),
    ] {
        let json = &hunt!("check", "-", "--json", "--passes=cse"; program).json_lines()[0];
        assert!(json["verdict"] == "ok" && json["compared"] == is_compared, "{json}");
        assert_eq!(
            hunt!("check", "-", "--passes=cse"; program).out.contains("no result was compared"),
            !is_compared
        );
    }
}

#[test]
fn what_stops_the_judge_is_named() {
    let blind = hunt!("check", "-", "--interpret-only", "--passes=convert-func-to-llvm"; PRINTS);
    assert!(blind.status == 3 && blind.out.contains("`llvm."), "{blind:?}");
    let tensors = "func.func @main() { %t = tensor.empty() : tensor<2xi128> %i = arith.constant 0 : index
%x = tensor.extract %t[%i] : tensor<2xi128> vector.print %x : i128 return }";
    let unknown = hunt!("check", "-"; tensors);
    assert!(
        unknown.status == 3 && unknown.out.contains("tensor") && !unknown.out.contains("reconcile"),
        "{unknown:?}"
    );
}

#[test]
fn a_case_that_the_interpreter_cannot_follow_is_compiled() {
    let scratch = tempfile::tempdir().unwrap();
    let (toolchain, out) =
        (toolchain_with("convert-func-to-llvm swap llvm.sub", scratch.path()), scratch.path().join("out"));
    let seed = scratch.path().join("seed.mlir");
    fs::write(
        &seed,
        PRINTS.replace(
            "vector.print %x",
            "%y = arith.constant 9 : i32 %z = func.call @less(%x, %y) : (i32, i32) -> i32 vector.print %z",
        ) + "func.func @less(%a: i32, %b: i32) -> i32 { %c = arith.subi %a, %b : i32 return %c : i32 }",
    )
    .unwrap();
    hunt!(
        "fuzz",
        "-j1",
        "--seed=1",
        "--cases=12",
        "--route=cpu",
        "--passes=convert-arith-to-llvm,convert-func-to-llvm",
        "--coverage=off",
        "--seeds",
        seed,
        "--toolchain",
        toolchain,
        "--out",
        out
    );
    let verdicts = &json(out.join("campaign.json"))["verdicts"];
    assert!(verdicts["finding"].as_u64() >= Some(4), "{verdicts}");
}

#[test]
fn a_hunt_that_judges_little_of_one_dialect_fails_and_every_report_says_so() {
    let scratch = tempfile::tempdir().unwrap();
    let (out, broken) = (scratch.path().join("out"), scratch.path().join("broken"));
    let body = format!(
        "input=$(cat)\nif [[ -e '{}' && $input == *acc.* ]]; then echo '<stdin>:1:1: error: no' >&2; exit 1; fi\n'{}' \"$@\" <<<\"$input\"",
        broken.display(),
        upstream_prefix().join("bin/mlir-opt").display()
    );
    let tool = script(scratch.path(), "picky-opt", &body);
    // It is probed while it is sound, so nothing is left out.
    assert_eq!(hunt!("fuzz", "--route=acc-host", "--cases=0", "--opt-tool", tool, "--out", out).status, 3);
    fs::write(broken, "").unwrap();
    let hunted =
        hunt!("fuzz", "-j1", "--seed=1", "--route=acc-host", "--cases=12", "--opt-tool", tool, "--out", out);
    assert!(hunted.status == 3 && hunted.out.contains("on acc-host, "), "{hunted:?}");
    assert_eq!(hunt!("report", "--fail-on-new", out).status, 3);
    for file in ["summary.md", "junit.xml", "report.html"] {
        assert!(read(out.join(file)).contains("cases got no judgement"), "{file}");
    }
}

#[test]
fn a_missing_shard_or_finding_fails_the_merge_and_the_report() {
    let scratch = tempfile::tempdir().unwrap();
    let [shard, merged] = ["shard", "merged"].map(|name| scratch.path().join(name));
    assert_eq!(
        hunt!("fuzz", "--route=cpu", "--seed=1", "--cases=4", "--shard=0/4", "--out", shard).status,
        0
    );
    assert_eq!(hunt!("merge", "--out", merged, shard).status, 3);
    assert_eq!(hunt!("report", "--fail-on-new", merged).status, 3);

    let stored = stored_campaign("format-1", scratch.path());
    fs::remove_dir_all(stored.join("findings")).unwrap();
    assert_eq!(hunt!("report", "--fail-on-new", stored).status, 3);
}

#[test]
fn cases_of_another_compiler_or_another_hunt_do_not_count() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, second, merged] = ["first", "second", "merged"].map(|name| scratch.path().join(name));
    assert_eq!(
        hunt!("fuzz", "--route=cpu", "--seed=1", "--cases=2", "--shard=0/2", "--out", first).status,
        0
    );
    let resumed = hunt!(
        "fuzz",
        "--route=cpu",
        "--resume",
        "--cases=2",
        "--shard=0/2",
        "--toolchain",
        upstream_prefix(),
        "--out",
        first
    );
    assert!(resumed.status == 2 && resumed.err.contains("is on the linked MLIR"), "{resumed:?}");
    hunt!("fuzz", "--route=async", "--seed=1", "--cases=2", "--shard=1/2", "--out", second);
    assert_eq!(hunt!("merge", "--out", merged, first, second).status, 3);
}

#[test]
fn a_seed_gets_the_users_own_pass_of_its_run_line() {
    let scratch = tempfile::tempdir().unwrap();
    let (seed, out) = (scratch.path().join("seed.mlir"), scratch.path().join("out"));
    let program = "func.func @main() { %x = arith.constant 1 : i32 %t = async.execute { vector.print %x : i32 async.yield }
        async.await %t : !async.token vector.print %x : i32 return }";
    fs::write(&seed, format!("// RUN: my-opt %s -drop-awaits -absent\n{program}")).unwrap();
    let hunted = hunt!(
        "fuzz",
        "-j1",
        "--seed=1",
        "--cases=10",
        "--route=async",
        "--seeds",
        seed,
        "--load-pass-plugin",
        *PLUGIN,
        "--out",
        out
    );
    assert!(
        hunted.out.contains("-drop-awaits-") && hunted.out.contains("that it lacks, 1 in all: absent."),
        "{hunted:?}"
    );
}

#[test]
fn mutants_without_a_result_are_counted() {
    let scratch = tempfile::tempdir().unwrap();
    let (seed, out) = (scratch.path().join("seed.mlir"), scratch.path().join("out"));
    fs::write(&seed, "func.func @other(%x: i128) -> i128 { %0 = arith.muli %x, %x : i128 return %0 : i128 }")
        .unwrap();
    let hunted = hunt!("fuzz", "-j1", "--seed=1", "--cases=3", "--route=cpu", "--seeds", seed, "--out", out);
    assert!(
        hunted.out.contains("no result was compared, as in a seed whose functions cannot be called: 3 of 3"),
        "{hunted:?}"
    );
}

#[test]
fn errors_cost_their_cases_and_no_more() {
    let scratch = tempfile::tempdir().unwrap();
    let (out, upstream) = (scratch.path().join("out"), upstream_prefix().join("bin/mlir-opt"));
    let toolchain = toolchain_with("", scratch.path());
    // Every case that is compiled meets a code generator that cannot start.
    fs::remove_file(toolchain.join("bin/llc")).unwrap();
    script(
        &toolchain.join("bin"),
        "llc",
        &format!(
            "[[ $1 == --version ]] && exec '{}' \"$@\"\nexit 127",
            upstream.with_file_name("llc").display()
        ),
    );
    let hunted = hunt!(
        "fuzz",
        "-j1",
        "--seed=1",
        "--route=cpu",
        "--cases=110",
        "--toolchain",
        toolchain,
        "--out",
        out
    );
    let campaign = json(out.join("campaign.json"));
    assert!(campaign["cases"] == 110 && campaign["verdicts"]["error"].as_u64() > Some(20), "{hunted:?}");
    assert_eq!(hunted.status, 4);
}

#[test]
fn no_suppression_hides_these() {
    let overflowing = "func.func @main() { %lb = arith.constant 100 : i8 %ub = arith.constant 120 : i8 %a = arith.constant 6 : i8 %b = arith.constant 4 : i8
%step = arith.addi %a, %b : i8 scf.for %i = %lb to %ub step %step : i8 { vector.print %i : i8 } return }";
    let scratch = tempfile::tempdir().unwrap();
    let toolchain = toolchain_with("cse rename arith.addi arith.shli", scratch.path());
    let json = &hunt!("check", "-", "--json", "--interpret-only", "--passes=cse", "--toolchain", toolchain; overflowing).json_lines()[0];
    assert!(
        json["kind"] == "wrong-result" && json["message"].as_str().unwrap().contains("overflows"),
        "{json}"
    );

    for (case, kind, pass) in [
        ("handle-through-branch", "runtime-fault", "async-runtime-ref-counting"),
        ("joined-stream-leaked", "leak", "gpu-to-llvm"),
        ("one-stream-destroyed-twice", "runtime-fault", "gpu-to-llvm"),
    ] {
        let json =
            &hunt!("check", "--json", in_project(&format!("corpus/findings/{case}.mlir"))).json_lines()[0];
        assert_eq!([&json["kind"], &json["pass"]], [kind, pass], "{json}");
    }
}

#[test]
fn a_pass_is_not_blamed_when_an_earlier_one_has_broken_its_assumption() {
    let task = |name| {
        format!(
            "%t{name}, %{name} = async.execute -> !async.value<index> {{ async.yield %x : index }} %r{name} = async.await %{name} : !async.value<index>"
        )
    };
    let program =
        format!("func.func @main() {{ %x = arith.constant 0 : index {} {} return }}", task("a"), task("b"));
    let check = |first| {
        hunt!("check", "-", "--json", format!("--passes={first},async-to-async-runtime,async-runtime-policy-based-ref-counting"); program).json_lines().remove(0)
    };
    assert_eq!(
        [&check("cse")["suppression"], &check("symbol-dce")["verdict"]],
        ["handle-awaited-twice", "ok"]
    );
}

/// The suppression of a case of `corpus/no-fault` after an edit, or else its verdict.
fn outcome_of_edited(case: &str, old: &str, new: &str) -> serde_json::Value {
    let text = read(in_project(&format!("corpus/no-fault/{case}.mlir")));
    assert!(text.contains(old));
    let json =
        hunt!("check", "-", "--json", route_flag(&text); text.replace(old, new)).json_lines().remove(0);
    json.get("suppression").filter(|it| it.is_string()).unwrap_or(&json["verdict"]).clone()
}

#[test]
fn the_conversion_to_tensor_cores_is_judged_only_on_what_a_whole_subgroup_does() {
    let outcome = |old, new| outcome_of_edited("product-of-one-lane", old, new);
    assert_eq!(outcome("%tx, %c0", "%tx, %c1"), "vectors-of-one-thread");
    assert_eq!(outcome("%sx = %c32", "%sx = %c1"), "vectors-of-one-thread");
    assert_eq!(outcome("%tx, %c0", "%tx, %tx"), "ok");
}

#[test]
fn deallocation_is_judged_unless_the_program_can_tell_a_result_from_its_copy() {
    let outcome = |new| outcome_of_edited("argument-returned-as-copy", "memref.store %two, %m", new);
    assert_eq!(
        [outcome("memref.store %two, %r"), outcome("memref.load %m")],
        ["returned-buffer-copied", "ok"]
    );
}

#[test]
fn a_suppression_is_named_and_counted() {
    let scratch = tempfile::tempdir().unwrap();
    let program = "func.func @main() { %t, %v = async.execute -> !async.value<i32> { %x = arith.constant 1 : i32 async.yield %x : i32 }
%n = arith.constant 1 : index %g = async.create_group %n : !async.group
%r = async.add_to_group %v, %g : !async.value<i32> async.await_all %g return }";
    assert_eq!(hunt!("check", "-", "--json"; program).json_lines()[0]["suppression"], "async-value-in-group");
    let (seed, out) = (scratch.path().join("seed.mlir"), scratch.path().join("out"));
    fs::write(&seed, program).unwrap();
    hunt!("fuzz", "-j1", "--seed=1", "--cases=20", "--route=async", "--seeds", seed, "--out", out);
    hunt!("report", out);
    assert!(read(out.join("summary.md")).contains("`RuntimeAddToGroupOpLowering` takes only tokens"));
}
