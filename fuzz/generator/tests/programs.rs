use std::collections::BTreeSet;

use arbitrary::Unstructured;
use mlir_hunt_generator::{Feature, Program, bytes_for_seed, generate};
use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret};

const GPU_PREFIXES: [&str; 7] =
    ["gpu-", "kernel-", "token-", "unlowered-", "offload-", "managed-", "mapping-"];

/// The features of each route whose kernels keep to a target of their own.
const OTHER_TARGETS: [&str; 5] = [
    "matrix- wmma-",
    "matrix- nvgpu-",
    "matrix- swizzle- nvgpu-fragments nvgpu-copies",
    "matrix-transposes cores-",
    "spirv- core- arith- scf- vector- gpu-kernels gpu-transfers kernel-grids kernel-odd kernel-ids kernel-s kernel-a",
];

fn has_prefix(feature: Feature, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| feature.name().starts_with(prefix))
}

fn is_for_another_target(feature: Feature) -> bool {
    has_prefix(feature, "matrix- wmma- nvgpu- swizzle- cores- spirv-")
}

fn is_for_acc(feature: Feature) -> bool {
    ["acc-", "device-", "explicit-"].iter().any(|prefix| feature.name().starts_with(prefix))
}

fn is_for_gpu(feature: Feature) -> bool {
    GPU_PREFIXES.iter().any(|prefix| feature.name().starts_with(prefix))
}

/// The interpreter needs MLIR's lowering for `tosa`, and other targets have a test of their own.
fn interpretable() -> impl Iterator<Item = Feature> {
    Feature::all().filter(|&feature| is_interpretable(feature))
}

fn is_interpretable(feature: Feature) -> bool {
    !feature.name().starts_with("tosa-") && !is_for_another_target(feature)
}

fn program_with(seed: u64, ops: usize, is_allowed: impl Fn(Feature) -> bool) -> Program {
    generate(&mut Unstructured::new(&bytes_for_seed(seed, ops)), ops, |it| {
        is_interpretable(it) && is_allowed(it)
    })
}

fn program(seed: u64, ops: usize) -> Program {
    program_with(seed, ops, |feature| !is_for_gpu(feature) && !is_for_acc(feature))
}

/// Most leave out what the routes do, and one in eight has everything.
fn gpu_program(seed: u64, ops: usize) -> Program {
    let absent: &[&str] = match seed % 8 {
        0 => &[],
        1 => &["async-", "offload-"],
        2 => &["token-", "unlowered-", "offload-"],
        3 => &["async-", "gpu-", "parallel-"],
        _ => &["async-", "unlowered-", "offload-", "managed-", "mapping-"],
    };
    program_with(seed, ops, |feature| {
        !is_for_acc(feature) && !absent.iter().any(|prefix| feature.name().starts_with(prefix))
    })
}

fn acc_program(seed: u64, ops: usize) -> Program {
    program_with(seed, ops, |feature| !is_for_gpu(feature) && !feature.name().starts_with("async-"))
}

fn assert_defined(program: &Program, what: &str) -> String {
    let run = interpret(&program.module, DEFAULT_FUEL);
    if run.ending.is_err() {
        // Again through text, so that the fault has a line.
        let text = program.module.to_string();
        panic!("{what}: {:?}\n{text}", interpret(&text.parse().unwrap(), DEFAULT_FUEL).ending);
    }
    run.output
}

#[test]
fn ten_thousand_programs_are_defined_and_reach_every_feature() {
    let (mut features, mut silent) = (BTreeSet::new(), 0);
    for seed in 0..10_000 {
        let program = program(seed, [30, 100, 100, 250][seed as usize % 4]);
        silent += usize::from(assert_defined(&program, &format!("seed {seed}")).is_empty());
        features.extend(program.features);
    }
    assert_eq!(
        features,
        interpretable().filter(|&feature| !is_for_gpu(feature) && !is_for_acc(feature)).collect()
    );
    assert!(silent < 300, "{silent} programs print nothing");
}

#[test]
fn ten_thousand_gpu_programs_are_defined_and_reach_every_feature() {
    let (mut features, mut silent) = (BTreeSet::new(), 0);
    for seed in 0..10_000 {
        let program = gpu_program(seed, [30, 100, 200][seed as usize % 3]);
        silent += usize::from(assert_defined(&program, &format!("seed {seed}")).is_empty());
        features.extend(program.features);
    }
    assert_eq!(features, interpretable().filter(|&feature| !is_for_acc(feature)).collect());
    assert!(silent < 300, "{silent} programs print nothing");
}

