//! Ops that verify, though it is open whether or where they act.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::acc::{self, Clauses, Group, PRIVATISING, is_compute, is_entry};

use super::is_own;

/// In code that nothing reaches, clauses may name each other.
const MAX_NESTED_CLAUSES: usize = 64;

type Ambiguity = (fn(&Module) -> Option<&Op>, &'static str);

const AMBIGUITIES: [Ambiguity; 6] = [
    (read_into_itself, "an atomic read names one variable twice, which OpenACC forbids"),
    (
        private_constructor,
        "nothing refers to a private constructor or destructor, so it is open whether it runs",
    ),
    (
        mapped_and_private,
        "a construct both maps this variable and makes it private, so it is open which its name means",
    ),
    (idle_clause, "no construct lists this clause op, so it is open whether it acts"),
    (straying_copy, "this clause op is used outside the one construct whose copy it is"),
    (
        clause_of_nested_construct,
        "a nested compute construct lists this clause op, so it is open on which side it acts",
    ),
];

pub fn find(program: &Module) -> Option<(&Op, String)> {
    AMBIGUITIES.iter().find_map(|(find, why)| Some((find(program)?, (*why).to_owned())))
}

/// An entry op that no construct lists. Whether it acts by itself is not documented.
pub fn idle_clause(program: &Module) -> Option<&Op> {
    let groups = PRIVATISING.iter().chain(&[Group::Data]);
    let listed: HashSet<&Value> =
        groups.flat_map(|&group| program.ops().flat_map(move |op| op.group(group))).collect();
    let is_idle =
        |op: &Op| !op.isa::<acc::Cache>() && !op.results.iter().any(|result| listed.contains(result));
    program.ops().find(|op| is_entry(op) && is_idle(op))
}

/// A clause for private copies that several constructs list, or whose result is used outside the one that does.
fn straying_copy(program: &Module) -> Option<&Op> {
    let listed = |op: &'_ Op| Vec::from_iter(PRIVATISING.iter().flat_map(|&group| op.group(group)).copied());
    let uses = |op: &Op| op.walk().flat_map(|it| &it.operands).copied().counts();
    let owners = Vec::from_iter(program.ops().filter(|op| is_own(op) && !listed(op).is_empty()));
    let everywhere = if owners.is_empty() { return None } else { uses(&program.root) };
    let strays = |owner: &Op| {
        let within = uses(owner);
        listed(owner).into_iter().find(|copy| within[copy] != everywhere[copy])
    };
    program.defining_op(owners.into_iter().find_map(strays)?)
}

/// An entry op of the host's that a compute construct inside another lists.
fn clause_of_nested_construct(program: &Module) -> Option<&Op> {
    let from_host = program.ops().filter(|op| is_compute(op)).find_map(|outer| {
        let nested = outer.walk().skip(1).filter(|op| is_compute(op));
        let mut listed = nested.flat_map(|op| op.group(Group::Data)).peekable();
        let captures = listed.peek().map(|_| outer.captures())?;
        listed.find(|it| captures.contains(it))
    })?;
    program.defining_op(*from_host)
}

/// `symbol-dce` erases it.
fn private_constructor(program: &Module) -> Option<&Op> {
    program.body().iter().find(|op| {
        (op.isa::<acc::GlobalConstructor>() || op.isa::<acc::GlobalDestructor>())
            && op.symbol_visibility() == Some("private")
    })
}

/// For the result of each entry op, the variable that it is given.
fn variables(program: &Module) -> HashMap<Value, Value> {
    let entry = |op: &Op| op.results.first().copied().zip(op.view().map(acc::DataEntry::var));
    program.ops().filter_map(entry).collect()
}

/// The verifier sees that only where both operands are one value.
fn read_into_itself(program: &Module) -> Option<&Op> {
    let variables = variables(program);
    let host_name = |value| {
        std::iter::successors(Some(value), |it| variables.get(it).copied()).take(MAX_NESTED_CLAUSES).last()
    };
    program
        .ops()
        .find(|op| op.view::<acc::AtomicRead>().is_some_and(|it| host_name(it.x()) == host_name(it.v())))
}

/// OpenACC forbids a program to depend on the order of clauses. A reduction may be mapped too, for its result.
fn mapped_and_private(program: &Module) -> Option<&Op> {
    let variables = variables(program);
    let private = program.ops().filter(|op| is_compute(op)).find_map(|op| {
        let mapped: HashSet<_> = op.group(Group::Data).iter().filter_map(|it| variables.get(it)).collect();
        let mut copies = op.group(Group::Private).iter().chain(op.group(Group::Firstprivate));
        copies.find(|copy| variables.get(copy).is_some_and(|it| mapped.contains(it)))
    })?;
    program.defining_op(*private)
}
