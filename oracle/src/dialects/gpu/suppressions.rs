//! The tests of the suppressions that are about `gpu`.

use mlir_hunt_interpreter::FaultKind;
use mlir_hunt_ir::Module;
use mlir_hunt_ops::{OpExt, gpu};

use crate::expected::Expected;
use crate::suppression::{Blamed, WrongOutput};
use crate::{Case, Role};

pub fn op_not_on_target(it: &Blamed) -> Option<String> {
    let is_about_the_chip = ["sm_", "SM version"].iter().any(|words| it.finding.message.contains(words));
    (it.pass().has_role(Role::AttachesTarget) && is_about_the_chip)
        .then(|| "the program has an op that the target lacks".to_owned())
}

fn adds_launches(it: &WrongOutput) -> bool {
    let count = |module: &Module| module.ops().filter(|op| op.isa::<gpu::AnyLaunch>()).count();
    super::may_map_loops(it.pass) && count(it.after) > count(it.before)
}

pub fn mapped_host_code(it: &WrongOutput) -> Option<&'static str> {
    (matches!(it.fault, Some(FaultKind::HostOnly | FaultKind::Device)) && adds_launches(it))
        .then_some("it is given a loop that needs the host, or the host's stack or globals")
}

pub fn unchecked_sizes(it: &WrongOutput) -> Option<&'static str> {
    (it.fault == Some(FaultKind::Launch) && it.pass.name == "convert-affine-for-to-gpu")
        .then_some("it is given a loop without iterations")
}

pub fn vectors_of_one_thread(it: &WrongOutput) -> Option<&'static str> {
    (it.pass.has_role(Role::DistributesVectors) && it.facts.gpu.has_failed_meeting)
        .then_some("it is given a product that is not the same in all lanes of a whole subgroup")
}

pub fn leaves_streams_open(case: &Case, expected: &Expected) -> bool {
    expected.facts.gpu.leaves_streams_open && case.execution.is_some()
}
