//! The interpreter judges what is made of generated programs.

use arbitrary::Unstructured;
use mlir_hunt_acc_to_gpu::{call_runtime, make_kernels, without_data_model};
use mlir_hunt_generator::{bytes_for_seed, generate};
use mlir_hunt_interpreter::{DEFAULT_FUEL, Ending, MemoryModel, interpret_with};
use mlir_hunt_ir::Module;
use mlir_hunt_ops::{OpExt, acc, func};

const PROGRAMS: u64 = 300;

/// Each with what `make_kernels` makes of it.
fn programs() -> impl Iterator<Item = (u64, Module, Module)> {
    // The first two rely on passes of MLIR's that run before the lowering.
    const LEFT_OUT: [&str; 3] = ["acc-implicit-data", "acc-defaults", "acc-pointers"];
    const PREFIXES: [&str; 6] =
        ["acc-", "device-", "core-prints", "memref-dynamic-shapes", "cf-loops", "func-"];
    let is_allowed = |name: &str| PREFIXES.iter().any(|it| name.starts_with(it)) && !LEFT_OUT.contains(&name);
    (0..PROGRAMS).map(move |seed| {
        let bytes = bytes_for_seed(seed, 80);
        let program =
            generate(&mut Unstructured::new(&bytes), 80, |feature| is_allowed(feature.name())).module;
        let kernels = make_kernels(&program).unwrap_or_else(|why| panic!("seed {seed}: {why:?}"));
        (seed, program, kernels)
    })
}

fn result(program: &Module, model: MemoryModel) -> Result<(String, Ending), String> {
    let run = interpret_with(program, 2 * DEFAULT_FUEL, model);
    run.ending.map(|ending| (run.output, ending)).map_err(|fault| fault.to_string())
}

#[test]
fn kernels_give_the_programs_result() {
    for (seed, program, kernels) in programs() {
        let expected = result(&program, MemoryModel::Separate).unwrap();
        assert_eq!(result(&kernels, MemoryModel::Separate), Ok(expected), "seed {seed}");
        assert!(!kernels.ops().any(|op| acc::is_compute(op) || op.isa::<acc::Loop>()), "seed {seed}");
    }
}

#[test]
fn without_the_data_model_a_program_that_needs_no_device_memory_keeps_its_result() {
    let mut compared = 0;
    for (seed, program, kernels) in programs() {
        let lowered = without_data_model(&kernels).unwrap();
        assert!(!lowered.ops().any(|op| acc::DIALECT.owns(op)), "seed {seed}");
        let expected = result(&program, MemoryModel::Separate);
        if result(&program, MemoryModel::HostFallback) == expected {
            assert_eq!(result(&lowered, MemoryModel::Separate), expected, "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > PROGRAMS / 4, "{compared}");
}

#[test]
fn calls_to_the_runtime_replace_all_of_acc_and_are_declared_once() {
    for (seed, _, kernels) in programs() {
        let lowered = call_runtime(&kernels).unwrap();
        assert!(!lowered.ops().any(|op| acc::DIALECT.owns(op)), "seed {seed}");
        for call in lowered.ops().filter_map(|op| op.view::<func::Call>()) {
            let callees = lowered.body().iter().filter(|op| op.symbol_name() == call.callee());
            let arities: Vec<usize> =
                callees.map(|callee| callee.function_type().unwrap().inputs.len()).collect();
            assert_eq!(arities, [call.arguments().len()], "seed {seed}");
        }
    }
}
