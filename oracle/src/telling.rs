//! Which ops of a reduced program tell its fault from others of the same symptom.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use mlir_hunt_acc::{Clauses, Group, is_compute, is_entry, is_exit};
use mlir_hunt_ir::{Attribute, Module, Op, Type, Value};

use crate::route::{has_clusters, has_layout};

/// Ops that any program has, whatever its fault.
const SCAFFOLDING: [&str; 13] = [
    "gpu.func",
    "gpu.module",
    "func.func",
    "async.func",
    "arith.constant",
    "index.constant",
    "vector.print",
    "memref.global",
    "memref.get_global",
    "memref.load",
    "memref.store",
    "async.await",
    "scf.forall.in_parallel",
];
/// What a reduced program may be about, the most telling first: forms that are lowered apart from the others, ops
/// through which threads communicate, constructs, and last the control flow that may only hide a constant.
const TELLING: &[&str] = &[
    "acc.compute:branching",
    "acc.compute:around-construct",
    "acc.loop:descending",
    "acc.loop:branching",
    "acc.loop:device-type",
    "acc.loop:nest",
    "memref.global:declared",
    "gpu.id:huge-bound",
    "gpu.launch:clusters",
    "gpu.launch:vector-argument",
    "gpu.memcpy:view",
    "gpu.dynamic_shared_memory",
    "acc.atomic.read",
    "acc.kernel_environment",
    "acc.host_data",
    "gpu.shuffle:up",
    "gpu.shuffle:down",
    "gpu.shuffle:idx",
    "gpu.shuffle:xor",
    "gpu.rotate",
    "gpu.all_reduce",
    "gpu.subgroup_reduce",
    "gpu.subgroup_broadcast",
    "acc.atomic.update",
    "acc.atomic.write",
    "acc.declare",
    "acc.enter_data",
    "acc.exit_data",
    "acc.data",
    "acc.loop",
    "acc.compute",
    "cf.assert",
    "async.create_group",
    "scf.reduce",
    "scf.for:unsigned",
    "scf.index_switch",
    "scf.forall",
    "scf.parallel:nest",
    "scf.parallel",
    "affine.parallel",
    "memref.generic_atomic_rmw",
    "memref.alloca_scope",
    "func.call",
    "async.call",
    "async.execute",
    "scf.while",
    "affine.for",
    "affine.if",
    "scf.for",
    "gpu.barrier",
    "scf.execute_region",
    "scf.if",
    "cf.switch",
    "cf.cond_br",
];
/// So few programs have one of these that a reduced case which keeps it is about it.
const RARE: [&str; 4] =
    ["gpu.dynamic_shared_memory", "acc.kernel_environment", "scf.reduce", "async.execute:repeating"];
/// They only make a vector of a scalar, and back.
const VECTOR_PLUMBING: [&str; 2] = ["vector.broadcast", "vector.reduction"];
const CASTS: [&str; 4] = ["arith.extui", "arith.extsi", "arith.trunci", "arith.bitcast"];
/// Ops that any kernel needs to show its result. They count only if nothing else does.
const PLUMBING: [&str; 10] = [
    "acc.update",
    "gpu.launch",
    "gpu.launch_func",
    "gpu.alloc",
    "gpu.dealloc",
    "gpu.memcpy",
    "gpu.memset",
    "gpu.wait",
    "gpu.host_register",
    "gpu.thread_id",
];

/// The first tells the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Structure,
    Work,
    IndexCast,
    /// It often only makes a value fit to be printed.
    Cast,
    /// It often only keeps a later op from being folded, and any other would do.
    OnConstants,
    Plumbing,
}

pub struct Labeller<'m> {
    program: &'m Module,
    constants: HashMap<Value, Option<i64>>,
}

impl<'m> Labeller<'m> {
    pub fn new(program: &'m Module) -> Self {
        let constants = program.ops().filter(|op| op.name.ends_with(".constant"));
        let number = |op: &Op| op.attribute("value").and_then(Attribute::as_integer);
        Self {
            program,
            constants: constants.flat_map(|op| op.results.iter().map(move |&it| (it, number(op)))).collect(),
        }
    }

