//! One finding for each cause, one cause in each finding, and no finding without a cause.

use std::fs;

use itertools::Itertools;
use mlir_hunt_oracle::{Case, Device, ExecutionPlan, OptLevel, Oracle, Source};

use crate::fixtures::marked;
use crate::{findings, hunt, in_project, json, read, route_flag, route_of, worker};

#[test]
fn no_two_causes_of_the_corpus_are_taken_for_one_unless_a_case_says_so() {
    let (mut oracle, mut identities, mut admitted) = (Oracle::new(worker()), Vec::new(), Vec::new());
    for entry in fs::read_dir(in_project("corpus/findings")).unwrap() {
        let (path, text) = entry.map(|it| (it.path(), read(it.path()))).unwrap();
        let others = marked(&text, "// taken-for: ").into_iter().flat_map(|(_, names)| names.split(' '));
        admitted.extend(others.map(|name| [path.clone(), path.with_file_name(format!("{name}.mlir"))]));
        let route = route_of(&text);
        let source = Source::whole(text.as_bytes());
        let plan = ExecutionPlan { device: Some(Device::Sim), ..ExecutionPlan::at(OptLevel::O0) };
        let passes = source.embedded_pipeline().unwrap().unwrap_or_default();
        let case = Case::complete(oracle.read(&source).unwrap(), route, passes, plan);
        // A few show only when they are optimised, or depend on freed memory.
        let Some(finding) = oracle.confirm(&case).unwrap().into_finding() else { continue };
        identities.push((path, finding.signature(&case), finding.cause(&case)));
    }
    assert!(identities.len() > 100);
    let mut confused = Vec::new();
    for ((a, a_signature, a_cause), (b, b_signature, b_cause)) in identities.iter().tuple_combinations() {
        let are_one =
            a_signature == b_signature || a_cause.stands_for(b_cause) || b_cause.stands_for(a_cause);
        if are_one != admitted.iter().any(|pair| [[a, b], [b, a]].contains(&pair.each_ref())) {
            confused.push(format!("{a:?} {a_cause:?}\n{b:?} {b_cause:?}"));
        }
    }
    assert!(confused.is_empty(), "{}", confused.join("\n\n"));
}

#[test]
fn a_duplicate_is_recognised_by_a_merge_and_by_a_later_run() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, second, merged] = ["first", "second", "merged"].map(|name| scratch.path().join(name));
    // One pattern lowers `arith.addui_extended` in either pass.
    let seed = scratch.path().join("seed.mlir");
    let program = "func.func @f(%i: index) -> index {\n%sum, %carry = arith.addui_extended %i, %i : index, i1\nreturn %sum : index\n}";
    fs::write(&seed, program).unwrap();
    let hunt_in = |out, passes, number| {
        hunt!(
            "fuzz",
            "-j1",
            "--cases=4",
            "--route=cpu",
            "--seeds",
            seed,
            "--passes",
            passes,
            "--seed",
            number,
            "--out",
            out
        )
    };
    let passes_of = |out| {
        let records = findings(out).into_iter().map(|folder| json(folder.join("finding.json")));
        let is_it = |record: &serde_json::Value| record["rewrite"] == "AddUIExtendedOpLowering";
        records
            .filter(is_it)
            .map(|it| (it["pass"].as_str().unwrap().to_owned(), it["hits"].as_u64().unwrap()))
            .collect_vec()
    };
    hunt_in(&first, "convert-to-llvm", "1");
    hunt_in(&second, "convert-arith-to-llvm", "2");
    let [(a, a_hits), (b, b_hits)] = [&first, &second].map(|out| passes_of(out).remove(0));
    assert_ne!(a, b);
    hunt!("merge", "--out", merged, first, second);
    assert_eq!(passes_of(&merged).into_iter().map(|(_, hits)| hits).collect_vec(), [a_hits + b_hits]);
    hunt_in(&first, "convert-arith-to-llvm", "2");
    assert_eq!(passes_of(&first), [(a, a_hits + b_hits)]);
}

#[test]
fn what_only_looks_like_a_fault_is_no_finding() {
    for entry in fs::read_dir(in_project("corpus/no-fault")).unwrap() {
        let (path, text) = entry.map(|it| (it.path(), read(it.path()))).unwrap();
        let checked = hunt!("check", path, route_flag(&text));
        assert!(matches!(checked.status, 0 | 3), "{checked:?}");
    }
}
