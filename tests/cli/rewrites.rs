//! The pattern or fold at fault: its name, its report, and its part in signatures and reductions.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::mlir_main::{iree_opt, wheel};
use crate::toolchains::build_plugin;
use crate::{findings, hunt, in_project, json, read, upstream_prefix};

static PATTERNS: LazyLock<PathBuf> = LazyLock::new(|| build_plugin("patterns"));

fn corpus(name: &str) -> PathBuf {
    in_project(&format!("corpus/findings/{name}.mlir"))
}

fn rewrite_in(name: &str, route: &str, toolchain: &Path) -> Value {
    let checked =
        hunt!("check", "--json", corpus(name), "--route", route, "--device=sim", "--toolchain", toolchain);
    assert_eq!(checked.status, 1, "{checked:?}");
    checked.json_lines()[0]["rewrite"].clone()
}

/// It prints `op` of 12 and 10 in each of the types.
fn program(ops: &[(&str, &str)]) -> String {
    let print = |(number, (op, ty)): (usize, &(&str, &str))| {
        format!(
            "%a{number} = arith.constant 12 : {ty}\n%b{number} = arith.constant 10 : {ty}\n\
             %r{number} = arith.{op} %a{number}, %b{number} : {ty}\nvector.print %r{number} : {ty}\n"
        )
    };
    format!("func.func @main() {{\n{}return\n}}", String::from_iter(ops.iter().enumerate().map(print)))
}

fn peephole_rewrite(program: &str) -> Value {
    let checked =
        hunt!("check", "-", "--json", "--passes=peephole", "--load-pass-plugin", *PATTERNS; program);
    checked.json_lines()[0]["rewrite"].clone()
}

#[test]
fn patterns_folds_and_conversions_are_named_in_the_linked_mlir_and_in_a_tool() {
    let cases = [
        ("index-cast-round-trip", "cpu", "IndexCastUIOfIndexCastUI"),
        ("while-condition-moved", "cpu", "WhileMoveIfDown"),
        ("affine-bound-emptied", "cpu", "mlir::affine::AffineForOp::fold"),
        ("capture-loses-idle-update", "acc-host", "mlir::acc::AtomicUpdateOp::canonicalize"),
        ("constant-comparison-of-converted-integer", "cpu", "CmpFIntToFPConst"),
        ("index-switch-truncated", "cpu", "IndexSwitchLowering"),
        ("mapped-reduction-at-top", "gpu-parallel", "ParallelToGpuLaunchLowering"),
        // An earlier pattern leaves the module invalid for a while.
        ("flatten-dynamic-buffer", "async", "MemRefRewritePattern<mlir::memref::AllocaOp>"),
        // It goes without a sound fold inside the pattern too.
        ("parallel-for-stale-block-count", "async", "AsyncParallelForRewrite"),
        // These show only in compiled code.
        ("ceildivs-of-least-index", "gpu-parallel", "ConvertIndexCeilDivS"),
        ("all-reduce-three-warps", "gpu", "GpuAllReduceRewrite"),
        ("stream-passed-as-event", "gpu-async", "ConvertYieldOpTypes"),
    ];
    for toolchain in [PathBuf::from("linked"), upstream_prefix()] {
        for (name, route, rewrite) in cases {
            // Debian's library has no symbol that tells an op's class.
            let is_hidden = rewrite.ends_with("AffineForOp::fold") && toolchain == upstream_prefix();
            let rewrite = if is_hidden { "affine.for::fold" } else { rewrite };
            assert_eq!(rewrite_in(name, route, &toolchain), rewrite, "{name} on {toolchain:?}");
        }
    }
}

#[test]
fn a_library_of_main_and_a_downstream_tool_name_it_too() {
    assert_eq!(rewrite_in("peeling-empty-loop", "cpu", &wheel("flydsl")), "ForLoopPeelingPattern");
    let checked = hunt!(
        "check",
        "--json",
        corpus("extended-multiply-of-index"),
        "--route=cpu",
        "--opt-tool",
        iree_opt()
    );
    assert_eq!(checked.json_lines()[0]["rewrite"], "MulSIExtendedRHSOne", "{checked:?}");
}

