//! `spirv`. Its route is among those of `gpu`.

mod conditions;
mod nesting;
mod vulkan;

use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret};
use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::{OpExt, spirv};

use super::Dialect;
use crate::debatable::OpenContract;
use crate::suppression::WrongOutput;
use crate::{Kind, Pass, Role};

pub const DIALECT: Dialect = Dialect {
    conditions: conditions::CONDITIONS,
    own_steps: &[(nesting::NEST, nesting::nest)],
    ambiguity: foreign_op_in_module,
    open_contracts: OPEN_CONTRACTS,
    ..Dialect::EMPTY
};

const OPEN_CONTRACTS: &[OpenContract] =
    &[("whether the conversion to SPIR-V must have a pattern for each form of an op", |it, _| {
        it.kind == Kind::Rejected && it.pass == conditions::CONVERSION
    })];

/// The verifier forbids that, but does not look into the regions of a function's ops.
fn foreign_op_in_module(program: &Module) -> Option<(&Op, String)> {
    let mut ops = program.ops().filter(|op| op.isa::<spirv::ModuleOp>()).flat_map(Op::walk);
    let foreign = ops.find(|op| !spirv::DIALECT.owns(op))?;
    Some((foreign, format!("a `spirv.module` holds `{}`, and may hold only ops of SPIR-V", foreign.name)))
}

impl Pass {
    /// Whether it gives `index` the 32 bits that are SPIR-V's default.
    fn narrows_indices(&self) -> bool {
        let widens = |option: &String| option.starts_with("use-64bit-index") && !option.ends_with("false");
        self.has_role(Role::ToSpirv) && !self.options.iter().any(widens)
    }
}

pub fn narrowed_index(it: &WrongOutput) -> Option<&'static str> {
    let wide = it.pass.narrows_indices().then(|| interpret(it.before, DEFAULT_FUEL).wide_indices)?;
    let is_for_kernels = it.pass.name == conditions::CONVERSION;
    (wide.in_kernel || wide.on_host && !is_for_kernels)
        .then_some("it gives `index` 32 bits, and the program needs more")
}
