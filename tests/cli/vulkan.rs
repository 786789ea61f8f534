//! SPIR-V, in the interpreter and on lavapipe.

use std::process::Command;

use crate::fixtures::expected_output;
use crate::{PROGRAM, finish, hunt, in_project, read};

fn program() -> String {
    read(in_project("tests/programs/spirv-defined.mlir"))
}

#[test]
fn a_kernel_prints_the_same_interpreted_and_on_a_driver() {
    let program = program();
    for finished in [hunt!("interpret", "-"; program), hunt!("run", "-", "--device=vulkan"; program)] {
        assert_eq!(Vec::from_iter(finished.out.lines()), expected_output(&program), "{finished:?}");
    }
    assert_eq!(hunt!("check", "-", "--device=vulkan"; program).out, "-: ok\n");
}

#[test]
fn a_kernel_for_other_subgroups_is_only_interpreted() {
    let program = program().replace("subgroup_size = 8", "subgroup_size = 16");
    assert_eq!(hunt!("check", "-"; program).out, "-: ok\n");
    let insisted = hunt!("check", "-", "--device=vulkan"; program);
    assert!(insisted.status == 3 && insisted.out.contains("lanes, and not 16"), "{insisted:?}");
}

#[test]
fn a_machine_without_vulkan_gets_a_note() {
    let without = |device: &str| {
        let mut command = Command::new(PROGRAM);
        finish(
            command.args(["check", "-", "--device", device]).env("VK_ICD_FILENAMES", "none.json"),
            program().as_bytes(),
        )
    };
    let (free, asked) = (without("auto"), without("vulkan"));
    assert!(free.status == 0 && free.err.contains("SPIR-V is only interpreted"), "{free:?}");
    assert!(asked.status == 4 && asked.err.contains("cannot use Vulkan"), "{asked:?}");
}

#[test]
fn an_invalid_binary_is_mlirs_fault_and_not_the_drivers() {
    let program = program().replace("gpu.subgroup_reduce add %w :", "gpu.all_reduce add %w {} :");
    let verdict = &hunt!("check", "-", "--json"; program).json_lines()[0];
    assert_eq!(
        (&verdict["kind"], &verdict["pass"]),
        (&"invalid-ir".into(), &"convert-gpu-to-spirv".into()),
        "{verdict}"
    );
}
