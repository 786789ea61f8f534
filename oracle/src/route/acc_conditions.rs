//! The conditions that the OpenACC routes name.

use std::collections::{HashMap, HashSet};

use mlir_hunt_acc::{Clauses, Group, PRIVATISING, is_compute, is_entry};
use mlir_hunt_interpreter::{DEFAULT_FUEL, MemoryModel, interpret_with};
use mlir_hunt_ir::{Attribute, Module, Op, Type, Value};

use crate::Pass;
use crate::expected::Observed;

pub fn has_acc(program: &Module) -> bool {
    program.ops().any(|op| op.dialect() == "acc")
}

/// Whether a defined program has another result, or none, with one memory and no private copies.
pub fn needs_device(program: &Module) -> bool {
    let result = |model| {
        let run = interpret_with(program, DEFAULT_FUEL, model);
        run.ending.ok().map(|ending| Observed { output: run.output, ending })
    };
    has_acc(program)
        && result(MemoryModel::Separate).is_some_and(|own| {
            result(MemoryModel::HostFallback).is_none_or(|shared| !shared.agrees_with(&own))
        })
}

pub fn has_pointers(program: &Module) -> bool {
    program.ops().any(|op| op.is("acc.attach") || op.first(Group::VarPtrPtr).is_some())
}

/// An entry op that no construct lists. Whether it acts by itself is not documented.
pub fn idle_clause(program: &Module) -> Option<&Op> {
    let groups = PRIVATISING.iter().chain(&[Group::Data]);
    let listed: HashSet<&Value> =
        groups.flat_map(|&group| program.ops().flat_map(move |op| op.group(group))).collect();
    program.ops().find(|op| is_entry(op) && !op.is("acc.cache") && !listed.contains(&op.results[0]))
}

/// Whether a construct's region uses a variable that it makes private, in place of the clause's result.
pub fn has_privates_by_host_name(program: &Module) -> bool {
    program.ops().filter(|op| is_compute(op)).any(|construct| {
        let results: Vec<&Value> = PRIVATISING.iter().flat_map(|&group| construct.group(group)).collect();
        let mut entries = program.ops().filter(|op| is_entry(op) && results.contains(&&op.results[0]));
        !results.is_empty() && entries.any(|entry| construct.captures().contains(&entry.operands[0]))
    })
}

/// Without its option, the pass makes a scalar firstprivate even where the specification has it copied.
pub fn reductions_are_mapped(program: &Module, pass: &Pass) -> bool {
    let is_mapped = |construct: &Op| {
        let captures = construct.captures();
        let mut variables = construct.walk().filter(|op| op.is("acc.reduction")).map(|op| op.operands[0]);
        variables.all(|variable| {
            !captures.contains(&variable) || program.ops().any(|op| is_entry(op) && op.results == [variable])
        }) && construct.walk().all(|op| !op.is("memref.get_global"))
    };
    !pass.has_option("enable-implicit-reduction-copy=false")
        || program.ops().filter(|op| is_compute(op) && op.flag("combined")).all(is_mapped)
}

/// Without the fallback, the pass makes the host's version of each function. It expects the device's to be a copy.
pub fn routines_keep_their_loops(program: &Module, pass: &Pass) -> bool {
    let callees = |op: &Op| {
        op.walk()
            .filter_map(|op| op.attribute("callee").and_then(Attribute::as_str).map(str::to_owned))
            .collect::<Vec<_>>()
    };
    let mut pending: Vec<String> = program.ops().filter(|op| is_compute(op)).flat_map(callees).collect();
    let mut seen = HashSet::new();
    while let Some(name) = pending.pop().filter(|_| !pass.is_host_fallback()) {
        let Some(function) = program.symbol(&name).filter(|_| seen.insert(name.clone())) else { continue };
        if function.walk().any(|op| op.dialect() == "acc") {
            return false;
        }
        pending.extend(callees(function));
    }
    true
}

/// For each construct or loop that uses a view from outside, the ops that make the memrefs that it so uses.
pub fn viewed_captures(program: &Module) -> Vec<Vec<(&str, &Type)>> {
    let is_view = |op: &&Op| {
        op.dialect() == "memref"
            && ["view", "cast", "_shape", "transpose"].iter().any(|end| op.name.ends_with(end))
    };
    let makers: HashMap<Value, &Op> =
        program.ops().flat_map(|op| op.results.iter().map(move |&it| (it, op))).collect();
    let regions = program.ops().filter(|op| is_compute(op) || op.is("acc.loop"));
    let memrefs = |region: &Op| {
        let captures =
            region.captures().into_iter().filter(|&it| matches!(program.type_of(it), Type::MemRef(_)));
        Vec::from_iter(captures.filter_map(|it| Some((*makers.get(&it)?, program.type_of(it)))))
    };
    let with_views = regions.map(memrefs).filter(|memrefs| memrefs.iter().any(|(maker, _)| is_view(maker)));
    with_views.map(|memrefs| memrefs.into_iter().map(|(maker, ty)| (&*maker.name, ty)).collect()).collect()
}
