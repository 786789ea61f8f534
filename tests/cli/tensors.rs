//! Programs on tensors: those of public reports, and generated ones.

use std::collections::BTreeSet;
use std::fs;

use arbitrary::Unstructured;
use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_generator::bytes_for_seed;
use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret};
use mlir_hunt_oracle::{Oracle, Pipeline, Route};

use crate::{hunt, in_project, read, worker};

#[test]
fn each_reported_program_gets_its_verdict_and_its_pass_and_is_reduced() {
    for entry in fs::read_dir(in_project("corpus/reported")).unwrap() {
        let (path, text) = entry.map(|it| (it.path(), read(it.path()))).unwrap();
        let header = |key| text.lines().find_map(|line| line.strip_prefix(&format!("// {key}: ")));
        let passes = header("passes").unwrap();
        let json = &hunt!("check", "--json", path, "--passes", passes).json_lines()[0];
        assert_eq!(
            [json["verdict"].as_str(), json["pass"].as_str()],
            [header("verdict"), header("pass")],
            "{json}"
        );
        if header("pass").is_some() {
            let reduced = hunt!("reduce", path, "--passes", passes);
            assert_eq!(
                hunt!("check", "-", "--json"; reduced.out).json_lines()[0]["pass"],
                json["pass"],
                "{reduced:?}"
            );
        }
    }
}

#[test]
fn generated_programs_are_defined() {
    let route = Route::named("tensor-unlowered").unwrap();
    for seed in 0..2000 {
        let ending = interpret(&program_for_seed(&route, seed, 100, false).module, DEFAULT_FUEL).ending;
        assert!(ending.is_ok(), "seed {seed}: {ending:?}");
    }
}

#[test]
fn each_pass_that_only_these_routes_have_changes_some_generated_program() {
    let (own, others): (Vec<_>, Vec<_>) =
        Route::built_in().iter().partition(|route| route.needs_dialect("tensor"));
    let names = |routes: &[&std::sync::Arc<Route>]| -> BTreeSet<String> {
        routes.iter().flat_map(|route| route.all_passes()).map(|pass| pass.name).collect()
    };
    let (mut idle, mut oracle) = (&names(&own) - &names(&others), Oracle::new(worker()));
    for (seed, &route) in (0..20_000).zip(own.iter().cycle()) {
        let program = program_for_seed(route, seed, 100, false).module;
        let bytes = bytes_for_seed(seed, 0);
        let pipeline = route.draw(&Pipeline::default(), &program, &mut Unstructured::new(&bytes));
        let mut after =
            |count| oracle.apply(&program, &pipeline.passes[..count]).ok().map(|it| it.to_string());
        for (step, pass) in pipeline.passes.iter().enumerate() {
            if idle.contains(&pass.name) && after(step + 1).is_some_and(|output| after(step) != Some(output))
            {
                idle.remove(&pass.name);
            }
        }
        if idle.is_empty() {
            return;
        }
    }
    panic!("{idle:?}");
}