#[test]
fn ten_thousand_acc_programs_are_defined_and_reach_every_feature() {
    let (mut features, mut silent) = (BTreeSet::new(), 0);
    for seed in 0..10_000 {
        let program = acc_program(seed, [30, 100, 200][seed as usize % 3]);
        silent += usize::from(assert_defined(&program, &format!("seed {seed}")).is_empty());
        features.extend(program.features.into_iter().filter(|&feature| is_for_acc(feature)));
    }
    assert_eq!(features, Feature::all().filter(|&feature| is_for_acc(feature)).collect());
    assert!(silent < 300, "{silent} programs print nothing");
}

/// They are costly to interpret, so a run takes few unless `PROGRAMS` says otherwise.
#[test]
fn programs_for_tensor_cores_and_spirv_are_defined_and_reach_every_feature() {
    let (count, mut features) =
        (std::env::var("PROGRAMS").map_or(150, |it| it.parse().unwrap()), BTreeSet::new());
    for prefixes in OTHER_TARGETS {
        for seed in 0..count {
            let program = generate(&mut Unstructured::new(&bytes_for_seed(seed, 60)), 60, |it| {
                has_prefix(it, prefixes)
            });
            assert!(
                !assert_defined(&program, &format!("seed {seed} of {prefixes}")).is_empty()
                    || prefixes.contains("core-")
            );
            features.extend(program.features.into_iter().filter(|&feature| is_for_another_target(feature)));
        }
    }
    assert_eq!(features, Feature::all().filter(|&feature| is_for_another_target(feature)).collect());
}

#[test]
fn input_that_runs_out_anywhere_gives_a_defined_program() {
    for length in 0..600 {
        let bytes = &bytes_for_seed(length, 100)[..length as usize];
        assert_defined(
            &generate(&mut Unstructured::new(bytes), 100, |it| {
                is_interpretable(it) && (length % 3 == 0 || !is_for_acc(it))
            }),
            &format!("length {length}"),
        );
    }
}

#[test]
fn programs_have_about_the_size_asked_for() {
    for ops in [100, 1000] {
        // The loops that observe tensors, and a script, come on top.
        for (absent, most) in [("acc device tensor linalg packing transform", 13), ("acc device", 17)] {
            let is_allowed = |it: Feature| !absent.split(' ').any(|prefix| it.name().starts_with(prefix));
            let size = |seed: u64| {
                let program = program_with(seed, ops, |it| {
                    is_allowed(it) && (seed.is_multiple_of(2) || !is_for_gpu(it))
                });
                program.module.ops().count()
            };
            let mean = (0..100).map(size).sum::<usize>() / 100;
            assert!((ops * 8 / 10..ops * most / 10).contains(&mean), "{mean} ops for {ops}");
        }
    }
}

#[test]
fn features_that_are_not_allowed_are_absent() {
    for seed in 0..300 {
        let program = program_with(seed, 100, |feature| !feature.name().starts_with("async-"));
        assert!(program.module.ops().all(|op| op.dialect() != "async"));
    }
}

/// The share of a program's ops, each with the one before it, that another has too.
fn likeness(a: &Program, b: &Program) -> f64 {
    let pairs = |program: &Program| {
        let names: Vec<_> = program.module.ops().map(|op| op.name.clone()).collect();
        names.windows(2).map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    let (own, mut others) = (pairs(a), pairs(b));
    let is_shared =
        |pair: &&Vec<_>| others.iter().position(|it| it == *pair).map(|at| others.swap_remove(at)).is_some();
    own.iter().filter(is_shared).count() as f64 / own.len() as f64
}

#[test]
fn a_small_change_to_the_bytes_is_a_small_change_to_the_program() {
    let from = |bytes: &[u8]| {
        generate(&mut Unstructured::new(bytes), 150, |it| {
            !is_for_gpu(it) && !is_for_acc(it) && !is_for_another_target(it)
        })
    };
    let median_after = |change: &dyn Fn(&mut Vec<u8>, usize)| {
        let likenesses = (0..300).filter_map(|seed| {
            // The first gene has the features, and the program ends with the bytes.
            let mut bytes = bytes_for_seed(seed, 0)[..16 * 14].to_vec();
            let before = from(&bytes);
            change(&mut bytes, 16 + seed as usize * 7 % 100);
            Some(likeness(&before, &from(&bytes))).filter(|&likeness| likeness < 1.0)
        });
        let mut likenesses: Vec<f64> = likenesses.collect();
        likenesses.sort_by(f64::total_cmp);
        likenesses[likenesses.len() / 2]
    };
    let small = [
        median_after(&|bytes, at| bytes[at] ^= 0x11),
        median_after(&|bytes, at| _ = bytes.remove(at)),
        median_after(&|bytes, at| bytes.insert(at, 7)),
    ];
    let whole = median_after(&|bytes, _| bytes[16..].iter_mut().for_each(|byte| *byte ^= 1));
    assert!(small.iter().all(|&likeness| likeness > 0.7) && whole < 0.55, "{small:?} {whole}");
}