#[test]
fn a_fault_outside_patterns_and_folds_gets_no_name() {
    // Passes that fold on the way, the greedy driver's erasing of dead ops, and a fault that only a run shows.
    for (name, route) in [
        ("extract-folded-speculatively", "async"),
        ("dead-loop-argument", "async"),
        ("coalescing-empty-loop", "async"),
        ("blocking-launch-erased", "gpu-unlowered"),
        ("await-in-loop-of-task", "async"),
        ("atomic-multiply-unlowered", "async"),
        ("shuffle-up-narrow", "gpu"),
    ] {
        assert_eq!(rewrite_in(name, route, Path::new("linked")), Value::Null, "{name}");
    }
}

#[test]
fn a_pattern_that_only_prepares_the_ground_is_not_named() {
    assert_eq!(peephole_rewrite(&program(&[("xori", "i64")])), "WideSubAsAdd");
    assert_eq!(peephole_rewrite(&program(&[("xori", "i32")])), "NarrowSubAsOr");
}

#[test]
fn a_lowering_that_is_wrong_only_halfway_is_not_named() {
    // Once `acc.data` is unwrapped, and until its clauses go, the stale copy is written back. The fault is in the loop.
    let program = "func.func @main() {\n%one = arith.constant 1 : i32\n%two = arith.constant 2 : i32\n\
        %down = arith.constant -1 : i32\n%m = memref.alloc() : memref<i32>\n\
        acc.loop control(%i : i32) = (%two : i32) to (%one : i32) step (%down : i32) {\nvector.print %one : i32\nacc.yield\n\
        } attributes {independent = [#acc.device_type<none>]}\n\
        %d = acc.copyin varPtr(%m : memref<i32>) -> memref<i32>\nacc.data dataOperands(%d : memref<i32>) {\n\
        acc.serial {\nmemref.store %two, %m[] : memref<i32>\nacc.yield\n}\nacc.terminator\n}\n\
        acc.copyout accPtr(%d : memref<i32>) to varPtr(%m : memref<i32>)\n\
        %v = memref.load %m[] : memref<i32>\nvector.print %v : i32\nreturn\n}";
    let checked = &hunt!("check", "-", "--json", "--route=acc-host"; program).json_lines()[0];
    assert_eq!(checked["pass"], "acc-specialize-for-host");
    assert!(checked["rewrite"].is_null() || checked["rewrite"] == "ACCOrphanLoopOpConversion", "{checked}");
}

#[test]
fn a_reduction_keeps_the_rewrite() {
    for ops in [[("subi", "i64"), ("subi", "i32")], [("subi", "i32"), ("subi", "i64")]] {
        let (both, rewrite) = (program(&ops), peephole_rewrite(&program(&ops)));
        let reduced = hunt!("reduce", "-", "--passes=peephole", "--load-pass-plugin", *PATTERNS; both);
        assert!(rewrite.is_string() && reduced.out.matches("arith.subi").count() == 1, "{reduced:?}");
        assert_eq!(peephole_rewrite(&reduced.out), rewrite, "{}", reduced.out);
    }
}

fn hunt_peephole(out: &Path, seed: &str, known: &Path) -> crate::Finished {
    let options = ["--route=cpu", "--passes=peephole", "--cases=40", "-j1"];
    hunt!(
        "fuzz",
        options[0],
        options[1],
        options[2],
        options[3],
        "--seed",
        seed,
        "--load-pass-plugin",
        *PATTERNS,
        "--out",
        out,
        "--known",
        known
    )
}

