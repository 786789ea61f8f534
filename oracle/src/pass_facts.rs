//! What is known of passes, whichever route runs them: `oracle/routes/passes.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mlir_hunt_ir::Module;
use serde::Deserialize;

use crate::Pass;
use crate::names::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The interpreter cannot follow its output.
    ToLlvm,
    ToSpirv,
    /// It makes the lanes of a subgroup do together what the code says of each.
    DistributesVectors,
    /// It needs all passes before it, and what they have left unlowered meets lowered types in it.
    ConvertsTypes,
    /// Only elimination tells it from the other conversions, and from LLVM itself.
    SharesLlvmPatterns,
    AttachesTarget,
    /// It makes kernels of loops.
    MapsLoops,
    KnowsOpenacc,
    /// After it, every buffer is to be freed.
    Deallocates,
    /// It moves or makes allocations, and sees to no deallocation.
    PrecedesDeallocation,
    /// It refuses a program that brings no script.
    RunsScript,
    /// It refuses a program that has no op of the LLVM dialect.
    NeedsLlvm,
    /// It moves or merges any op, by the effects that it declares.
    GoesByEffects,
    /// It computes in a wider float, and lets the conversions between two ops be folded away.
    WidensFloats,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PassFacts {
    /// The pass whose folds many others run too.
    pub folding: Pass,
    /// Each runs one general analysis, which other passes may use too.
    pub analyses: Vec<Pass>,
    /// Where `mlir-opt` nests a pass that is given as a flag, if not on the module.
    pub(crate) anchors: Vec<String>,
    roles: BTreeMap<Role, Names>,
    pub plainer: Vec<Plainer>,
}

/// A pass that turns some ops into plainer ones.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plainer {
    ops: Names,
    pub pass: Pass,
}

pub static PASS_FACTS: LazyLock<PassFacts> =
    LazyLock::new(|| toml::from_str(include_str!("../routes/passes.toml")).expect("the file is tested"));

impl PassFacts {
    pub fn has_role(&self, pass: &str, role: Role) -> bool {
        self.roles.get(&role).is_some_and(|names| names.contains(pass))
    }
}

impl Plainer {
    pub fn applies_to(&self, program: &Module) -> bool {
        program.ops().any(|op| self.ops.contains(&op.name))
    }
}

impl Pass {
    pub fn has_role(&self, role: Role) -> bool {
        PASS_FACTS.has_role(&self.name, role)
    }

    /// What it assumes of the passes before it, if `earlier` do not keep to that.
    pub(crate) fn unmet_order(&self, earlier: &[Self]) -> Option<&'static str> {
        (self.has_role(Role::PrecedesDeallocation) && earlier.iter().any(|it| it.has_role(Role::Deallocates)))
            .then_some("it runs before deallocation")
    }
}
