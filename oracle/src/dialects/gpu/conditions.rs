//! The conditions that the GPU routes name.

use mlir_hunt_ir::{Attribute, Module, Op, Type, Value};
use mlir_hunt_ops::gpu::{self, AllReduceOperation, MatrixRole, MatrixType};
use mlir_hunt_ops::{Keyword, OpExt, acc, func, memref, nvvm, spirv, vector};

use crate::dialects::asynchronous;
use crate::route::{CodedCondition, Faults};

pub const CONDITIONS: &[CodedCondition] = &[
    // Our lowering of `acc` gives its launches tokens.
    CodedCondition::new(
        "gpu-synchronous",
        "no gpu op has tokens, or allocates `host_shared` memory",
        |program, _| {
            !program.root.definitions().any(|value| is_token(program, value))
                && !program.ops().any(|op| is_host_shared(op) || op.dialect() == acc::DIALECT.namespace)
        },
    ),
    CodedCondition::new(
        "gpu-form-without-lowering",
        "a gpu op has a form for which MLIR has no lowering",
        |program, _| has_form_without_lowering(program),
    ),
    CodedCondition::new(
        "gpu-tokens-without-lowering",
        "a gpu op does not have the tokens that its lowering needs",
        |program, _| !program.ops().all(|op| has_one_stream(program, op)),
    )
    .explaining_only(Faults::Refusals),
    CodedCondition::new(
        "gpu-foreign-target",
        "a kernel is for another target than NVVM, or for too old a chip",
        |program, _| has_foreign_target(program),
    ),
    CodedCondition::new(
        "gpu-static-shared-memory",
        "no kernel has a `memref.alloc` in workgroup memory",
        |program, _| {
            let allocates = |op: &Op| {
                op.isa::<memref::Alloc>()
                    && op.results.iter().any(|&it| gpu::is_workgroup_memory(program.type_of(it)))
            };
            !program
                .ops()
                .filter(|op| op.isa::<gpu::Launch>() || op.isa::<gpu::ModuleOp>())
                .flat_map(Op::walk)
                .any(allocates)
        },
    ),
    CodedCondition::new("gpu-warps", "no SPIR-V target is described", |program, _| {
        spirv::Target::of(program).is_none()
    }),
    CodedCondition::new("gpu-needs-sm90", "a kernel uses clusters or `gpu.subgroup_reduce`", |program, _| {
        program.ops().any(needs_sm90)
    }),
    CodedCondition::new(
        "gpu-plain-memrefs",
        "every memref has a fixed shape and the default layout",
        |program, _| program.root.definitions().all(|value| is_plain(program.type_of(value))),
    ),
];

const MEMORY_OPS: [&str; 4] = [gpu::Alloc::NAME, gpu::Dealloc::NAME, gpu::Memcpy::NAME, gpu::Memset::NAME];

fn is_token(program: &Module, value: Value) -> bool {
    program.type_of(value).is_of_dialect(gpu::DIALECT.namespace)
}

fn is_host_shared(op: &Op) -> bool {
    op.view::<gpu::Alloc>().is_some_and(gpu::Alloc::host_shared)
}

pub fn has_clusters(op: &Op) -> bool {
    op.view::<gpu::AnyLaunch>().is_some_and(|launch| launch.sizes().cluster.is_some())
}

fn needs_sm90(op: &Op) -> bool {
    const LATE_OPS: [&str; 5] = [
        gpu::ClusterId::NAME,
        gpu::ClusterDim::NAME,
        gpu::ClusterBlockId::NAME,
        gpu::ClusterDimBlocks::NAME,
        gpu::SubgroupReduce::NAME,
    ];
    has_clusters(op) || LATE_OPS.contains(&&*op.name)
}

pub fn has_foreign_target(program: &Module) -> bool {
    let needs_sm80 = program.ops().any(|op| needs_sm90(op) || op.isa::<nvvm::Redux>());
    let is_foreign = |target: &Attribute| {
        let target = target.to_string();
        let chip = target.split_once("\"sm_").map_or("", |(_, chip)| {
            chip.split(|next: char| !next.is_ascii_digit()).next().unwrap_or_default()
        });
        !target.starts_with("#nvvm.target") || needs_sm80 && chip.parse().unwrap_or(0) < 80
    };
    let mut targets = program.ops().filter_map(|op| op.view::<gpu::ModuleOp>()?.targets()).flatten();
    targets.any(is_foreign) || program.ops().any(|op| matches!(op.dialect(), "rocdl" | "spirv" | "xevm"))
}

