//! Which ops a pass or a pattern has changed. Ops have no identity across it, so this counts those that look alike.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op};

use super::interest::{is_cast, is_scaffolding};

pub struct Change<'m> {
    before: &'m Module,
    after: &'m Module,
}

/// An op but for its operands.
#[derive(PartialEq, Eq, Hash)]
struct Look<'m> {
    name: &'m str,
    parent: &'m str,
    details: String,
}

fn looks(module: &Module) -> HashMap<Look<'_>, usize> {
    let children = module
        .root
        .walk()
        .flat_map(|parent| parent.blocks().flat_map(|block| &block.ops).map(move |op| (parent, op)));
    let look = |(parent, op): (_, _)| look_of(op, parent, module);
    children.filter(|(_, op)| !is_scaffolding(op)).map(look).counts()
}

fn look_of<'m>(op: &'m Op, parent: &'m Op, module: &Module) -> Look<'m> {
    let attributes = op.all_attributes().map(|(name, value)| format!("{name}={value}"));
    let types = op.results.iter().map(|&result| module.type_of(result).to_string());
    Look { name: &op.name, parent: &parent.name, details: attributes.chain(types).join(" ") }
}

impl<'m> Change<'m> {
    pub fn between(before: &'m Module, after: &'m Module) -> Self {
        Self { before, after }
    }

    /// The names of the changed ops that are inside no other. There are none if it only erases ops and makes constants.
    pub fn outermost(&self) -> HashSet<Arc<str>> {
        let (before, after) = (looks(self.before), looks(self.after));
        if after.iter().all(|(look, count)| before.get(look) >= Some(count)) {
            return HashSet::new();
        }
        let differing = before.keys().chain(after.keys()).filter(|look| before.get(look) != after.get(look));
        let names: HashSet<&str> = differing.map(|look| look.name).collect();
        let (mut outermost, mut pending) = (HashSet::new(), vec![&self.before.root]);
        while let Some(op) = pending.pop() {
            if names.contains(&*op.name) {
                outermost.insert(op.name.clone());
            } else {
                pending.extend(op.blocks().flat_map(|block| &block.ops));
            }
        }
        outermost
    }

    /// The names of the ops that there are more of.
    pub fn made(&self) -> impl Iterator<Item = &'m str> + use<'m> {
        let is_work = |op: &&Op| !is_scaffolding(op) && !is_cast(op);
        let before = self.before.ops().map(|op| &*op.name).counts();
        let after = self.after.ops().filter(is_work).map(|op| &*op.name).counts();
        after.into_iter().filter(move |(name, count)| before.get(name) < Some(count)).map(|(name, _)| name)
    }
}
