//! Builds of MLIR's main branch and downstream compilers, from the wheels that `scripts/wheel.sh` installs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;

use crate::toolchains::script;
use crate::{findings, hunt, in_project, json, read, route_flag, upstream_prefix};

pub fn wheel(name: &str) -> PathBuf {
    let installed = Command::new(in_project("scripts/wheel.sh")).arg(name).output().unwrap();
    assert!(installed.status.success(), "{installed:?}");
    String::from_utf8(installed.stdout).unwrap().trim_end().into()
}

pub fn iree_opt() -> PathBuf {
    wheel("iree-base-compiler").join("iree/compiler/_mlir_libs/iree-opt")
}

/// Programs in the linked MLIR's syntax.
fn generated(folder: &Path, route: &str, count: u64) -> PathBuf {
    let programs =
        (1..=count).map(|seed| hunt!("generate", "--route", route, "--ops=60", format!("--seed={seed}")).out);
    let file = folder.join(route).with_extension("mlir");
    fs::write(&file, programs.collect::<Vec<_>>().join("// -----\n")).unwrap();
    file
}

/// Most give the right result, and the others are findings.
fn assert_judged(verdicts: &[Value]) {
    assert!(verdicts.iter().all(|it| it["verdict"] == "ok" || it["verdict"] == "finding"), "{verdicts:#?}");
    assert!(
        2 * verdicts.iter().filter(|it| it["verdict"] == "ok" || it["kind"] == "leak").count()
            > verdicts.len(),
        "{verdicts:#?}"
    );
}

#[test]
fn a_library_lowers_and_runs_each_dialect_with_or_without_a_ptx_back_end() {
    let scratch = tempfile::tempdir().unwrap();
    let files = ["async", "gpu", "acc-gpu"].map(|route| (route, generated(scratch.path(), route, 6)));
    for (name, borrows_ptx) in [("flydsl", false), ("torch-mlir", true)] {
        let doctor = hunt!("doctor", "--toolchain", wheel(name));
        assert!(doctor.status == 0 && doctor.out.contains("runs a kernel correctly"), "{doctor:?}");
        assert_eq!(doctor.out.contains("the PTX back end"), borrows_ptx, "{doctor:?}");
        for (route, file) in &files {
            let checked = hunt!(
                "check",
                "--json",
                "-j1",
                "--device=sim",
                "--route",
                route,
                file,
                "--toolchain",
                wheel(name)
            );
            assert_judged(&checked.json_lines());
        }
    }
}

#[test]
fn what_only_looks_like_a_fault_is_no_finding_on_main() {
    let library = wheel("flydsl");
    let cases = fs::read_dir(in_project("corpus/no-fault")).unwrap().map(|entry| entry.unwrap().path());
    // Main refuses it on purpose.
    for path in cases.chain([in_project("corpus/findings/reduction-of-index-to-openmp.mlir")]) {
        let text = read(&path);
        let checked = hunt!("check", path, route_flag(&text), "--toolchain", library);
        assert!(matches!(checked.status, 0 | 3), "{checked:?}");
    }
}

#[test]
fn the_borrowed_optimiser_takes_the_loop_hints_of_main() {
    let program = "memref.global @end : memref<index> = dense<3>
        func.func @main() {
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %global = memref.get_global @end : memref<index>
          %end = memref.load %global[] : memref<index>
          scf.for %i = %zero to %end step %one { vector.print %i : index }
          return
        }";
    let passes = "--passes=convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts,mlir-hunt-decorate{distribute=true}";
    let checked = hunt!("check", "-", "-O3", "--route=cpu", passes, "--toolchain", wheel("flydsl"); program);
    assert_eq!(checked.status, 0, "{checked:?}");
}

#[test]
fn a_campaign_on_a_library_has_coverage_and_reports_that_replay_anywhere() {
    let (scratch, library) = (tempfile::tempdir().unwrap(), wheel("flydsl"));
    let out = scratch.path();
    let passes = "--passes=async-parallel-for{min-task-size=1}";
    let hunted = hunt!(
        "fuzz",
        "-j1",
        "--seed=1",
        "--cases=60",
        "--route=async",
        passes,
        "--toolchain",
        library,
        "--out",
        out
    );
    assert_eq!(hunted.status, 1, "{hunted:?}");
    assert_eq!(
        json(out.join("coverage.json"))["reached"].as_u64() > Some(1000),
        cfg!(target_arch = "x86_64")
    );
    assert_eq!(json(out.join("campaign.json"))["compiler"]["toolchain"], *library.to_string_lossy());
    assert!(
        findings(out).iter().all(|it| read(it.join("report.md")).contains("libFlyPythonCAPI on MLIR 24"))
    );
    let remembered = hunt!("replay", "--json", out).json_lines();
    let is_on_library =
        |line: &Value| line["toolchain"] == *library.to_string_lossy() && line["state"] == "reproduced";
    assert!(remembered.iter().all(is_on_library), "{remembered:#?}");
    let linked = hunt!("replay", "--json", out, "--toolchain=linked").json_lines();
    assert!(
        linked.iter().all(|line| line["toolchain"] == "linked" && line["state"] != "unknown"),
        "{linked:#?}"
    );
}

