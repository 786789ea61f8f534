//! `nvgpu`. Its routes are among those of `gpu`.

use std::collections::HashSet;

use mlir_hunt_compiler::Subject;
use mlir_hunt_ir::{FloatKind, Module, Op, Type, Value};
use mlir_hunt_ops::{OpExt, Trait, gpu, memref, nvgpu};

use super::Dialect;
use crate::debatable::{OpenContract, has};
use crate::route::CodedCondition;

pub const DIALECT: Dialect = Dialect {
    conditions: &[
        CodedCondition::new(
            "shared-memory-unaliased",
            "a `memref.alloc` of workgroup memory is reached only by its own name, or through a `memref.subview`",
            |program, _| is_shared_memory_unaliased(program),
        ),
        CodedCondition::new(
            "nvgpu-full-precision",
            "`nvgpu.mma.sync` multiplies `f32` and may not use tf32",
            |program, _| {
                let mut products = program.ops().filter_map(Op::view::<nvgpu::MmaSync>);
                products.any(|it| {
                    !it.tf32_enabled() && *program.type_of(it.a()).element() == Type::Float(FloatKind::F32)
                })
            },
        ),
    ],
    feature_prefixes: &["swizzle-"],
    is_converted: |text, _| text.starts_with("!nvgpu."),
    open_contracts: OPEN_CONTRACTS,
    ..Dialect::EMPTY
};

/// `Transforms.h` assumes that of the swizzling, which looks only for subviews itself.
fn is_shared_memory_unaliased(program: &Module) -> bool {
    let allocations = program.ops().filter(|op| op.isa::<memref::Alloc>()).flat_map(|op| &op.results);
    let shared: HashSet<&Value> =
        allocations.filter(|&&it| gpu::is_workgroup_memory(program.type_of(it))).collect();
    let passes_on = |op: &&Op| {
        let gives_memref = op.results.iter().any(|&it| matches!(program.type_of(it), Type::MemRef(_)));
        op.has(Trait::Terminator)
            || op.attribute("callee").is_some()
            || gives_memref && !op.isa::<memref::SubView>()
    };
    !program.ops().filter(passes_on).flat_map(|op| &op.operands).any(|it| shared.contains(it))
}

const OPEN_CONTRACTS: &[OpenContract] =
    &[("who aligns a workgroup attribution beyond its element", |it, case| {
        let has_attributions =
            |op: &Op| gpu::Kernel::of(op).is_some_and(|kernel| !kernel.workgroup.is_empty());
        it.subject == Some(Subject::Kernel)
            && it.message.contains("misaligned")
            && has(case, has_attributions)
            && has(case, |op| nvgpu::DIALECT.owns(op))
    })];
