use std::collections::BTreeSet;

use arbitrary::Unstructured;
use mlir_hunt_generator::{Feature, Program, bytes_for_seed, generate};
use mlir_hunt_ops::{OpExt, acc, arith, gpu, scf};

const HOST: &str = "core- arith- math- index- vector- memref- cf- scf- affine- func- parallel-";

fn program(seed: u64, ops: usize, is_allowed: impl Fn(Feature) -> bool) -> Program {
    generate(&mut Unstructured::new(&bytes_for_seed(seed, ops)), ops, is_allowed)
}

fn has_prefix(feature: Feature, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| feature.name().starts_with(prefix))
}

/// The order of an op's properties means nothing.
fn canonical_text(mut program: Program) -> String {
    program.module.root.walk_mut(&mut |op| {
        let properties = std::mem::take(&mut op.properties);
        let mut sorted: Vec<_> = properties.iter().collect();
        sorted.sort_by_key(|&(name, _)| name);
        sorted.into_iter().for_each(|(name, value)| op.properties.set(name, value.clone()));
    });
    format!("{}{:?}", program.module, program.features)
}

/// Users keep seeds and inputs, and expect the same programs from them. A new dialect or feature never changes these
/// hashes, and nor does a refactoring. Renew them only for a deliberate change to what a released feature generates,
/// which CHANGELOG.md must then announce, or for a change to how the IR is printed.
#[test]
fn stored_seeds_give_the_programs_that_they_gave() {
    let released: BTreeSet<&str> = include_str!("../src/released.txt").lines().collect();
    let hash_with = |prefixes: &str| {
        let is_allowed =
            |it: Feature| released.contains(it.name()) && has_prefix(it, &format!("{HOST} {prefixes}"));
        let texts =
            (0..300).map(|seed| canonical_text(program(seed, [30, 100, 250][seed as usize % 3], is_allowed)));
        let fnv1a = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        format!("{:016x}", texts.flat_map(String::into_bytes).fold(0xCBF2_9CE4_8422_2325, fnv1a))
    };
    let sets = [
        "async-",
        "gpu- kernel- token-",
        "async- gpu- kernel- token- unlowered-",
        "offload- gpu-libdevice",
        "acc- device-",
        "acc- async- gpu- kernel- token- offload-",
    ];
    assert_eq!(
        sets.map(hash_with),
        [
            "3dcd64b1eb26d7e1",
            "513d9dbb3e62c322",
            "d3b61d9f0808f6b4",
            "f1b9030419085fff",
            "a0316d36e67661a5",
            "5f91cd5418ddfd66"
        ]
    );
}

#[test]
fn no_two_features_have_one_name() {
    assert_eq!(Feature::all().map(Feature::name).collect::<BTreeSet<_>>().len(), Feature::all().count());
}

#[test]
fn a_program_has_only_features_that_are_allowed() {
    for seed in 0..300 {
        let allowed: BTreeSet<Feature> =
            Feature::all().zip(seed..).filter(|(_, turn)| turn % 3 > 0).map(|(it, _)| it).collect();
        assert!(program(seed, 100, |it| allowed.contains(&it)).features.is_subset(&allowed), "seed {seed}");
    }
}

#[test]
fn openacc_programs_have_no_tasks() {
    for seed in 0..200 {
        assert!(program(seed, 100, |_| true).module.ops().all(|op| op.dialect() != "async"), "seed {seed}");
    }
}

#[test]
fn even_the_smallest_program_for_a_device_has_work_for_it() {
    for seed in 0..50 {
        let module = |prefix| program(seed, 0, |it| has_prefix(it, prefix)).module;
        assert!(module("gpu-kernels").ops().any(|op| op.isa::<gpu::AnyLaunch>()));
        assert!(module("offload-nests").ops().any(|op| op.isa::<scf::Parallel>()));
        assert!(module("acc-compute").ops().any(acc::is_compute));
    }
}

#[test]
fn a_kernel_calls_the_math_library_only_with_libdevice() {
    let calls_library = |has_libdevice: bool| {
        (0..1000).any(|seed| {
            let is_allowed = |it: Feature| {
                has_prefix(it, "core-floats arith-float gpu-kernels") || has_libdevice && it.needs_libdevice()
            };
            let module = program(seed, 100, is_allowed).module;
            module
                .ops()
                .filter(|op| op.isa::<gpu::Launch>())
                .flat_map(|op| op.walk())
                .any(|op| op.isa::<arith::RemF>())
        })
    };
    assert_eq!([true, false].map(calls_library), [true, false]);
}