#[test]
fn a_failed_assertion_in_a_library_is_a_crash_known_by_its_condition() {
    let program = "func.func @f() { affine.for %i = 0 to -5 step 2 {
      affine.for %j = 0 to min affine_map<(d0) -> (-6, d0 * 2)>(%i) { vector.print %j : index } } return }";
    let verdict =
        hunt!("check", "-", "--json", "--passes=canonicalize", "--toolchain", wheel("flydsl"); program)
            .json_lines()
            .remove(0);
    let symptom = verdict["symptom"].as_str().unwrap_or_default();
    assert!(
        symptom.starts_with("crash: ") && symptom.contains(": Assertion `") && !symptom.contains(".cpp"),
        "{verdict}"
    );
    assert!(
        verdict["frames"].as_array().unwrap().iter().any(|it| it.as_str().unwrap().starts_with("mlir::")),
        "{verdict}"
    );
}

#[test]
fn a_tool_without_vector_shows_results_by_calls_and_is_hunted_within_its_dialects() {
    let (scratch, tool) =
        (tempfile::tempdir().unwrap(), wheel("torch-mlir").join("torch_mlir/_mlir_libs/torch-mlir-opt"));
    let program = hunt!("generate", "--route=cpu", "--seed=2", "--opt-tool", tool).out;
    assert!(program.contains("@printNewline") && !program.contains("vector"), "{program}");
    let hunted = hunt!("fuzz", "-j1", "--seed=1", "--cases=100", "--opt-tool", tool, "--out", scratch.path());
    assert!(json(scratch.path().join("campaign.json"))["verdicts"]["ok"].as_u64() >= Some(97), "{hunted:?}");
    let hopeless = hunt!("fuzz", "--dialect=acc", "--cases=1", "--opt-tool", tool, "--out", scratch.path());
    assert!(hopeless.status == 2 && hopeless.err.contains("lacks `acc`"), "{hopeless:?}");

    // Each type is printed as `vector.print` has it.
    let prints = ["true", "-3 : i8", "-3 : i64", "-3 : index"].map(|value| {
        let ty = value.rsplit_once(' ').map_or("i1", |(_, ty)| ty);
        format!("%{ty} = arith.constant {value} vector.print %{ty} : {ty}")
    });
    let program = format!("func.func @main() {{ {} return }}", prints.join("\n"));
    assert_eq!(hunt!("check", "-", "--passes=cse", "--opt-tool", tool; program).status, 0);
}

/// Main has other operands, properties and enums in these ops.
#[test]
fn a_change_of_syntax_does_not_switch_the_interpreter_off() {
    let scratch = tempfile::tempdir().unwrap();
    let program = r#"func.func @main() {
      %one = arith.constant 1 : index
      gpu.launch blocks(%a, %b, %c) in (%d = %one, %e = %one, %f = %one) threads(%x, %y, %z) in (%g = %one, %h = %one, %i = %one) {
        %seven = arith.constant 7 : index
        %thread = gpu.thread_id x
        %sum = arith.addi %seven, %thread : index
        gpu.barrier
        gpu.printf "%lld\n", %sum : index
        gpu.terminator
      }
      return
    }"#;
    let faulty = format!(
        "[[ $* != *--run-reproducer* ]] || exit 1\n[[ $* == *'(cse)'* ]] || exec '{0}' \"$@\"\n\
         set -o pipefail; '{0}' \"$@\" | sed 's/value = 7 :/value = 8 :/'",
        iree_opt().display()
    );
    for (tool, pass) in
        [(iree_opt(), Value::Null), (script(scratch.path(), "faulty-opt", &faulty), "cse".into())]
    {
        let checked =
            hunt!("check", "-", "--json", "--passes=gpu-kernel-outlining,cse", "--opt-tool", tool; program);
        assert_eq!(
            (checked.status, &checked.json_lines()[0]["pass"]),
            (i32::from(!pass.is_null()), &pass),
            "{checked:?}"
        );
    }
}

