//! The conditions that the OpenACC routes name.

use std::collections::HashSet;

use mlir_hunt_acc_to_gpu::is_partitioned;
use mlir_hunt_interpreter::{DEFAULT_FUEL, MemoryModel, interpret_with};
use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::acc::{self, Clauses, Group, PRIVATISING, is_compute, is_entry};
use mlir_hunt_ops::{OpExt, func, memref};

use super::is_own;
use crate::Pass;
use crate::expected::Observed;
use crate::route::{CodedCondition, Faults};

pub const CONDITIONS: &[CodedCondition] = &[
    CodedCondition::new(
        "acc-needs-device",
        "the result depends on device memory, or on private copies",
        |program, _| needs_device(program),
    )
    .explaining_only(Faults::SeenByInterpreter),
    CodedCondition::new(
        "acc-unpartitioned",
        "a loop is not yet shared among blocks and threads",
        |program, _| !is_partitioned(program),
    ),
    CodedCondition::new(
        "acc-reductions-explicit",
        "each reduction is a loop's, or is a construct's and of a data clause's result",
        |program, _| {
            let listed_by = |is_lister: fn(&Op) -> bool| -> HashSet<Value> {
                program
                    .ops()
                    .filter(|op| is_lister(op))
                    .flat_map(|op| op.group(Group::Reduction))
                    .copied()
                    .collect()
            };
            let (of_constructs, of_loops) = (listed_by(is_compute), listed_by(Op::isa::<acc::Loop>));
            let mapped: HashSet<&Value> =
                program.ops().filter(|op| is_entry(op)).flat_map(|op| &op.results).collect();
            program.ops().filter_map(Op::view::<acc::Reduction>).all(|it| {
                if of_constructs.contains(&it.results[0]) {
                    mapped.contains(&it.var())
                } else {
                    of_loops.contains(&it.results[0])
                }
            })
        },
    ),
    CodedCondition::new("acc-pointers", "a pointer is attached", |program, _| {
        program.ops().any(|op| op.isa::<acc::Attach>() || op.first(Group::VarPtrPtr).is_some())
    }),
    CodedCondition::new(
        "acc-privates-by-host-name",
        "a compute construct uses a private variable by the host's name for it",
        |program, _| has_privates_by_host_name(program),
    ),
    CodedCondition::new(
        "acc-reductions-mapped",
        "each reduction of a combined construct has a data clause, unless the pass may add one",
        reductions_are_mapped,
    ),
    CodedCondition::new(
        "acc-routines-keep-their-loops",
        "no function that a device calls has an op of `acc`, unless this is the host fallback",
        routines_keep_their_loops,
    ),
];

/// Whether a defined program has another result, or none, with one memory and no private copies.
fn needs_device(program: &Module) -> bool {
    let result = |model| {
        let run = interpret_with(program, DEFAULT_FUEL, model);
        run.ending.ok().map(|ending| Observed { output: run.output, ending })
    };
    program.ops().any(is_own)
        && result(MemoryModel::Separate).is_some_and(|own| {
            result(MemoryModel::HostFallback).is_none_or(|shared| !shared.agrees_with(&own))
        })
}

/// Whether a construct's region uses a variable that it makes private, in place of the clause's result.
pub fn has_privates_by_host_name(program: &Module) -> bool {
    program.ops().filter(|op| is_compute(op)).any(|construct| {
        let results: Vec<&Value> = PRIVATISING.iter().flat_map(|&group| construct.group(group)).collect();
        let entries = program.ops().filter_map(Op::view::<acc::DataEntry>);
        let mut own = entries.filter(|entry| entry.results.iter().any(|result| results.contains(&result)));
        !results.is_empty() && own.any(|entry| construct.captures().contains(&entry.var()))
    })
}

/// Without its option, the pass makes a scalar firstprivate even where the specification has it copied.
fn reductions_are_mapped(program: &Module, pass: &Pass) -> bool {
    let is_mapped = |construct: acc::Compute| {
        let captures = construct.captures();
        construct.walk().filter_map(Op::view::<acc::Reduction>).map(acc::Reduction::var).all(|variable| {
            !captures.contains(&variable) || program.ops().any(|op| is_entry(op) && op.results == [variable])
        }) && !construct.walk().any(Op::isa::<memref::GetGlobal>)
    };
    !pass.has_option("enable-implicit-reduction-copy=false")
        || program.ops().filter_map(Op::view::<acc::Compute>).filter(|it| it.combined()).all(is_mapped)
}

fn callees(op: &Op) -> impl Iterator<Item = &str> {
    op.walk().filter_map(|op| op.view::<func::Call>()?.callee())
}

/// Without the fallback, the pass makes the host's version of each function. It expects the device's to be a copy.
fn routines_keep_their_loops(program: &Module, pass: &Pass) -> bool {
    let mut pending: Vec<&str> = program.ops().filter(|op| is_compute(op)).flat_map(callees).collect();
    let mut seen = HashSet::new();
    while let Some(name) = pending.pop().filter(|_| !pass.is_host_fallback()) {
        let Some(function) = program.symbol(name).filter(|_| seen.insert(name)) else { continue };
        if function.walk().any(is_own) {
            return false;
        }
        pending.extend(callees(function));
    }
    true
}
