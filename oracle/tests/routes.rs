use std::collections::BTreeSet;

use arbitrary::Unstructured;
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Pipeline, Route};

#[test]
fn a_pipeline_is_flattened_and_keeps_its_options() {
    let text = "builtin.module( cse, func.func(a{x=1,2 y={b, c}}, d), inline{default-pipeline='e,f' } )";
    let flat = "builtin.module(cse,func.func(a{x=1,2 y={b, c}}),func.func(d),inline{default-pipeline='e,f'})";
    assert_eq!(text.parse::<Pipeline>().unwrap().to_string(), flat);
    assert_eq!(flat.parse::<Pipeline>().unwrap().to_string(), flat);
    for bad in ["a(", "a)", "a{x='}", "a b", "a{x}b", "{x}", &"a(".repeat(100_000)] {
        assert!(bad.parse::<Pipeline>().is_err());
    }
}

#[test]
fn drawn_pipelines_keep_the_required_order_and_reach_every_pass() {
    let route = Route::named("async").unwrap();
    let draw =
        |bytes: &[u8]| route.draw(&Pipeline::default(), &Module::default(), &mut Unstructured::new(bytes));
    let required = |pipeline: &Pipeline| -> Vec<String> {
        let steps = (0..pipeline.passes.len()).filter(|&step| !route.is_optional(pipeline, step));
        steps.map(|step| pipeline.passes[step].name.replace("policy-based-", "")).collect()
    };
    let (plainest, mut state, mut seen) = (draw(&[]), 1u64, BTreeSet::new());
    assert_eq!(required(&plainest).len(), plainest.passes.len());
    for _ in 0..2000 {
        let mut next_byte = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 56) as u8
        };
        let pipeline = draw(&[(); 128].map(|()| next_byte()));
        assert_eq!(required(&pipeline), required(&plainest));
        seen.extend(pipeline.passes.into_iter().map(|pass| pass.name));
    }
    assert_eq!(seen, route.all_passes().into_iter().map(|pass| pass.name).collect());
    assert!(seen.iter().all(|name| !name.starts_with("test-")));
}

#[test]
fn a_bad_route_says_what_is_wrong() {
    for (text, complaint) in [
        ("name = 'r'\nthen = 'nowhere'", "`nowhere`"),
        ("name = 'r'\n[[stage]]\npools = ['absent']", "no pool `absent`"),
        ("name = 'r'\n[[stage]]\npasses = ['cse']\nchance = 2.0", "from 0 to 1"),
        ("name = 'r'\n[[stage]]\npasses = ['cse,cse']", "exactly one pass"),
        ("name = 'r'\nlimits = ['unheard-of']", "unknown condition `unheard-of`"),
    ] {
        let message = text.parse::<Route>().unwrap_err().to_string();
        assert!(message.contains(complaint), "{message}");
    }
}
