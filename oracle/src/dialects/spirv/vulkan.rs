//! When a run on Vulkan says something, and whose fault it shows.

use mlir_hunt_compiler::{Device, Driver};
use mlir_hunt_ir::Type;

use super::conditions::{CONVERSION, kernel_ops};
use crate::expected::Expected;
use crate::lowering::Lowered;
use crate::{Case, ExecutionPlan, Finding, Kind, Verdict};

pub const DRIVER: &str = "vulkan-driver";

/// Why the kernels cannot be run, if they cannot.
pub fn obstacle(compiler: &mut Driver, plan: &ExecutionPlan, expected: &Expected) -> Option<String> {
    if let Some(other) = plan.device.filter(|&device| device != Device::Vulkan) {
        return Some(format!("`{other}` does not run SPIR-V"));
    }
    match (compiler.vulkan(), expected.facts.gpu.subgroup_size) {
        (Err(why), _) => Some(why),
        (Ok(device), Some(size)) if size != i64::from(device.subgroup_size) => Some(format!(
            "the subgroups of {} have {} lanes, and not {size}",
            device.name, device.subgroup_size
        )),
        _ => None,
    }
}

/// Whether the interpreter has judged the SPIR-V that was serialised.
fn is_interpreted(case: &Case, lowered: &Lowered) -> bool {
    lowered.first_unjudged >= case.route.kernel_lowering(&case.pipeline)
}

/// What a run comes to. The interpreter stands in for one that says nothing, unless Vulkan was asked for.
pub fn settle(case: &Case, plan: &ExecutionPlan, lowered: &Lowered, verdict: Verdict) -> Verdict {
    let is_float = |&value| matches!(case.program.type_of(value).element(), Type::Float(_));
    let has_floats = || kernel_ops(&case.program).any(|op| op.results.iter().any(is_float));
    let verdict = match verdict {
        Verdict::Finding(finding) if finding.kind == Kind::WrongResult && has_floats() => {
            Verdict::unsupported("the result differs, and Vulkan leaves open how floats are rounded")
        }
        other => other,
    };
    match verdict {
        Verdict::Unsupported(_) if plan.device != Some(Device::Vulkan) && is_interpreted(case, lowered) => {
            Verdict::Ok
        }
        other => other,
    }
}

/// The pass, and how that is known.
pub fn author_of_invalid_binary(case: &Case) -> Option<(usize, &'static str)> {
    let step = case.pipeline.passes.iter().position(|pass| pass.name == CONVERSION)?;
    Some((
        step,
        "the validator refuses the binary before any driver sees it, so MLIR is at fault, here or in a later pass",
    ))
}

/// If all that MLIR does before serialising is known to be right.
pub fn blaming_driver(case: &Case, lowered: &Lowered, finding: &Finding) -> Option<Finding> {
    const HOW: &str = "the interpreter finds the SPIR-V correct, and the validator accepts its binary: the driver is at fault, \
                       or else the serialisation";
    (finding.device == Some(Device::Vulkan) && finding.subject.is_none() && is_interpreted(case, lowered))
        .then(|| Finding {
            pass: DRIVER.to_owned(),
            step: None,
            elimination: Some(HOW.to_owned()),
            ..finding.clone()
        })
}
