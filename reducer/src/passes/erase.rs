//! Erases ops. What used them gets constants, or goes too.

use mlir_hunt_ir::{Attribute, Op, Type, Value};
use mlir_hunt_ops::definition;
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit, StandIns};
use crate::interfaces::constants::{self, has_constants, is_constant};
use crate::interfaces::functions::{callee, signature};
use crate::interfaces::regions::{body, exits, is_terminator};

/// The ops directly in the op's regions, but for terminators.
fn children(parent: &Op) -> impl Iterator<Item = &Op> {
    parent.blocks().flat_map(move |block| body(block, parent))
}

fn erase_each<'m>(analysis: &Analysis<'m>, ops: impl Iterator<Item = &'m Op>) -> Vec<Edit> {
    // A constant would only come back.
    let is_used = |op: &Op| op.results.iter().any(|&result| !analysis.users(result).is_empty());
    let mut sites: Vec<_> =
        ops.filter(|op| !(is_constant(op) && is_used(op))).map(|op| analysis.site(op)).collect();
    sites.sort_unstable();
    sites.into_iter().map(|site| vec![Change::erase(site)]).collect()
}

pub fn erasable<'m>(analysis: &Analysis<'m>) -> impl Iterator<Item = &'m Op> {
    analysis.module.root.walk().flat_map(children)
}

/// Symbols go with all their uses, so half of them at a time is a quick way to the one that matters.
pub fn symbols(analysis: &Analysis) -> Vec<Edit> {
    erase_each(analysis, analysis.ops().filter(|op| op.symbol_name().is_some()))
}

/// The ops with regions that are directly in symbols.
pub fn outer_ops(analysis: &Analysis) -> Vec<Edit> {
    let ops = analysis.module.body().iter().flat_map(children);
    erase_each(analysis, ops.filter(|op| !op.regions.is_empty()))
}

fn supplying(analysis: &Analysis, kind: StandIns, is_wanted: impl Fn(&Type) -> bool) -> Vec<Edit> {
    let is_needed =
        |&result: &Value| !analysis.users(result).is_empty() && is_wanted(analysis.module.type_of(result));
    let mut edits = erase_each(analysis, erasable(analysis).filter(|op| op.results.iter().any(is_needed)));
    edits.iter_mut().for_each(|edit| edit.push(Change::Supply(kind)));
    edits
}

/// An op goes and its users stay, though its results have no constants.
pub fn ops_for_arguments(analysis: &Analysis) -> Vec<Edit> {
    supplying(analysis, StandIns::ConstantsOrArguments, |ty| !has_constants(ty))
}

/// An argument in place of a constant keeps its users from being folded.
pub fn ops_for_unknown_values(analysis: &Analysis) -> Vec<Edit> {
    supplying(analysis, StandIns::Arguments, has_constants)
}

/// An op goes and its constant stays, where no plainer constant would do.
pub fn users_of_odd_constants(analysis: &Analysis) -> Vec<Edit> {
    let is_odd = |op: &Op, value: Value| {
        let is_plain = |bits| {
            constants::value(op) == Attribute::from_bits(bits, analysis.module.type_of(value)).as_ref()
        };
        is_constant(op) && (!op.attributes.is_empty() || !(0..=2).any(is_plain))
    };
    let edit = |op: &Op| {
        let odd =
            op.operands.iter().filter(|&&it| analysis.definer(it).is_some_and(|definer| is_odd(definer, it)));
        let mut edit: Edit = odd.map(|&constant| Change::Keep(constant)).collect();
        edit.push(Change::erase(analysis.site(op)));
        (edit.len() > 1).then_some(edit)
    };
    erasable(analysis).filter_map(edit).collect()
}

pub fn any_ops(analysis: &Analysis) -> Vec<Edit> {
    erase_each(analysis, erasable(analysis).filter(|op| op.symbol_name().is_none()))
}

/// An undeclared symbol that is no function may be a module, whose last op only looks like a terminator.
pub fn guessed_terminators(analysis: &Analysis) -> Vec<Edit> {
    let is_undeclared = |op: &&Op| definition(&op.name).is_none();
    let may_be_module = |op: &&Op| op.symbol_name().is_some() && signature(op).is_none();
    let guessed = |parent| exits(parent).filter(move |last| is_terminator(last, parent));
    let parents = analysis.ops().filter(may_be_module).filter(is_undeclared);
    erase_each(analysis, parents.flat_map(guessed).filter(is_undeclared))
}

/// Each op whose results only dead ops use. These can mostly go all at once.
pub fn dead_ops(analysis: &Analysis) -> Vec<Edit> {
    let has_effect = |op: &Op| callee(op).is_some() || (Dialect::of(op).has_effect)(op);
    let plain: Vec<&Op> =
        analysis.ops().filter(|op| op.regions.is_empty() && !op.results.is_empty()).collect();
    let mut dead = FxHashSet::default();
    for op in plain.iter().rev().filter(|op| !has_effect(op)) {
        let mut users = op.results.iter().flat_map(|&result| analysis.users(result));
        if users.all(|user| dead.contains(&analysis.site(user))) {
            dead.insert(analysis.site(op));
        }
    }
    erase_each(analysis, plain.into_iter().filter(|op| dead.contains(&analysis.site(op))))
}
