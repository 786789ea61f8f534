//! How much an op of a reduced program says of its fault.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::{OpExt, Trait};
use serde::Deserialize;

use crate::dialects::Dialect;
use crate::names::Names;

/// `oracle/routes/deduplication.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CommonOps {
    scaffolding: Names,
    plumbing: Names,
    control_flow: Names,
    arithmetic: Names,
    casts: Names,
    usual_forms: Names,
    families: BTreeMap<String, Names>,
}

static COMMON: LazyLock<CommonOps> = LazyLock::new(|| {
    toml::from_str(include_str!("../../routes/deduplication.toml")).expect("the file is tested")
});

/// The first says the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Special,
    ControlFlow,
    Elementwise,
    Cast,
    /// It often only keeps a later op from being folded, and any other would do.
    OnConstants,
    Plumbing,
}

impl Interest {
    /// `None` for scaffolding.
    pub fn of(op: &Op, program: &Module) -> Option<Self> {
        let is_among = |names: &Names| names.contains(&op.name);
        Some(match &*COMMON {
            _ if is_scaffolding(op) || Dialect::is_of_script(&op.name) => return None,
            it if is_among(&it.plumbing) => Self::Plumbing,
            it if is_among(&it.control_flow) => Self::ControlFlow,
            it if !is_among(&it.arithmetic) && !op.has(Trait::Elementwise) => Self::Special,
            _ if op.operands.iter().all(|&operand| is_constant(operand, program)) => Self::OnConstants,
            it if is_among(&it.casts) => Self::Cast,
            _ => Self::Elementwise,
        })
    }
}

pub fn is_common(name: &str) -> bool {
    let CommonOps { plumbing, control_flow, casts, .. } = &*COMMON;
    [plumbing, control_flow, casts].iter().any(|names| names.contains(name))
}

pub fn is_control_flow(name: &str) -> bool {
    COMMON.control_flow.contains(name)
}

pub fn is_usual(form: &str) -> bool {
    COMMON.usual_forms.contains(form)
}

pub fn is_scaffolding(op: &Op) -> bool {
    COMMON.scaffolding.contains(&op.name)
        || op.has(Trait::ConstantLike)
        || op.has(Trait::Terminator) && op.successors.len() < 2 && op.regions.is_empty()
}

pub fn is_cast(op: &Op) -> bool {
    COMMON.casts.contains(&op.name)
}

fn is_constant(value: Value, program: &Module) -> bool {
    program.ops().any(|op| op.results == [value] && op.has(Trait::ConstantLike))
}

/// The name by which an op appears in keys.
pub fn family(name: &str) -> &str {
    COMMON.families.iter().find(|(_, members)| members.contains(name)).map_or(name, |(family, _)| family)
}