#[test]
fn seeds_may_have_the_tools_own_dialects_and_their_finding_is_exported_for_that_tool() {
    let (scratch, seed) = (tempfile::tempdir().unwrap(), in_project("docs/examples/iree-model.mlir"));
    let (out, tests) = (scratch.path().join("out"), scratch.path().join("tests"));
    let passes = "--passes=iree-codegen-convert-unsupported-float-to-int-buffers";
    let library = wheel("iree-base-compiler");
    let hunted = hunt!(
        "fuzz",
        "-j1",
        "--seed=1",
        "--cases=4",
        "--seeds",
        seed,
        passes,
        "--toolchain",
        library,
        "--out",
        out
    );
    assert!(hunted.status == 1 && hunted.out.contains("crash-iree-codegen"), "{hunted:?}");
    let exported = hunt!("export", out, "--out", tests);
    let test = read(exported.out.lines().next().unwrap());
    assert!(
        test.contains(&format!("--toolchain={}", library.display())) && test.contains("util.func"),
        "{test}"
    );
    let elsewhere = hunt!("replay", out, "--toolchain", wheel("flydsl"));
    assert!(elsewhere.status >= 2 && !elsewhere.out.contains("does not show"), "{elsewhere:?}");
}

#[test]
fn a_refusal_that_only_a_later_release_makes_is_a_finding() {
    let scratch = tempfile::tempdir().unwrap();
    let refusing = format!(
        "[[ $* != *--run-reproducer* ]] || exit 1\n[[ $* == *'(cse)'* ]] || exec '{0}' \"$@\"\n\
         input=$(cat); [[ $input == *arith.muli* ]] && echo '<stdin>:1:1: error: no products' >&2 && exit 1\n'{0}' \"$@\" <<<\"$input\"",
        iree_opt().display()
    );
    let program = "func.func @main() { %x = arith.constant 3 : i64 %y = arith.muli %x, %x : i64 vector.print %y : i64 return }";
    let tool = script(scratch.path(), "picky-opt", &refusing);
    let checked = hunt!("check", "-", "--passes=cse", "--opt-tool", tool; program);
    assert!(checked.out.contains("rejected in cse"), "{checked:?}");
}

