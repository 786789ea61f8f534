//! A clause goes with its entry op, its exit ops and the attributes that describe it.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::acc::{self, Clauses, Group, PRIVATISING, is_entry, is_exit};

use crate::analysis::Analysis;
use crate::edit::{Change, Edit};

/// Those whose operands are not the results of entry ops.
const PLAIN_GROUPS: [Group; 11] = [
    Group::Async,
    Group::Wait,
    Group::If,
    Group::OnSelf,
    Group::NumGangs,
    Group::NumWorkers,
    Group::VectorLength,
    Group::Gang,
    Group::Worker,
    Group::Vector,
    Group::Tile,
];

/// The op's operands that are the results of entry ops.
pub fn data_clauses(op: &Op) -> impl Iterator<Item = Value> {
    PRIVATISING.into_iter().chain([Group::Data]).flat_map(|group| op.group(group)).copied()
}

fn entry_and_exits<'m>(analysis: &Analysis<'m>, clause: Value) -> impl Iterator<Item = &'m Op> {
    let entry = analysis.definer(clause).filter(|op| is_entry(op));
    entry.into_iter().chain(analysis.users(clause).iter().copied().filter(|op| is_exit(op)))
}

/// What used the clause's result gets its variable.
pub fn erase_clause(analysis: &Analysis, clause: Value) -> Edit {
    let variable = analysis.definer(clause).and_then(|entry| entry.first(Group::Var));
    let erased = entry_and_exits(analysis, clause).map(|op| Change::erase(analysis.site(op)));
    erased.chain(variable.map(|variable| Change::Replace(clause, variable))).collect()
}

fn drop_group(analysis: &Analysis, op: &Op, group: Group) -> Change {
    Change::update(analysis.site(op), move |op| *op = std::mem::replace(op, Op::new("")).without(group))
}

pub fn drop_data_clauses(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for entry in analysis.ops().filter(|op| is_entry(op)) {
        let Some(&clause) = entry.results.first() else { continue };
        let mut edit = erase_clause(analysis, clause);
        for user in analysis.users(clause).iter().filter(|user| data_clauses(user).any(|it| it == clause)) {
            let position = user.operands.iter().position(|&operand| operand == clause);
            edit.extend(position.map(|position| Change::DropOperand(analysis.site(user), position)));
        }
        edits.push(edit);
        if !entry.group(Group::Bounds).is_empty() {
            let ops = entry_and_exits(analysis, clause);
            edits.push(ops.map(|op| drop_group(analysis, op, Group::Bounds)).collect());
        }
    }
    edits
}

pub fn drop_other_clauses(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops() {
        let (site, groups) = (analysis.site(op), op.groups());
        for group in PLAIN_GROUPS.into_iter().filter(|group| groups.contains(group)) {
            if op.clause(group).is_some() || !op.group(group).is_empty() {
                // The data ops repeat their construct's `async`.
                let data_ops = data_clauses(op).flat_map(|clause| entry_and_exits(analysis, clause));
                let ops = data_ops.filter(|_| group == Group::Async).chain([op]);
                edits.push(ops.map(|op| drop_group(analysis, op, group)).collect());
            }
        }
        for names in acc::OPTIONAL_ATTRIBUTES.iter().filter(|names| op.attribute(names[0]).is_some()) {
            edits.push(names.iter().map(|name| Change::drop_attribute(site, name)).collect());
        }
        edits.extend(
            acc::atomic_condition_position(op).map(|position| vec![Change::DropOperand(site, position)]),
        );
    }
    edits
}