#[test]
fn two_faults_on_one_op_are_two_findings_and_an_older_list_knows_them_by_its_reproducers() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, second, third, list] = ["first", "second", "third", "list"].map(|it| scratch.path().join(it));
    fs::write(&list, "").unwrap();
    hunt_peephole(&first, "1", &list);
    let signatures =
        findings(&first).into_iter().map(|it| json(it.join("finding.json"))["signature"].clone());
    let signatures = Vec::from_iter(signatures);
    for (rewrite, made) in [("WideSubAsAdd", "addi"), ("NarrowSubAsOr", "ori")] {
        let signature = format!("wrong-result: peephole [rewrite={rewrite} arith.subi makes=arith.{made}]");
        assert!(signatures.contains(&signature.into()), "{signatures:?}");
    }

    // As a release that named no rewrites wrote it, where the first fault stood for both.
    let is_wide = |folder: &PathBuf| {
        read(folder.join("finding.json")).contains("[rewrite=WideSubAsAdd arith.subi makes=arith.addi]")
    };
    let old = hunt!("known", findings(&first).into_iter().find(is_wide).unwrap())
        .out
        .replace("rewrite=WideSubAsAdd arith.subi makes=arith.addi", "arith.subi");
    fs::write(&list, old).unwrap();
    hunt_peephole(&second, "1", &list);
    let has_narrow =
        findings(&second).iter().any(|it| json(it.join("finding.json"))["rewrite"] == "NarrowSubAsOr");
    assert!(has_narrow && !findings(&second).iter().any(is_wide));

    fs::write(&list, "wrong-result: peephole [arith.subi]").unwrap();
    let without_reproducer = hunt_peephole(&third, "1", &list);
    assert!(
        without_reproducer.err.contains("may be the known `wrong-result: peephole [arith.subi]`"),
        "{without_reproducer:?}"
    );
    assert!(findings(&third).iter().any(is_wide));
}

#[test]
fn the_commands_of_a_report_stop_on_either_side_of_the_step() {
    let scratch = tempfile::tempdir().unwrap();
    let [out, list] = ["out", "list"].map(|it| scratch.path().join(it));
    fs::write(&list, "").unwrap();
    hunt_peephole(&out, "2", &list);
    let is_named = |folder: &PathBuf| json(folder.join("finding.json"))["rewrite"] == "WideSubAsAdd";
    let folder = findings(&out).into_iter().find(is_named).unwrap();
    let report = read(folder.join("report.md"));
    assert!(report.starts_with("# [mlir] `WideSubAsAdd` in `peephole` "), "{report}");
    let commands = report
        .split("## Rewrite")
        .nth(1)
        .unwrap()
        .split("```sh\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let path = format!("{}:{}", upstream_prefix().join("bin").display(), std::env::var("PATH").unwrap());
    let printed =
        Command::new("bash").args(["-ec", commands]).env("PATH", path).current_dir(&folder).output().unwrap();
    let words = |text: &str| {
        Vec::from_iter(
            text.split_whitespace()
                .filter(|it| it.starts_with("arith.") && *it != "arith.constant")
                .map(str::to_owned),
        )
    };
    let [before, after] = ["before", "after"].map(|side| read(folder.join(format!("{side}-rewrite.mlir"))));
    assert!(report.contains(before.trim_end()) && words(&before) != words(&after));
    assert_eq!(words(&String::from_utf8_lossy(&printed.stdout)), words(&(before + &after)), "{printed:?}");
}

#[test]
fn a_result_fails_under_the_pipeline_as_it_was_given() {
    // Once `cse` and `sccp` are dropped, the operands can be constants, which those would have folded.
    let program = "func.func @main() {\n%m = memref.alloca() : memref<i64>\n%c = arith.constant 12 : i64\n\
        memref.store %c, %m[] : memref<i64>\n%a = memref.load %m[] : memref<i64>\n%b = arith.constant 10 : i64\n\
        %r = arith.subi %a, %b : i64\nvector.print %r : i64\nreturn\n}";
    let reduced =
        hunt!("reduce", "-", "--passes=sccp,cse,peephole", "--load-pass-plugin", *PATTERNS; program);
    assert!(reduced.out.contains("builtin.module(peephole)"), "{reduced:?}");
    let as_given = hunt!("check", "-", "--json", "--passes=sccp,cse,peephole", "--load-pass-plugin", *PATTERNS; reduced.out);
    assert_eq!(as_given.json_lines()[0]["rewrite"], "WideSubAsAdd", "{}", reduced.out);
}
