use std::collections::BTreeSet;

use arbitrary::Unstructured;
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{HuntedDialect, Pipeline, Route};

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
fn a_pass_behind_a_step_of_ours_cannot_be_run_on_the_program_itself() {
    let behind =
        |text: &str| text.parse::<Pipeline>().unwrap().last_pass_behind_ours().map(ToString::to_string);
    assert_eq!(behind("cse,mlir-hunt-acc-partition,sccp").as_deref(), Some("sccp"));
    assert_eq!([behind("cse,sccp"), behind("cse,mlir-hunt-acc-partition")], [None, None]);
}

#[test]
fn a_program_that_was_reduced_to_no_script_is_lowered_without_one() {
    let route = Route::named("tensor-gpu-transform").unwrap();
    let runs_script = |program: &Module| {
        let pipeline = route.draw(&Pipeline::default(), program, &mut Unstructured::new(&[]));
        pipeline.passes.iter().any(|pass| pass.name == "transform-interpreter")
    };
    let mut scripted = Module::default();
    scripted.push(mlir_hunt_ir::Op::new("transform.named_sequence"));
    assert!(runs_script(&scripted) && !runs_script(&Module::default()));
}

#[test]
fn drawn_pipelines_keep_the_required_order_and_reach_every_pass() {
    let route = Route::named("async").unwrap();
    let mut program = Module::default();
    // Each of these has a stage of its own.
    ["vector.mask", "vector.multi_reduction", "memref.realloc"]
        .into_iter()
        .for_each(|name| program.push(mlir_hunt_ir::Op::new(name)));
    let Ok(mlir_hunt_ir::Attribute::Type(tiled)) =
        "memref<4xi8, affine_map<(d0) -> (d0 floordiv 2, d0 mod 2)>>".parse()
    else {
        panic!()
    };
    let tiled = program.new_value(tiled);
    program.push(mlir_hunt_ir::Op::new("memref.alloc").with_results(&[tiled]));
    let draw = |bytes: &[u8]| route.draw(&Pipeline::default(), &program, &mut Unstructured::new(bytes));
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
        let pipeline = draw(&[(); 256].map(|()| next_byte()));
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
        (
            "name = 'r'\nlimits = ['a']\nconditions.a.none_of = ['b']\nconditions.b.any_of = ['a']",
            "depends on itself",
        ),
        ("name = 'r'\nlimits = ['a']\n[conditions.a]", "needs one of `op`"),
        ("name = 'r'\nconditions.a.op.name = ['x.y']", "unknown field `name`"),
        ("name = 'r'\nshare = 0", "nonzero"),
    ] {
        let message = text.parse::<Route>().unwrap_err().to_string();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn an_unknown_condition_is_shown_with_its_line() {
    let error = "name = 'r'\n\n[[stage]]\npasses = ['cse']\nwhen = 'never'".parse::<Route>().unwrap_err();
    assert_eq!(error.line(), Some(5));
}

#[test]
fn a_route_file_states_its_own_conditions() {
    let program: Module = r#"
        "x.loop"() ({ %0 = "x.load"() {volatile} : () -> tensor<2xi8> }) : () -> ()
        "y.print"() : () -> ()"#
        .parse()
        .unwrap();
    for (condition, holds) in [
        ("op.named = ['y.print']", true),
        ("op.named = ['y.prin']", false),
        ("op = { named = ['x.*'], not_named = ['*.lo', 'x.loop'] }", true),
        ("op = { named = ['y.*'], not_named = ['*.print'] }", false),
        ("op = { attribute = ['volatile'], type = ['tensor<*'] }", true),
        ("op = { attribute = ['volatile'], type = ['i8'] }", false),
        ("op = { has_region = true, contains.named = ['x.load'] }", true),
        ("op = { has_region = true, contains.named = ['y.print'] }", false),
        ("op = { named = ['x.loop'], has_region = false }", false),
        ("all_of = ['prints', 'foreign-types']", true),
        ("all_of = ['prints', 'acc-routines']", false),
        ("any_of = ['acc-routines', 'prints']", true),
        ("none_of = ['acc-routines', 'prints']", false),
        // A file's own condition hides a built-in one.
        ("all_of = ['affine-ops']", true),
    ] {
        let text = format!(
            "name = 'r'\nconditions.prints.op.named = ['y.print']\nconditions.affine-ops.all_of = ['prints']\n\
            [conditions.it]\n{condition}\n[[stage]]\npasses = ['cse']\nwhen = 'it'"
        );
        let drawn =
            text.parse::<Route>().unwrap().draw(&Pipeline::default(), &program, &mut Unstructured::new(&[]));
        assert_eq!(drawn.passes.len(), usize::from(holds), "{condition}");
    }
}

#[test]
fn coupled_options_go_by_their_name_in_format_1_too() {
    for key in ["coupled_options", "twins"] {
        let text = format!(
            "name = 'r'\n[[{key}]]\noptions = {{ a = 'x', b = 'y' }}\nchance = 1.0\n[[stage]]\npasses = ['a']\n[[stage]]\npasses = ['b']"
        );
        let route: Route = text.parse().unwrap();
        let drawn = route.draw(&Pipeline::default(), &Module::default(), &mut Unstructured::new(&[]));
        assert_eq!(drawn.to_string(), "builtin.module(a{x},b{y})");
    }
}

#[test]
fn the_default_hunt_has_its_routes_in_the_order_that_seeds_rely_on() {
    let routes = HuntedDialect::defaults().flat_map(|dialect| dialect.weighted_routes());
    let shares: Vec<String> = routes.map(|(route, share)| format!("{} {share}", route.name())).collect();
    let expected = "async 8, shapes 5, cpu 2, gpu 5, gpu-spirv 3, gpu-nvgpu 2, gpu-parallel 2, gpu-unlowered 2, gpu-async 1, \
                    gpu-matmul 1, gpu-swizzle 1, gpu-wmma 1, openmp 1, spirv-index 1, acc-gpu 5, acc-host 5, acc-codegen 4, \
                    tensor 4, tensor-transform 4, tensor-unlowered 2, tensor-async 1, tensor-gpu 1, tensor-gpu-transform 1, affine 3";
    assert_eq!(shares.join(", "), expected);
}