#[test]
fn acc_is_judged_under_strict_properties() {
    let scratch = tempfile::tempdir().unwrap();
    let (upstream, strict) = (upstream_prefix().join("bin/mlir-opt"), in_project("tests/tools/strict-opt"));
    let tool = script(
        scratch.path(),
        "opt",
        &format!("UPSTREAM_OPT='{}' exec '{}' \"$@\"", upstream.display(), strict.display()),
    );
    let (file, route) = (generated(scratch.path(), "acc-host", 4), scratch.path().join("route.toml"));
    assert!(
        !Command::new(&tool)
            .arg("-")
            .stdin(fs::File::open(&file).unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
    fs::write(&route, "name = 'early'\nexecutes = false\n[[stage]]\npasses = ['acc-implicit-data']").unwrap();
    assert_judged(&hunt!("check", "--json", "-j1", "--route", route, file, "--opt-tool", tool).json_lines());
}

#[test]
fn a_library_that_cannot_be_used_gets_one_error_with_the_cause() {
    let scratch = tempfile::tempdir().unwrap();
    let (both, empty) = (scratch.path().join("both"), scratch.path().join("empty"));
    [&both, &empty].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    for name in ["flydsl", "torch-mlir"] {
        std::os::unix::fs::symlink(wheel(name), both.join(name)).unwrap();
    }
    // It finds the libraries that it needs by where it lies.
    let (library, astray) =
        ("flydsl/_mlir/_mlir_libs/libFlyPythonCAPI.so.24.0git", scratch.path().join("libAstray.so"));
    std::os::unix::fs::symlink(wheel("flydsl").join(library), &astray).unwrap();
    for (path, cause) in [
        (both, "several libraries"),
        (empty, "neither bin/mlir-opt nor a shared library"),
        (astray, "libzstd"),
        (upstream_prefix().join("lib/libMLIR.so"), "does not export"),
        (iree_opt(), "--opt-tool"),
        (scratch.path().join("absent"), "there is no"),
    ] {
        let doctor = hunt!("doctor", "--toolchain", path);
        assert!(
            doctor.status == 2 && doctor.err.contains(cause) && doctor.err.matches("error").count() == 1,
            "{doctor:?}"
        );
    }
}

#[test]
fn a_reduced_model_fails_the_pipeline_that_was_given() {
    const PIPELINE: &str = "torch-backend-to-linalg-on-tensors-backend-pipeline";
    let tool = wheel("torch-mlir").join("torch_mlir/_mlir_libs/torch-mlir-opt");
    let reduced = hunt!(
        "reduce",
        in_project("tests/programs/torch-model.mlir"),
        "--opt-tool",
        tool,
        "--passes",
        PIPELINE
    );
    assert!(reduced.status == 0 && reduced.out.matches("torch.aten").count() == 1, "{reduced:?}");
    let program = reduced.out.split("{-#").next().unwrap();
    let again = crate::finish(Command::new(tool).arg(format!("--{PIPELINE}")), program.as_bytes());
    assert!(again.err.contains("failed to legalize"), "{again:?}");
}

#[test]
fn mains_own_lowering_of_openacc_is_judged_and_run() {
    let (main, folder) = (wheel("flydsl"), tempfile::tempdir().unwrap());
    let program = |seed: u64| {
        hunt!("generate", "--toolchain", main, "--route=acc-codegen", "--ops=50", format!("--seed={seed}"))
            .out
    };
    let file = folder.path().join("programs.mlir");
    fs::write(&file, Vec::from_iter((1..=8).map(program)).join("// -----\n")).unwrap();
    let verdicts = hunt!("check", file, "--toolchain", main, "--route=acc-codegen", "--json").json_lines();
    assert_judged(&verdicts);
    assert!(
        verdicts.iter().all(|it| it["pipeline"].as_str().unwrap().contains("acc-cg-to-gpu")),
        "{verdicts:#?}"
    );
    let linked = hunt!("fuzz", "--route=acc-codegen", "--cases=1", "--out", folder.path().join("hunt"));
    assert!(linked.status == 2 && linked.err.contains("nothing to test"), "{linked:?}");
}

#[test]
fn our_part_of_mains_lowering_brings_no_race() {
    for (name, passes) in [("first-value-after-wait", ""), ("reduction-of-gangs", "func.func(acc-cg-to-gpu)")]
    {
        let (file, main) = (in_project(&format!("tests/programs/main/{name}.mlir")), wheel("flydsl"));
        let checked =
            hunt!("check", file, "--toolchain", main, "--route=acc-codegen", "--passes", passes, "--json");
        let verdict = &checked.json_lines()[0];
        assert!(verdict["verdict"] == "ok" && verdict["compared"] == true, "{checked:?}");
    }
}

#[test]
fn doctor_says_how_to_hunt_in_the_compiler_of_a_python_environment() {
    let environment = tempfile::tempdir().unwrap();
    let site = environment.path().join("my env/lib/python3.11/site-packages");
    fs::create_dir_all(&site).unwrap();
    std::os::unix::fs::symlink(wheel("flydsl").join("flydsl"), site.join("flydsl")).unwrap();
    let mut doctor = Command::new(crate::PROGRAM);
    doctor.arg("doctor").env("VIRTUAL_ENV", environment.path().join("my env")).env("PATH", "/usr/bin");
    let examined = crate::finish(&mut doctor, b"");
    let command = format!("mlir-hunt fuzz --toolchain '{}' ", site.join("flydsl").display());
    assert!(examined.out.contains("libFlyPythonCAPI") && examined.out.contains(&command), "{examined:?}");
}

#[test]
fn the_faults_that_only_main_has_show_there() {
    let manual = read(in_project("docs/findings.md"));
    let cases = Vec::from_iter(fs::read_dir(in_project("corpus/main")).unwrap().map(|it| it.unwrap().path()));
    assert_eq!(cases.len(), manual.matches("(../corpus/main/").count());
    for (route, cases) in
        cases.iter().into_group_map_by(|it| read(it).split_whitespace().nth(2).unwrap().to_owned())
    {
        let mut check = Command::new(crate::PROGRAM);
        check.args(["check", "--json", &route, "--toolchain"]).arg(wheel("flydsl")).args(&cases);
        let verdicts = crate::finish(&mut check, b"").json_lines();
        assert!(
            verdicts.len() == cases.len() && verdicts.iter().all(|it| it["verdict"] == "finding"),
            "{verdicts:#?}"
        );
    }
}

#[test]
fn what_main_declines_to_convert_to_spirv_is_no_finding() {
    let kernel = read(in_project("corpus/findings/workgroup-reduction-scope.mlir"));
    let helper = kernel.replace("kernel attributes", "attributes").replace("%0 = gpu.all_reduce", "// ");
    let helper = helper.replace("} : (i32) -> i32", "");
    for program in [kernel, helper] {
        let checked =
            hunt!("check", "-", "--toolchain", wheel("flydsl"), "--route=gpu-spirv", "--json"; program);
        assert_eq!(checked.json_lines()[0]["verdict"], "unsupported", "{checked:?}");
    }
}