    /// The most telling label or, in a program with none, the ops that matter most.
    pub fn telling_ops(&self) -> BTreeSet<String> {
        let present: BTreeSet<String> = self.program.ops().flat_map(|op| self.possible_labels(op)).collect();
        if let Some(&label) = TELLING.iter().find(|&&label| present.contains(label)) {
            return [label.to_owned()].into();
        }
        let has_device = self.program.ops().any(|op| matches!(op.dialect(), "gpu" | "acc"));
        let ranked = self.program.ops().filter_map(|op| Some((self.rank(op, has_device)?, op)));
        ranked.min_set_by_key(|&(rank, _)| rank).into_iter().map(|(_, op)| label(op, None)).collect()
    }

    /// The one rare form, or the one op, that the program is about.
    pub fn peculiarity(&self) -> Option<String> {
        let repeats = |op: &Op| op.is("async.execute") && !op.operands.iter().all_unique();
        let mut labels: BTreeSet<String> =
            self.program.ops().flat_map(|op| self.possible_labels(op)).collect();
        labels.extend(self.program.ops().find(|op| repeats(op)).map(|op| label(op, Some("repeating"))));
        let varieties = TELLING.iter().filter(|label| label.contains(':'));
        if let Some(&rare) = varieties.chain(&RARE).find(|&&label| labels.contains(label)) {
            return Some(rare.to_owned());
        } else if TELLING.iter().any(|&label| labels.contains(label)) {
            return None;
        }
        let ops = self.program.ops().filter(|op| !VECTOR_PLUMBING.contains(&&*op.name));
        let ranked = ops.filter_map(|op| match self.rank(op, true)? {
            Rank::OnConstants if !op.name.contains("cast") && !CASTS.contains(&&*op.name) => {
                Some((Rank::Work, op))
            }
            Rank::Cast | Rank::Plumbing => None,
            rank => Some((rank, op)),
        });
        let labels = ranked.min_set_by_key(|&(rank, _)| rank).into_iter().map(|(_, op)| label(op, None));
        labels.dedup().exactly_one().ok()
    }

    fn rank(&self, op: &Op, has_device: bool) -> Option<Rank> {
        let is_terminator =
            ["yield", "return", "condition", "terminator", ".br"].iter().any(|end| op.name.ends_with(end));
        let chosen_from = &op.operands[usize::from(op.is("arith.select"))..];
        Some(match &*op.name {
            name if SCAFFOLDING.contains(&name) || is_terminator => return None,
            "memref.alloc" | "memref.alloca" | "memref.cast" if has_device => return None,
            name if name.ends_with(".recipe") || name == "acc.bounds" => return None,
            name if PLUMBING.contains(&name) || is_entry(op) || is_exit(op) => Rank::Plumbing,
            _ if !op.regions.is_empty() => Rank::Structure,
            _ if chosen_from.iter().all(|operand| self.constants.contains_key(operand)) => Rank::OnConstants,
            name if name.starts_with("arith.index_cast") => Rank::IndexCast,
            name if CASTS.contains(&name) => Rank::Cast,
            _ => Rank::Work,
        })
    }

    /// Every label that the op could have in a reduced program.
    pub fn possible_labels(&self, op: &Op) -> Vec<String> {
        if op.is("scf.reduce") && op.regions.is_empty() {
            return Vec::new();
        }
        self.varieties(op).into_iter().map(Some).chain([None]).map(|variety| label(op, variety)).collect()
    }

