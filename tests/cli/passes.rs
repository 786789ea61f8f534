//! The passes of the routes have work to do.

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_generator::{Gene, bytes_for_seed};
use mlir_hunt_oracle::{HuntedDialect, Oracle, Pipeline, Route};

use crate::worker;

fn passes_of(route: &Route) -> BTreeSet<String> {
    route.all_passes().into_iter().filter(|pass| !pass.is_ours()).map(|pass| pass.name).collect()
}

#[test]
fn the_hunted_routes_have_160_passes_and_each_changes_some_generated_program() {
    let hunted = HuntedDialect::all().into_iter().flat_map(|dialect| dialect.routes);
    let routes = Vec::from_iter(hunted.filter(|route| route.needed_pass().is_none()));
    let (mut idle, mut oracle) =
        (BTreeSet::from_iter(routes.iter().flat_map(|it| passes_of(it))), Oracle::new(worker()));
    let count = idle.len();
    for (seed, route) in (0..60_000).zip(routes.iter().cycle()) {
        if passes_of(route).is_disjoint(&idle) {
            continue;
        }
        let program = program_for_seed(route, seed, 100, false).module;
        let choices = Gene::take(&mut Unstructured::new(&bytes_for_seed(seed, 0))).unfold(256);
        let pipeline = route.draw(&Pipeline::default(), &program, &mut Unstructured::new(&choices));
        for (step, pass) in pipeline.passes.iter().enumerate() {
            // Some change only locations.
            let mut after = |count| {
                oracle.with_shared_contexts(|it| it.show_located(&program, &pipeline.passes[..count])).ok()
            };
            if idle.contains(&pass.name) && after(step + 1).is_some_and(|output| after(step) != Some(output))
            {
                idle.remove(&pass.name);
            }
        }
    }
    assert!(idle.is_empty() && count >= 160, "of {count}, these are idle: {idle:?}");
}
