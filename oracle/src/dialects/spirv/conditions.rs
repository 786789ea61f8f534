//! The conditions that the route to SPIR-V names.

use itertools::Itertools;
use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret};
use mlir_hunt_ir::{FloatKind, Module, Op, Type};
use mlir_hunt_ops::gpu::AllReduceOperation;
use mlir_hunt_ops::vector::CombiningKind;
use mlir_hunt_ops::{OpExt, arith, gpu, memref, scf, spirv, vector};

use crate::route::{CodedCondition, Faults};

pub const CONVERSION: &str = "convert-gpu-to-spirv";

/// Not `gpu.all_reduce`: Vulkan has no reduction over a workgroup, so main declines it (llvm-project #213087).
const ALWAYS_CONVERTED: [&str; 16] = [
    gpu::Barrier::NAME,
    gpu::Return::NAME,
    gpu::Shuffle::NAME,
    memref::Load::NAME,
    memref::Store::NAME,
    scf::Condition::NAME,
    scf::For::NAME,
    scf::If::NAME,
    scf::While::NAME,
    scf::Yield::NAME,
    vector::Broadcast::NAME,
    vector::Extract::NAME,
    vector::FMA::NAME,
    vector::FromElements::NAME,
    vector::Insert::NAME,
    vector::Shuffle::NAME,
];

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
    program
        .body()
        .iter()
        .filter(|op| op.isa::<gpu::ModuleOp>())
        .flat_map(Op::blocks)
        .flat_map(|block| &block.ops)
        .filter(|op| !op.isa::<spirv::ModuleOp>())
        .flat_map(Op::walk)
}

/// The host keeps 64 bits for each in memory.
fn has_only_narrow_indices(program: &Module) -> bool {
    let is_shared = |ty: &Type| ty.shaped().is_some() && *ty.element() == Type::Index;
    let is_wide = |op: &Op| {
        let constant =
            op.view::<arith::Constant>().filter(|_| *program.type_of(op.results[0]).element() == Type::Index);
        constant.is_some_and(|it| it.value().and_then(|it| i32::try_from(it.as_integer()?).ok()).is_none())
            || op.function_type().is_some_and(|signature| signature.inputs.iter().any(is_shared))
    };
    !kernel_ops(program).any(is_wide) && !interpret(program, DEFAULT_FUEL).wide_indices.in_kernel
}

fn has_conversion(ty: &Type) -> bool {
    let has_element = match ty.element() {
        Type::Float(kind) => matches!(kind, FloatKind::F16 | FloatKind::F32 | FloatKind::F64),
        element => matches!(element.bit_width(), Some(1 | 8 | 16 | 32 | 64)),
    };
    has_element
        && match ty {
            Type::Vector(shaped) => matches!(shaped.fixed_sizes().as_deref(), Some([2..=4])),
            Type::MemRef(shaped) => !ty.has_layout() && shaped.fixed_sizes().is_some(),
            _ => ty.shaped().is_none(),
        }
}

fn has_pattern(program: &Module, op: &Op) -> bool {
    let types = || op.operands.iter().chain(&op.results).map(|&value| program.type_of(value).element());
    if let Some(kernel) = gpu::Kernel::of(op) {
        op.view().is_some_and(gpu::Func::is_kernel)
            && kernel.workgroup.is_empty()
            && kernel.private.is_empty()
            && spirv::workgroup_size(op).is_some()
    } else if let Some(update) = op.view::<memref::AtomicRMW>() {
        update.kind().is_some_and(|kind| spirv::CONVERTED_ATOMICS.contains(&kind))
    } else if let Some(reduction) = op.view::<vector::Reduction>() {
        !matches!(reduction.kind(), Some(CombiningKind::And | CombiningKind::Or | CombiningKind::Xor))
    } else if let Some(reduction) = op.view::<gpu::SubgroupReduce>() {
        !reduction.uniform() && reduction.cluster_size().is_none() && is_arithmetic(reduction.operation())
    } else if let Some(select) = op.view::<arith::Select>() {
        // One condition for a whole vector needs SPIR-V 1.4, and the targets are 1.3.
        let is_vector = |value| matches!(program.type_of(value), Type::Vector(_));
        is_vector(select.condition()) == is_vector(select.true_value())
    } else if op.isa::<memref::Alloc>() {
        gpu::is_workgroup_memory(program.type_of(op.results[0])) && !types().contains(&Type::Index)
    } else if op.is(arith::IndexCastUI::NAME) || op.is(arith::IndexCast::NAME) {
        !types().contains(&Type::I1)
    } else {
        arith::DIALECT.owns(op)
            || op.isa::<gpu::IdOrSize>()
            || op.isa::<gpu::SubgroupIdOrSize>()
            || ALWAYS_CONVERTED.contains(&&*op.name)
    }
}

fn is_arithmetic(operation: Option<AllReduceOperation>) -> bool {
    !matches!(
        operation,
        None | Some(AllReduceOperation::And | AllReduceOperation::Or | AllReduceOperation::Xor)
    )
}

fn is_convertible(program: &Module) -> bool {
    let has_types =
        |op: &Op| op.operands.iter().chain(&op.results).all(|&value| has_conversion(program.type_of(value)));
    spirv::has_all_capabilities(&program.root)
        && kernel_ops(program).all(|op| has_pattern(program, op) && has_types(op))
}
