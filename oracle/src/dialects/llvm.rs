//! `llvm`, where all routes end.

use itertools::Itertools;
use mlir_hunt_ir::{FloatKind, Op, Type, Value};
use mlir_hunt_ops::{OpExt, Trait, llvm};

use super::Dialect;
use crate::debatable::{OpenContract, has};
use crate::{Kind, PASS_FACTS, Role};

pub const DIALECT: Dialect = Dialect {
    fragments: route_files!["tail"],
    is_executable: |name| name.split('.').next() == Some(llvm::DIALECT.namespace),
    is_converted: |text, _| text.starts_with("!llvm."),
    open_contracts: OPEN_CONTRACTS,
    ..Dialect::EMPTY
};

const OPEN_CONTRACTS: &[OpenContract] = &[
    ("whether LLVM may use instructions that flush a subnormal `bf16` to zero", |it, case| {
        let mut types = case.program.root.definitions().map(|value| case.program.type_of(value).element());
        it.needs_host_cpu && types.contains(&Type::Float(FloatKind::BF16))
    }),
    (
        "whether a pass that computes in a wider float may leave out the rounding between two ops",
        |it, case| {
            let is_arithmetic = |op: &Op| op.has(Trait::Elementwise);
            let follows_another = |op: &Op| {
                let is_float = |&it: &Value| matches!(case.program.type_of(it).element(), Type::Float(_));
                let mut floats = op.operands.iter().filter(|it| is_float(it));
                is_arithmetic(op) && floats.any(|&it| case.program.defining_op(it).is_some_and(is_arithmetic))
            };
            it.kind == Kind::WrongResult
                && PASS_FACTS.has_role(&it.pass, Role::WidensFloats)
                && has(case, follows_another)
        },
    ),
];
