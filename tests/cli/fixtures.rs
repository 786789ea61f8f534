//! Programs that say in their comments what must become of them.

use std::process::Command;

use crate::{PROGRAM, finish, hunt, in_project, read};

pub fn parts(file: &str) -> Vec<String> {
    read(in_project(file)).split("// -----\n").map(str::to_owned).collect()
}

/// MLIR never destroys a stream that only another waits for.
pub fn joins_streams(program: &str) -> bool {
    program.contains("gpu.wait async [")
}

pub fn expected_output(program: &str) -> Vec<&str> {
    program.lines().filter_map(|line| Some(line.split_once("// > ")?.1)).collect()
}

/// The first line that has `marker`, and what follows it there.
pub fn marked<'t>(text: &'t str, marker: &str) -> Option<(usize, &'t str)> {
    text.lines().zip(1..).find_map(|(line, number)| Some((number, line.split_once(marker)?.1)))
}

#[test]
fn defined_programs_print_the_same_interpreted_and_compiled() {
    for program in [parts("tests/programs/defined.mlir"), parts("tests/programs/gpu-defined.mlir")].concat() {
        let expected = expected_output(&program);
        assert!(!expected.is_empty());
        for finished in [
            hunt!("interpret", "-"; program),
            hunt!("run", "-", "-O0"; program),
            hunt!("run", "-", "-O3", "--schedule", "5"; program),
            // MLIR's own runtime has no GPU.
            if program.contains("gpu.") {
                hunt!("run", "-", "--schedule", "1"; program)
            } else {
                hunt!("run", "-", "--stock-runtime"; program)
            },
        ] {
            assert_eq!(
                (finished.status, finished.out.lines().map(str::trim_end).collect()),
                (0, expected.clone()),
                "{finished:?}"
            );
        }
        let verdict = if joins_streams(&program) { "-: finding: leak in gpu-to-llvm\n" } else { "-: ok\n" };
        assert!(hunt!("check", "-", "--stock-runtime"; program).out.starts_with(verdict), "{program}");
    }
}

#[test]
fn programs_on_tensors_keep_their_results_down_to_compiled_code() {
    const BUFFERIZE: &str = "func.func(linalg-generalize-named-ops),convert-elementwise-to-linalg,\
        one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline,\
        convert-bufferization-to-memref,convert-linalg-to-loops,scf-forall-to-for";
    for program in parts("tests/programs/tensor-defined.mlir") {
        let expected = expected_output(&program);
        let interpreted = hunt!("interpret", "-"; program);
        assert_eq!(
            interpreted.out.lines().map(str::trim_end).collect::<Vec<_>>(),
            expected,
            "{interpreted:?}"
        );
        if !program.contains("// No pass bufferizes") {
            let checked = hunt!("check", "-", "--passes", BUFFERIZE; program);
            assert!(checked.out.starts_with("-: ok\n"), "{program}{checked:?}");
        }
    }
}

#[test]
fn programs_on_vectors_print_what_they_say_and_keep_it_where_a_route_lowers_them() {
    for program in parts("tests/programs/vector-defined.mlir") {
        let expected = expected_output(&program);
        let interpreted = hunt!("interpret", "-"; program);
        assert_eq!(Vec::from_iter(interpreted.out.lines().map(str::trim_end)), expected, "{interpreted:?}");
        let checked = hunt!("check", "-"; program);
        let is_beyond_routes = ["vector.scan", "tensor<", "f8E"].iter().any(|it| program.contains(it));
        assert_eq!(checked.status, if is_beyond_routes { 3 } else { 0 }, "{program}{checked:?}");
    }
}

#[test]
fn what_bufferization_or_a_lowering_may_decide_has_no_result() {
    for program in parts("tests/programs/tensor-open.mlir") {
        let json = &hunt!("check", "-", "--json", "--passes=canonicalize"; program).json_lines()[0];
        assert_eq!(json["verdict"], "undefined", "{program}{json}");
    }
}

#[test]
fn undefined_programs_are_reported_with_their_lines() {
    for program in ["", "gpu-", "acc-", "tensor-"]
        .iter()
        .flat_map(|dialect| parts(&format!("tests/programs/{dialect}undefined.mlir")))
    {
        let (line, expectation) = marked(&program, " // ! ").unwrap();
        let (verdict, message) = expectation.split_once(": ").unwrap();
        let finished = hunt!("check", "-", "--json"; program);
        let [json] = &finished.json_lines()[..] else { panic!("{finished:?}") };
        assert_eq!((finished.status, json["verdict"].as_str()), (3, Some(verdict)), "{program}{json}");
        assert!(json["message"].as_str().unwrap().contains(message), "{program}{json}");
        let lines = [Some(line), marked(&program, " // ^").map(|(line, _)| line)];
        for (position, line) in lines.into_iter().flatten().enumerate() {
            assert!(
                json["positions"][position].as_str().unwrap().starts_with(&format!("-:{line}:")),
                "{program}{json}"
            );
        }
    }
}

