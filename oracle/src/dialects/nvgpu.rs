//! `nvgpu`. Its routes are among those of `gpu`.

use mlir_hunt_compiler::Subject;
use mlir_hunt_ir::{FloatKind, Op, Type};
use mlir_hunt_ops::{OpExt, gpu, nvgpu};

use super::Dialect;
use crate::debatable::{OpenContract, has};
use crate::route::CodedCondition;

pub const DIALECT: Dialect = Dialect {
    conditions: &[CodedCondition::new(
        "nvgpu-full-precision",
        "`nvgpu.mma.sync` multiplies `f32` and may not use tf32",
        |program, _| {
            let mut products = program.ops().filter_map(Op::view::<nvgpu::MmaSync>);
            products.any(|it| {
                !it.tf32_enabled() && *program.type_of(it.a()).element() == Type::Float(FloatKind::F32)
            })
        },
    )],
    feature_prefixes: &["swizzle-"],
    is_converted: |text, _| text.starts_with("!nvgpu."),
    open_contracts: OPEN_CONTRACTS,
    ..Dialect::EMPTY
};

const OPEN_CONTRACTS: &[OpenContract] =
    &[("who aligns a workgroup attribution beyond its element", |it, case| {
        let has_attributions =
            |op: &Op| gpu::Kernel::of(op).is_some_and(|kernel| !kernel.workgroup.is_empty());
        it.subject == Some(Subject::Kernel)
            && it.message.contains("misaligned")
            && has(case, has_attributions)
            && has(case, |op| nvgpu::DIALECT.owns(op))
    })];