    /// The forms that it has, of those that are lowered apart from its others. The first tells the most.
    fn varieties<'o>(&self, op: &'o Op) -> Vec<&'o str> {
        let those_that_hold =
            |all: &[(&'o str, bool)]| all.iter().filter(|(_, holds)| *holds).map(|&(name, _)| name).collect();
        let is_branching = op.regions.iter().any(|region| region.blocks.len() > 1);
        match &*op.name {
            "gpu.shuffle" => Vec::from_iter(op.attribute("mode").and_then(|mode| mode.keywords().last())),
            "gpu.launch" | "gpu.launch_func" => {
                let is_vector = |&value: &Value| matches!(self.program.type_of(value), Type::Vector(_));
                let has_vector = op.captures().iter().chain(&op.operands).any(is_vector);
                those_that_hold(&[("clusters", has_clusters(op)), ("vector-argument", has_vector)])
            }
            "gpu.memcpy" => those_that_hold(&[(
                "view",
                op.operands.iter().any(|&it| has_layout(self.program.type_of(it))),
            )]),
            "memref.global" => those_that_hold(&[("declared", op.flag("acc.declare"))]),
            _ if has_huge_bound(op) => vec!["huge-bound"],
            "scf.for" => those_that_hold(&[("unsigned", op.flag("unsignedCmp"))]),
            "scf.parallel" => those_that_hold(&[("nest", op.blocks().any(|body| body.arguments.len() > 1))]),
            "acc.loop" => {
                let may_descend = |step| self.constants.get(step).is_none_or(|step| *step < Some(0));
                let items = op.properties.iter().filter_map(|(_, value)| value.as_array()).flatten();
                those_that_hold(&[
                    ("descending", op.group(Group::Step).iter().any(may_descend)),
                    ("branching", is_branching),
                    (
                        "device-type",
                        items.flat_map(Attribute::keywords).any(|it| it == "nvidia" || it == "star"),
                    ),
                    ("nest", op.group(Group::Step).len() > 1),
                ])
            }
            _ if is_compute(op) => {
                let is_construct = |inner: &Op| !inner.group(Group::Data).is_empty() || is_compute(inner);

                those_that_hold(&[
                    ("branching", is_branching),
                    ("around-construct", op.walk().skip(1).any(is_construct)),
                ])
            }
            _ => Vec::new(),
        }
    }
}

/// One at the edge of what 32 bits hold, or past it.
fn has_huge_bound(op: &Op) -> bool {
    op.attribute("upper_bound").and_then(Attribute::as_integer) >= Some(i32::MAX.into())
}

fn label(op: &Op, variety: Option<&str>) -> String {
    let name = match &*op.name {
        _ if is_compute(op) => "acc.compute",
        _ if variety.is_some() && has_huge_bound(op) => "gpu.id",
        "arith.index_castui" => "arith.index_cast",
        name => name,
    };
    variety.map_or(name.to_owned(), |variety| format!("{}:{variety}", name.trim_end_matches("_func")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program_of(ops: &[&str]) -> Module {
        let mut program = Module::default();
        let unknown = program.new_value(Type::Index);
        ops.iter().for_each(|name| program.push(Op::new(name).with_operands(&[unknown])));
        program
    }

    fn telling(ops: &[&str]) -> Vec<String> {
        Labeller::new(&program_of(ops)).telling_ops().into_iter().collect()
    }

    #[test]
    fn only_a_rare_form_or_a_single_op_is_peculiar() {
        let peculiarity = |ops| Labeller::new(&program_of(ops)).peculiarity();
        assert_eq!(peculiarity(&["scf.if", "acc.kernel_environment"]).unwrap(), "acc.kernel_environment");
        assert_eq!(peculiarity(&["vector.broadcast", "arith.shli", "arith.extui"]).unwrap(), "arith.shli");
        assert_eq!(peculiarity(&["scf.if", "arith.shli"]), None);
        assert_eq!(peculiarity(&["arith.addi", "arith.shli"]), None);
    }

    #[test]
    fn a_program_is_known_by_its_most_telling_construct_or_else_by_its_work() {
        assert_eq!(telling(&["scf.if", "func.call", "gpu.barrier", "arith.addi"]), ["func.call"]);
        assert_eq!(telling(&["arith.shrui", "arith.index_castui", "vector.print"]), ["arith.shrui"]);
        assert_eq!(telling(&["arith.index_castui", "arith.index_cast", "arith.extui"]), ["arith.index_cast"]);
    }
}
