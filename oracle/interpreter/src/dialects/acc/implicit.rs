//! The rules for variables that a compute construct uses without naming them in a clause (OpenACC 3.3, 2.6.2).

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::acc::{ClauseDefaultValue, Clauses, Group, PRIVATISING, is_entry};
use mlir_hunt_ops::{OpExt, acc, memref};

use super::bounds::Section;
use super::clauses::{ActiveClause, entry_of};
use crate::datum::Datum;
use crate::dialects::memref::globals::{global_of, host_global};
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;
use crate::task::Scope;

pub enum Rule<'m> {
    /// A visible clause has put this on the device, if that could.
    Visible(Section<'m>),
    Present(Section<'m>),
    Copy(Section<'m>),
    Firstprivate,
}

/// The variables from outside that the current construct uses, other than to make them private in a loop, and that
/// its own clauses do not name. A mutable global that it gets is one too, and is bound here.
pub fn unnamed_variables(step: &mut Step) -> Checked<Vec<Value>> {
    let (construct, module) = (step.op, step.world.module);
    let mut variables = construct.captures();
    variables.retain(|&value| matches!(module.type_of(value), Type::MemRef(_)));
    for get in construct.walk().filter_map(Op::view::<memref::GetGlobal>) {
        let (global, &result) = (global_of(step, get)?, get.results.first().or_unsupported()?);
        if !global.constant() && !step.world.state.acc.is_offloaded() {
            let view = host_global(step, global)?;
            step.task.environment.insert(result, Datum::MemRef(view));
            variables.push(result);
        }
    }
    let operands = PRIVATISING.iter().chain(&[Group::Data]).flat_map(|&group| construct.group(group));
    let named: Vec<Option<Value>> =
        operands.map(|&operand| Ok(entry_of(step, operand)?.first(Group::Var))).collect::<Checked<_>>()?;
    step.world.consume_fuel((construct.walk().count() * (1 + variables.len() / 8)) as u64)?;
    variables.retain(|&variable| {
        !named.contains(&Some(variable)) && users(construct, variable).any(|user| !user.isa::<acc::Private>())
    });
    Ok(variables)
}

fn users(construct: &Op, variable: Value) -> impl Iterator<Item = &Op> {
    construct.walk().skip(1).filter(move |op| op.operands.contains(&variable))
}

fn gets_declared_global(step: &Step, op: &Op) -> bool {
    op.view().is_some_and(|get| global_of(step, get).is_ok_and(|global| acc::is_declared(&global)))
}

/// The value of which this is only another name.
fn identity(step: &Step, value: Value) -> Value {
    step.world
        .defining_op(value)
        .and_then(Op::view::<memref::Cast>)
        .map_or(value, |cast| identity(step, cast.source()))
}

/// The `default` clause of the construct, or of the nearest data construct around it.
fn default_clause(step: &Step) -> Option<ClauseDefaultValue> {
    let around = step.task.frames.iter().rev().take_while(|frame| frame.scope != Scope::Function);
    let mut constructs = std::iter::once(step.op).chain(around.map(|frame| frame.owner));
    constructs.find_map(acc::default_clause)
}

/// `None` for the result of an entry op, which needs no rule.
pub fn rule_for<'m>(step: &Step<'_, 'm>, variable: Value) -> Checked<Option<Rule<'m>>> {
    let (whole, defining_op) = (Section::whole(step, variable)?, step.world.defining_op(variable));
    if defining_op.is_some_and(is_entry) {
        return Ok(None);
    } else if defining_op.is_some_and(|op| gets_declared_global(step, op)) {
        return Ok(Some(Rule::Visible(whole)));
    }
    let is_in_sight = |clause: &&ActiveClause| {
        clause.is_visible
            && clause.calls == step.task.callers.len()
            && step.get(clause.entry.results[0]).is_ok()
    };
    let visible = || step.world.state.acc.active_clauses.iter().rev().filter(is_in_sight);
    let names_it = |entry: &Op| {
        entry.first(Group::Var).is_some_and(|named| identity(step, named) == identity(step, variable))
    };
    if let Some(clause) = visible().find(|clause| names_it(clause.entry)) {
        return match &clause.section {
            Some(section) => Ok(Some(Rule::Visible(Section { part: section.part.clone(), ..whole }))),
            None => unspecified("a compute construct relies on a data construct whose `if` is false"),
        };
    }
    let is_scalar = whole.variable.sizes.is_empty();
    let mut outermost = step.op.blocks().flat_map(|block| &block.ops);
    let is_reduced_by_combined_loop = acc::is_combined(step.op)
        && outermost.any(|op| op.isa::<acc::Reduction>() && op.first(Group::Var) == Some(variable));
    let mut sections = visible().filter_map(|clause| clause.section.as_ref());
    Ok(Some(match default_clause(step) {
        Some(ClauseDefaultValue::None) => {
            return undefined("a variable has no data clause, under `default(none)`");
        }
        Some(_) if !is_scalar => Rule::Present(whole),
        _ if !is_scalar || step.op.isa::<acc::Kernels>() => Rule::Copy(whole),
        _ if sections.any(|section| section.part.allocation == whole.part.allocation) => {
            return unspecified("a scalar is in a visible data clause under another name");
        }
        _ if is_reduced_by_combined_loop => Rule::Copy(whole),
        _ if users(step.op, variable).all(|user| user.isa::<acc::Reduction>()) => {
            return unspecified("a loop reduces into a scalar that has no data clause");
        }
        _ => Rule::Firstprivate,
    }))
}
