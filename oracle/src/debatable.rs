//! Contracts that MLIR's documentation leaves open. A finding that rests on one is reported with a warning.

use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::{OpExt, Trait};

use crate::dialects::Dialect;
use crate::{Case, Finding, Kind};

/// What is open, and whether a finding on a reduced case rests on it. Each dialect lists its own.
pub type OpenContract = (&'static str, fn(&Finding, &Case) -> bool);

const OF_ANY_DIALECT: &[OpenContract] = &[
    ("whether a pass must take a program that verifies, though it has no one meaning", |_, case| {
        Dialect::ambiguity_of(&case.program).is_some()
    }),
    ("whether a pass that is told not to canonicalise may leave idle control flow on poison", |it, case| {
        let is_untidy =
            it.step.is_some_and(|step| case.pipeline.passes[step].has_option("canonicalize=false"));
        is_untidy && it.kind == Kind::WrongResult && it.message.contains("poison")
    }),
    ("whether a conversion must handle blocks that nothing reaches", |it, case| {
        it.kind == Kind::InvalidIr
            && it.step.is_some_and(|step| case.route.requires_like(&case.pipeline.passes[step]))
            && has_unreachable_block(&case.program)
    }),
];

pub fn has(case: &Case, is_it: impl Fn(&Op) -> bool) -> bool {
    case.program.ops().any(is_it)
}

pub fn is_inside(case: &Case, is_outer: fn(&Op) -> bool, is_inner: fn(&Op) -> bool) -> bool {
    has(case, |op| is_outer(op) && op.walk().any(is_inner))
}

/// Or one that will be, once a branch on a constant is folded.
fn has_unreachable_block(program: &Module) -> bool {
    let is_constant =
        |&value: &Value| program.defining_op(value).is_some_and(|op| op.has(Trait::ConstantLike));
    let is_decided = |op: &Op| op.successors.len() > 1 && op.operands.first().is_some_and(is_constant);
    program.ops().any(is_decided) || program.unreachable_blocks().next().is_some()
}

impl Finding {
    /// What MLIR's documentation leaves open, if the finding rests on that. A large case rests on much by accident.
    pub fn open_contract(&self, reduced: &Case) -> Option<&'static str> {
        let mut contracts =
            OF_ANY_DIALECT.iter().chain(Dialect::all().flat_map(|dialect| dialect.open_contracts));
        contracts.find(|(_, applies)| applies(self, reduced)).map(|&(question, _)| question)
    }
}