/// Whether a bare pointer says all about a value of this type that the type does not.
/// Bufferization gives a tensor whichever layout it needs.
fn is_plain(ty: &Type) -> bool {
    !matches!(ty, Type::Tensor(_))
        && !matches!(ty, Type::MemRef(shaped) if ty.has_layout() || shaped.dims.is_some() && shaped.fixed_sizes().is_none())
}

fn has_form_without_lowering(program: &Module) -> bool {
    let is_public = |symbol: &Op| symbol.symbol_visibility().is_none();
    // Only a private helper is removed from the host once it has been outlined.
    let is_misplaced = |function: &Op, op: &Op| {
        op.isa::<gpu::AllReduce>() || super::is_own(op) && is_public(function) && !is_host_op(op)
    };
    let names_space = |symbol: &Op| {
        let mut types = symbol.properties.iter().filter_map(|(_, value)| value.as_type());
        types.any(|ty| ty.to_string().contains("#gpu.address_space"))
    };
    let needs_host = |op: &Op| {
        op.isa::<memref::Copy>() && op.operands.iter().any(|&operand| program.type_of(operand).has_layout())
            || is_host_op(op)
            || op.isa::<vector::Print>()
            || asynchronous::is_own(op)
    };
    let kernels = program.ops().filter(|op| op.isa::<gpu::Launch>() || op.isa::<gpu::ModuleOp>());
    let mut functions =
        program.ops().filter(|op| op.isa::<func::Func>() && op.attribute(gpu::KERNEL).is_none());
    functions.any(|function| outside_launches(function).iter().any(|op| is_misplaced(function, op)))
        || program.ops().any(|op| !has_lowering(program, op))
        || program.body().iter().any(|symbol| is_public(symbol) && names_space(symbol))
        || kernels.flat_map(|kernel| kernel.walk().skip(1)).any(needs_host)
}

fn is_host_op(op: &Op) -> bool {
    gpu::async_dependencies(op).is_some()
        || op.isa::<gpu::HostRegistration>()
        || op.isa::<gpu::SetDefaultDevice>()
}

fn outside_launches(op: &Op) -> Vec<&Op> {
    let inner = op.blocks().flat_map(|block| &block.ops).filter(|_| !op.isa::<gpu::Launch>());
    std::iter::once(op).chain(inner.flat_map(outside_launches)).collect()
}

/// Whether some shape of PTX's `wmma` has such an operand.
fn has_fragments(MatrixType { size, element, role }: &MatrixType) -> bool {
    const USUAL: &[[i64; 3]] = &[[16, 16, 16], [32, 8, 16], [8, 32, 16]];
    let shapes = match (element.bit_width(), role) {
        (Some(64), _) => &[[8, 8, 4]],
        (Some(32), MatrixRole::A | MatrixRole::B) => &[[16, 16, 8]],
        _ => USUAL,
    };
    shapes.iter().any(|&[m, n, k]| *size == [[m, k], [k, n], [m, n]][role.position()])
}

fn has_lowering(program: &Module, op: &Op) -> bool {
    let type_of = |value| program.type_of(value);
    if !op.results.iter().filter_map(|&result| MatrixType::of(type_of(result))).all(|it| has_fragments(&it)) {
        false
    } else if op.isa::<gpu::Alloc>() || op.isa::<memref::Alloc>() {
        // The host has no mapping for named address spaces.
        op.results.first().and_then(|&it| type_of(it).shaped()).is_none_or(|it| it.parameters.is_empty())
    } else if let Some(copy) = op.view::<gpu::Memcpy>() {
        !type_of(copy.src()).has_layout()
    } else if let Some(fill) = op.view::<gpu::Memset>() {
        matches!(type_of(fill.value()).bit_width(), Some(16 | 32)) && !type_of(fill.dst()).has_layout()
    } else if let Some(reduction) = op.view::<gpu::SubgroupReduce>() {
        use AllReduceOperation::{Maxui, Minui, Mul};
        reduction.uniform()
            && *type_of(reduction.value()) == Type::I32
            && !matches!(reduction.operation(), Some(Mul | Minui | Maxui))
            && reduction.cluster_size().is_none()
    } else {
        op.view::<gpu::AllReduce>().is_none_or(gpu::AllReduce::uniform)
    }
}

/// Whether the op has just the tokens that let it become work on one stream.
fn has_one_stream(program: &Module, op: &Op) -> bool {
    let dependencies = op.operands.iter().filter(|&&operand| is_token(program, operand)).count();
    let is_async = op.results.iter().any(|&result| is_token(program, result));
    if is_host_shared(op) {
        !is_async && dependencies == 0
    } else if op.isa::<gpu::AnyLaunch>() {
        dependencies <= usize::from(is_async)
    } else {
        !MEMORY_OPS.contains(&&*op.name) || is_async && dependencies == 1
    }
}
