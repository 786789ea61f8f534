//! Loop annotations and branch weights. Nearly all are hints, which are true of any loop.

use mlir_hunt_ir::{Attribute, Module, Op, Region, Type};
use mlir_hunt_ops::{OpExt, llvm};

use crate::control_flow::incoming_edges;
use crate::facts::with_facts;
use crate::{attribute, functions, ops_in};

/// Adds a field, written `name = value`, to the annotation of a branch. Any other op is left alone.
fn annotate(op: &mut Op, field: &str) {
    let Some(branch) = op.view::<llvm::Branch>() else { return };
    let name = field.split(' ').next().unwrap_or(field);
    let annotation = match branch.loop_annotation().map(Attribute::to_string) {
        None => attribute!("#llvm.loop_annotation<{field}>"),
        Some(text) => match text.strip_suffix('>') {
            Some(start) if !start.contains(name) => attribute!("{start}, {field}>"),
            // One that the program brought may be an alias, or have this field already.
            _ => return,
        },
    };
    llvm::Branch::edit(op).map(|branch| branch.loop_annotation(annotation));
}

/// Annotates each back edge.
pub fn hint(module: &mut Module, field: &str) {
    for (position, block) in functions(module).flat_map(|function| function.blocks_mut().enumerate()) {
        if let Some(branch) = block.ops.last_mut()
            && branch.successors.iter().any(|&successor| successor <= position)
        {
            annotate(branch, field);
        }
    }
}

/// A width, or `predicated`. The hint also allows sums of floats to be reordered, even in a callee that is inlined.
pub fn vectorize(module: &mut Module, how: &str) {
    if !module.root.definitions().any(|value| matches!(module.type_of(value).element(), Type::Float(_))) {
        let field = if how == "predicated" {
            "predicateEnable = true".to_owned()
        } else {
            format!("width = {how} : i32")
        };
        hint(module, &format!("vectorize = <disable = false, {field}>"));
    }
}

/// A count, `full` or `false`.
pub fn unroll(module: &mut Module, how: &str) {
    let field = match how {
        "full" => "full = true".to_owned(),
        "false" => "disable = true".to_owned(),
        count => format!("count = {count} : i32"),
    };
    hint(module, &format!("unroll = <{field}>"));
}

/// The iterations of a loop that only reads cannot depend on each other through memory.
pub fn parallel_accesses(module: &mut Module, _: &str) {
    const GROUP: &str = "#llvm.access_group<id = distinct[1000]<>>";
    with_facts(module, |module, facts| {
        for region in functions(module).flat_map(|function| &mut function.regions) {
            for header in headers_of_simple_loops(region) {
                let blocks = &mut region.blocks[header..=header + 1];
                let mut ops = blocks.iter().flat_map(|block| &block.ops);
                if ops.any(|op| facts.has_effects(op) && !op.isa::<llvm::Load>()) {
                    continue;
                }
                for op in blocks.iter_mut().flat_map(|block| &mut block.ops) {
                    if op.successors == [header] {
                        annotate(op, &format!("parallelAccesses = {GROUP}"));
                    } else if let Some(load) = llvm::Load::edit(op) {
                        load.access_groups(vec![Attribute::opaque(GROUP)]);
                    }
                }
            }
        }
    });
}

/// Of the loops that have only a header and, after it, a body that jumps back.
fn headers_of_simple_loops(region: &Region) -> Vec<usize> {
    let incoming = incoming_edges(region);
    let is_header = |&header: &usize| match (&incoming[header][..], &incoming[header + 1][..]) {
        ([entry, back], [into_body]) => {
            (into_body.from, back.from) == (header, header + 1)
                && entry.from < header
                && back.branch.isa::<llvm::Br>()
        }
        _ => false,
    };
    (1..region.blocks.len().saturating_sub(1)).filter(is_header).collect()
}

/// How often the true edge is said to be taken, for each hundred times that the false one is.
pub fn branch_weights(module: &mut Module, weight: &str) {
    for branch in functions(module).flat_map(ops_in).filter_map(llvm::CondBr::edit) {
        branch.branch_weights(attribute!("array<i32: {weight}, 100>"));
    }
}
