//! The conditions that the route to SPIR-V names.

use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret};
use mlir_hunt_ir::{FloatKind, Module, Op, Type};
use mlir_hunt_ops::{OpExt, arith, gpu, memref, spirv};

use crate::route::{CodedCondition, Faults};

pub const CONVERSION: &str = "convert-gpu-to-spirv";

pub const CONDITIONS: &[CodedCondition] = &[
    CodedCondition::new("spirv-indices-fit", "32 bits hold each `index` of a kernel", |program, pass| {
        !pass.narrows_indices() || has_only_narrow_indices(program)
    }),
    CodedCondition::new(
        "spirv-form-without-conversion",
        "a kernel has an op or a type that has no conversion to SPIR-V, or its target lacks a capability",
        |program, _| !is_convertible(program),
    )
    .explaining_only(Faults::Refusals),
];

pub fn kernel_ops(program: &Module) -> impl Iterator<Item = &Op> {
    program.body().iter().filter(|op| op.isa::<gpu::ModuleOp>()).flat_map(|module| module.walk().skip(1))
}

/// The host keeps 64 bits for each in memory.
fn has_only_narrow_indices(program: &Module) -> bool {
    let is_shared = |ty: &Type| ty.shaped().is_some() && *ty.element() == Type::Index;
    let is_wide = |op: &Op| {
        let constant = op.view::<arith::Constant>().filter(|_| *program.type_of(op.results[0]).element() == Type::Index);
        constant.is_some_and(|it| it.value().and_then(|it| i32::try_from(it.as_integer()?).ok()).is_none())
            || op.function_type().is_some_and(|signature| signature.inputs.iter().any(is_shared))
    };
    !kernel_ops(program).any(is_wide) && !interpret(program, DEFAULT_FUEL).wide_indices.in_kernel
}

fn is_convertible(program: &Module) -> bool {
    const OPS: [&str; 9] =
        ["arith.", "scf.if", "scf.for", "scf.while", "scf.condition", "scf.yield", "func.", "gpu.", "memref."];
    let is_plain = |ty: &Type| match ty.element() {
        Type::Float(kind) => matches!(kind, FloatKind::F16 | FloatKind::F32 | FloatKind::F64),
        element => matches!(element.bit_width(), Some(1 | 8 | 16 | 32 | 64)),
    };
    let fits = |ty: &Type| {
        is_plain(ty) && !ty.has_layout() && !matches!(ty, Type::Vector(_)) && ty.shaped().is_none_or(|it| it.fixed_sizes().is_some())
    };
    let has_form = |op: &Op| match (gpu::Kernel::of(op), op.dialect()) {
        (Some(kernel), _) => kernel.workgroup.is_empty() && kernel.private.is_empty() && spirv::workgroup_size(op).is_some(),
        _ if op.isa::<memref::Alloc>() => {
let ty = program.type_of(op.results[0]);
 gpu::is_workgroup_memory(ty) && *ty.element() != Type::Index
}
        (_, "memref") => op.isa::<memref::Load>() || op.isa::<memref::Store>() || op.isa::<memref::AtomicRMW>(),
        _ => op.view::<gpu::SubgroupReduce>().is_none_or(|it| !it.uniform() && it.cluster_size().is_none()) && !op.isa::<gpu::Printf>(),
    };
    spirv::has_all_capabilities(&program.root)
        && kernel_ops(program).all(|op| {
            OPS.iter().any(|prefix| op.name.starts_with(prefix))
                && has_form(op)
                && op.operands.iter().chain(&op.results).all(|&value| fits(program.type_of(value)))
        })
}