#[test]
fn the_corpus_gets_the_verdicts_in_its_headers() {
    let mut checked = 0;
    for entry in std::fs::read_dir(in_project("corpus/programs")).unwrap() {
        let path = entry.unwrap().path();
        let text = read(&path);
        let header = |key: &str| marked(&text, &format!("// {key}: ")).map(|(_, value)| value);
        let finished = hunt!(
            "check",
            path,
            "--json",
            "--route",
            header("route").unwrap(),
            "--passes",
            header("passes").unwrap_or("")
        );
        let json = &finished.json_lines()[0];
        assert_eq!(
            ["verdict", "kind", "pass"].map(|key| json[key].as_str()),
            ["verdict", "kind", "pass"].map(header),
            "{json}"
        );
        if let Some(prints) = header("prints") {
            assert_eq!(hunt!("interpret", path).out.trim_end().replace('\n', " "), prints, "{path:?}");
        }
        checked += 1;
    }
    assert!(checked >= 23);
}

#[test]
fn each_root_cause_shows_as_the_manual_says() {
    let manual = read(in_project("docs/findings.md"));
    let rows: Vec<Vec<&str>> = manual
        .lines()
        .filter(|line| line.contains("(../corpus/findings/"))
        .map(|row| row.split(" | ").collect())
        .collect();
    assert_eq!(rows.len(), std::fs::read_dir(in_project("corpus/findings")).unwrap().count());
    for row in rows {
        let text = read(in_project(row[0].split_once("(../").unwrap().1.trim_end_matches(')')));
        let flags = marked(&text, "// check: ").unwrap().1.split(' ');
        let checked =
            finish(Command::new(PROGRAM).args(["check", "-", "--json"]).args(flags), text.as_bytes());
        let (json, cause) =
            (&checked.json_lines()[0], marked(&text, "// cause: ").or(marked(&text, "// debatable: ")));
        assert!(row[5].contains(cause.unwrap().1), "{}: run scripts/list-findings.sh", row[0]);
        assert_eq!([&json["pass"], &json["kind"]], [row[1].trim_matches('`'), row[2]], "{}: {json}", row[0]);
    }
}

#[test]
fn the_checking_runtime_finds_what_the_interpreter_finds() {
    let finished = hunt!("run", in_project("corpus/programs/async-refcount-return-twice.mlir"));
    assert_eq!((finished.status, finished.out.as_str()), (1, "7\n"));
    assert!(
        finished.err.contains("an async value is used after its last reference is dropped"),
        "{finished:?}"
    );
}

/// The route claims that a pass which does nothing counts references.
#[test]
fn a_pass_that_leaves_references_behind_is_blamed_for_the_leak() {
    let scratch = tempfile::tempdir().unwrap();
    let route = scratch.path().join("careless.toml");
    let stages =
        "[[stage]]\npasses = ['async-func-to-async-runtime']\n[[stage]]\npasses = ['async-to-async-runtime']
        [[stage]]\npasses = ['strip-debuginfo']\ncounts_references = true
        [[stage]]\npasses = ['convert-async-to-llvm']\nlowers = ['async.']";
    std::fs::write(&route, format!("name = 'careless'\nthen = 'tail'\n{stages}")).unwrap();
    let json = &hunt!("check", in_project("corpus/programs/async-basic.mlir"), "--json", "--route", route)
        .json_lines()[0];
    assert_eq!([&json["kind"], &json["pass"]], ["leak", "strip-debuginfo"]);
}

/// The interpreter cannot follow the first, which frees a view. The second then puts that on the stack.
#[test]
fn of_two_passes_that_a_fault_needs_the_later_is_blamed() {
    let program = "func.func @main() { %m = memref.alloc() : memref<1x1xi32> memref.dealloc %m : memref<1x1xi32> return }";
    let passes = "--passes=flatten-memref,func.func(promote-buffers-to-stack)";
    let json = &hunt!("check", "-", "--json", "--route=cpu", passes; program).json_lines()[0];
    assert_eq!([&json["pass"], &json["evidence"]], ["promote-buffers-to-stack", "execution"]);
}

#[test]
fn a_launch_that_only_a_run_refuses_is_blamed_on_the_pass_that_made_it() {
    let program =
        parts("tests/programs/debatable.mlir").into_iter().find(|it| it.contains("iterations wraps"));
    let passes = "--passes=func.func(gpu-map-parallel-loops),func.func(convert-parallel-loops-to-gpu)";
    let json =
        &hunt!("check", "-", "--json", "--route=gpu-parallel", passes; program.unwrap()).json_lines()[0];
    assert_eq!([&json["pass"], &json["evidence"]], ["convert-parallel-loops-to-gpu", "execution"]);
}

/// Inlining a lowered coroutine breaks it, which shows only in LLVM.
#[test]
fn a_fault_below_the_interpreter_is_blamed_by_elimination() {
    let passes = "async-func-to-async-runtime,async-to-async-runtime,async-runtime-ref-counting,convert-async-to-llvm,cse,inline,cse";
    let json = &hunt!("check", in_project("corpus/programs/async-basic.mlir"), "--json", "--passes", passes)
        .json_lines()[0];
    assert_eq!(
        [&json["pass"], &json["elimination"]],
        ["inline", "the program runs correctly without this pass"]
    );
}
