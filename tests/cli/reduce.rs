//! `reduce`, with scripts and without.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Finished, PROGRAM, finish, hunt, in_project, read, upstream_tool};

const SUMS: &str = "func.func @f(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.muli %0, %b : i32
  %2 = arith.xori %1, %a : i32
  return %2 : i32
}
";
const ONLY_THE_PRODUCT: &str =
    "module {\n  %c0_i32 = arith.constant 0 : i32\n  %0 = arith.muli %c0_i32, %c0_i32 : i32\n}\n";

/// A folder with an awkward name. Its scripts run in it, and have the upstream tools on their PATH.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::with_prefix("a b$").unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn script(&self, name: &str, body: &str) -> PathBuf {
        let tools = upstream_tool("").get_program().to_str().unwrap().to_owned();
        let text = format!("#!/bin/bash\ncd \"$(dirname \"$0\")\"\nPATH={tools}:$PATH\n{body}\n");
        // Another test's fork could inherit our handle to the file, which would then be too busy to run.
        finish(Command::new("tee").arg(self.path(name)), text.as_bytes());
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name)
    }
}

fn ops_left(finished: &Finished) -> usize {
    assert_eq!(finished.status, 0, "{finished:?}");
    finished.err.split_once("Reduced to ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

fn keeping(word: &str, input: &str) -> Finished {
    hunt!("reduce", "--test", "grep", "--test-arg", "-qF", "--test-arg", word; input)
}

#[test]
fn a_large_crash_ends_near_its_minimum_and_the_script_sees_only_valid_and_new_files() {
    let (desk, case) = (Desk::new(), in_project("corpus/reduce/acc-data-llvmptr"));
    let script = desk.script(
        "test.sh",
        &format!(
            "'{}' \"$1\"; status=$?; echo $status $(cksum <\"$1\") >>calls; exit $status",
            case.join("interesting.sh").display()
        ),
    );
    let finished = hunt!("reduce", script, case.join("input.mlir"));
    assert!(ops_left(&finished) <= 8, "{finished:?}");
    let calls = read(desk.path("calls"));
    let calls: Vec<&str> = calls.lines().collect();
    assert!(calls.len() <= 300 && calls.iter().all(|call| !call.starts_with('2')), "{calls:?}");
    // The input and the result are each asked about twice.
    assert_eq!(BTreeSet::from_iter(&calls).len(), calls.len() - 2);
}

#[test]
fn the_result_does_not_depend_on_the_number_of_jobs() {
    let desk = Desk::new();
    let script = desk.script("test.sh", "(($(grep -c memref.store \"$1\") > 2)) && grep -q scf.for \"$1\"");
    let input = hunt!("generate", "--dialect", "gpu", "--seed", "5", "--ops", "300").out;
    let [one, three] = ["-j1", "-j3"].map(|jobs| hunt!("reduce", script, "-", jobs; input));
    assert!(ops_left(&one) < 15, "{one:?}");
    assert_eq!(one.out, three.out);
}

#[test]
fn each_shape_comes_down_to_the_op_that_matters() {
    let mut paths: Vec<_> =
        fs::read_dir(in_project("tests/reduce")).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    assert!(paths.len() >= 5);
    for path in paths {
        let input = read(&path);
        let header = |key: &'static str| input.lines().filter_map(move |line| line.strip_prefix(key));
        let finished = keeping(header("// keep: ").next().unwrap(), &input);
        assert_eq!(
            ops_left(&finished).to_string(),
            header("// ops: ").next().unwrap(),
            "{path:?} {finished:?}"
        );
        assert!(header("// gone: ").all(|word| !finished.out.contains(word)), "{path:?} {finished:?}");
    }
}

#[test]
fn every_way_to_name_the_script_and_to_save_the_file_gives_one_result() {
    let desk = Desk::new();
    let script = desk
        .script("test.sh", "echo noise; echo more >&2; grep -q arith.muli \"$1\"; s=$?; : >\"$1\"; exit $s");
    let inverted = desk.script("inverted.sh", "! grep -q \"$1\" \"$2\"");
    let decoding =
        desk.script("decoding.sh", "head -c2 \"$1\" | grep -q ML && mlir-opt \"$1\" | grep -q arith.muli");
    let input = desk.file("input.mlir", SUMS);
    let saved =
        format!("\u{feff}// RUN: true\nfunc.func private @g()\n// -----\n{SUMS}").replace('\n', "\r\n");
    let bytecode = desk.file(
        "input.mlirbc",
        upstream_tool("mlir-opt").arg("--emit-bytecode").arg(&input).output().unwrap().stdout,
    );
    for finished in [
        hunt!("reduce", script, input),
        hunt!("reduce", script; SUMS),
        hunt!("reduce", script, "-", "-o", "-"; saved),
        hunt!("reduce", "--test", inverted, "--test-arg", "arith.muli", "--invert", input),
        hunt!("reduce", decoding, bytecode, "--use-bytecode"),
    ] {
        assert_eq!(
            (finished.status, finished.out.trim_end()),
            (0, ONLY_THE_PRODUCT.trim_end()),
            "{finished:?}"
        );
    }
    assert_eq!(read(&input), SUMS);

    let output = desk.path("out.mlirbc");
    assert_eq!(hunt!("reduce", script, input, "--output-bytecode", "-o", output).status, 0);
    assert!(fs::read(&output).unwrap().starts_with(b"ML\xefR"));
    assert_eq!(
        finish(upstream_tool("mlir-opt").arg(output), b"").out.trim_end(),
        ONLY_THE_PRODUCT.trim_end()
    );
}

#[test]
fn what_cannot_be_reduced_is_explained() {
    let desk = Desk::new();
    let (input, sound) = (desk.file("input.mlir", SUMS), desk.script("sound.sh", "grep -q muli \"$1\""));
    let with_script = |name, body| hunt!("reduce", desk.script(name, body), input);
    let deep = desk.file("deep.mlir", "module {\n".repeat(300) + &"}\n".repeat(300));
    for (finished, words) in [
        (hunt!("reduce", desk.file("plain.sh", "true"), input), "Is it executable?"),
        (with_script("no.sh", "echo no such tool; exit 127"), "no such tool"),
        (with_script("yes.sh", "true"), "an empty module"),
        (with_script("flaky.sh", "mkdir seen"), "flaky"),
        (with_script("names.sh", "grep -q '%b' \"$1\""), "not once it is printed again"),
        (hunt!("reduce", desk.script("slow.sh", "sleep 60"), input, "--timeout", "100ms"), "does not finish"),
        (hunt!("reduce", sound, input, "-o", input), "never changed"),
        (hunt!("reduce", sound; "my.op 3"), "--opt-tool"),
        (hunt!("reduce", sound, deep), "nested more than 256 deep"),
        (hunt!("reduce", input, "--passes", "cse"), "no fault to keep"),
    ] {
        assert!(
            finished.status == 2 && finished.out.is_empty() && finished.err.contains(words),
            "{finished:?}"
        );
    }
    assert_eq!(read(input), SUMS);
}

#[test]
fn a_test_that_hangs_is_not_interesting_and_leaves_no_process() {
    let desk = Desk::new();
    let script = desk.script(
        "test.sh",
        "grep -q muli \"$1\" || exit\ngrep -q func.func \"$1\" && exit\ntimeout 100 sleep 100 & echo $! >>children; wait",
    );
    let finished = hunt!("reduce", script, "--timeout", "2s"; SUMS);
    assert!(ops_left(&finished) == 3 || ops_left(&finished) == 4, "{finished:?}");
    for child in read(desk.path("children")).lines() {
        let state = fs::read_to_string(Path::new("/proc").join(child).join("stat")).unwrap_or_default();
        assert!(state.is_empty() || state.contains(") Z"), "{state}");
    }
}

#[test]
fn the_best_so_far_survives_a_kill() {
    let desk = Desk::new();
    let script = desk.script(
        "test.sh",
        "[[ -e out.mlir ]] && ! grep -q xori out.mlir && kill -KILL $PPID\ngrep -q muli \"$1\"",
    );
    let mut command = Command::new(PROGRAM);
    command.arg("reduce").args([script, desk.file("input.mlir", SUMS)]).arg("-o").arg(desk.path("out.mlir"));
    assert_eq!(command.env("TMPDIR", desk.path("")).output().unwrap().status.code(), None);
    let best = finish(upstream_tool("mlir-opt").arg(desk.path("out.mlir")), b"");
    assert!(best.out.contains("muli") && !best.out.contains("xori"), "{best:?}");
}

#[test]
fn a_script_that_takes_back_its_word_is_reported() {
    let desk = Desk::new();
    let script = desk.script("test.sh", "grep -q muli \"$1\" && { grep -q func \"$1\" || mkdir seen; }");
    let finished = hunt!("reduce", script; SUMS);
    assert!(
        finished.status == 3 && finished.err.contains("flaky") && finished.out.contains("muli"),
        "{finished:?}"
    );
}

#[test]
fn a_crash_needs_no_script_and_keeps_only_the_pass_at_fault() {
    let (desk, input) = (Desk::new(), in_project("corpus/reduce/async-llvm-tensor/input.mlir"));
    let passes = "builtin.module(cse,async-to-async-runtime,symbol-dce,convert-async-to-llvm,canonicalize)";
    let finished = hunt!("reduce", input, "--passes", passes);
    assert!(ops_left(&finished) <= 3, "{finished:?}");
    assert!(finished.out.contains("\"builtin.module(convert-async-to-llvm)\""), "{finished:?}");
    let mut upstream = upstream_tool("mlir-opt");
    upstream
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .arg("--run-reproducer")
        .arg(desk.file("out.mlir", &finished.out));
    assert_eq!(upstream.output().unwrap().status.code(), None);

    let reproducer =
        desk.file("crash.mlir", mlir_hunt_oracle::with_reproducer(&read(input), &passes.parse().unwrap()));
    assert_eq!(hunt!("reduce", reproducer, "-j2").out, finished.out);
}

#[test]
fn a_wrong_result_stays_one_of_a_defined_program() {
    let finished =
        hunt!("reduce", in_project("corpus/reduce/wrong-while-canon/input.mlir"), "--passes", "canonicalize");
    assert!(ops_left(&finished) <= 20, "{finished:?}");
    assert_eq!(hunt!("interpret", "-"; finished.out).status, 0);
    let verdict = &hunt!("check", "-", "--json"; finished.out).json_lines()[0];
    assert_eq!([&verdict["kind"], &verdict["pass"]], ["wrong-result", "canonicalize"]);
}

#[test]
fn another_compiler_reads_verifies_and_crashes_in_place_of_ours() {
    let desk = Desk::new();
    // Its one dialect of its own has the op `own.times`, on which it aborts in any pass.
    let tool = desk.script(
        "own-opt",
        r#"text=$(sed 's/own\.times/arith.muli/')
[[ $* == *--pass-pipeline* && $text == *arith.muli* ]] && echo "LLVM ERROR: no products" >&2 && kill -ABRT $$
set -o pipefail; mlir-opt "$@" <<<"$text" | sed 's/arith\.muli/own.times/'"#,
    );
    let input = desk.file("input.mlir", SUMS.replace("arith.muli", "own.times"));
    let expected = ONLY_THE_PRODUCT.replace("arith.muli", "own.times");
    for finished in [
        hunt!("reduce", desk.script("test.sh", "grep -q own.times \"$1\""), input, "--opt-tool", tool),
        hunt!("reduce", input, "--opt-tool", tool, "--passes", "cse"),
    ] {
        assert!(finished.out.starts_with(&expected), "{finished:?}");
    }
}

#[test]
fn a_fault_in_arithmetic_loses_the_loop_that_only_hides_a_constant() {
    let program = "func.func @main() {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c32 = arith.constant 32 : index
      scf.for %i = %c0 to %c1 step %c1 {
        %shifted = arith.shrui %i, %c32 : index
        vector.print %shifted : index
      }
      return
    }";
    let finished =
        hunt!("reduce", "-", "--passes", "arith-int-range-narrowing{int-bitwidths-supported=32}"; program);
    assert!(finished.out.contains("arith.shrui") && !finished.out.contains("scf."), "{finished:?}");
}

/// MLIR's parser turns the loop's constant bounds into attributes, and its verifier takes a branch without a condition.
#[test]
fn an_op_that_custom_syntax_changes_does_not_allow_a_malformed_result() {
    let program = r#"func.func @main() {
      %false = arith.constant false
      %c1 = arith.constant 1 : index
      cf.cond_br %false, ^bb2, ^bb1(%c1 : index)
    ^bb1(%used: index):
      "scf.forall"(%c1) <{operandSegmentSizes = array<i32: 0, 0, 1, 0>, staticLowerBound = array<i64: 0>,
          staticUpperBound = array<i64: 1>, staticStep = array<i64: -9223372036854775808>}> ({
      ^bb0(%i: index):
        vector.print %used : index
        scf.forall.in_parallel {}
      }) : (index) -> ()
      return
    ^bb2:
      %c2 = arith.constant 2 : index
      cf.br ^bb1(%c2 : index)
    }"#;
    let finished = hunt!("reduce", "-", "--passes", "remove-dead-values"; program);
    assert!(ops_left(&finished) < 12 && finished.out.contains("func.func @main()"), "{finished:?}");
}

#[test]
fn a_wrong_result_without_a_rewrite_stays_wrong_in_the_same_way() {
    // The pass also swaps the prints of two loops, which takes fewer ops.
    let file = in_project("corpus/reported/fusion-ignores-call.mlir");
    let reduced = hunt!("reduce", file, "--passes=affine-loop-fusion{mode=producer maximal=true}");
    assert!(ops_left(&reduced) <= 20 && reduced.out.contains("call @bump"), "{reduced:?}");
}

#[test]
fn a_script_that_compares_two_runs_gets_a_defined_program_on_tensors() {
    let desk = Desk::new();
    let run = format!("'{PROGRAM}' interpret -");
    let body =
        format!("[ \"$({run} <\"$1\")\" != \"$(mlir-opt --linalg-specialize-generic-ops \"$1\" | {run})\" ]");
    let reduced = hunt!(
        "reduce",
        desk.script("differs.sh", &body),
        in_project("corpus/reported/specialize-drops-negation.mlir")
    );
    assert!(ops_left(&reduced) <= 13 && reduced.out.contains("arith.negf"), "{reduced:?}");
    assert_eq!(hunt!("interpret", "-"; reduced.out).status, 0);
}
