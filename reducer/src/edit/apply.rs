//! Makes a candidate from a module and some edits.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::repair::repair;
use super::{Change, Edit, StandIns, drop_attribute};
use crate::analysis::Site;
use crate::interfaces::branches::{is_jump, remove_operand};
use crate::interfaces::constants::is_constant;
use crate::interfaces::fields::{Fields, remove_fields};
use crate::interfaces::functions::{set_signature, signature};
use crate::interfaces::lists::{remove_all, remove_entries};
use crate::interfaces::maps::{maps_in_mut, remove_inputs};
use crate::interfaces::regions::is_terminator;
use crate::interfaces::symbols::Bindings;
use crate::interfaces::ties::{renumber_ties, tiable_operands};

/// `None` if the result could not be repaired.
pub fn apply(module: &Module, edits: &[Edit], constants: &FxHashMap<Value, u64>) -> Option<Module> {
    let mut candidate = module.clone();
    let mut root = std::mem::replace(&mut candidate.root, Op::new(""));
    let mut applier = Applier {
        module: &mut candidate,
        at_site: FxHashMap::default(),
        dropped: FxHashSet::default(),
        replacements: FxHashMap::default(),
        constants: constants.clone(),
        next_site: 0,
    };
    edits.iter().flatten().for_each(|change| applier.note(change));
    applier.change_regions(&mut root);
    let Applier { replacements, constants, .. } = applier;
    root.replace_uses(&resolved(&replacements)?);
    remove_blocks(&mut root, module);
    candidate.root = root;
    let (mut kind, mut kept) = (StandIns::Constants, unused_constants(module));
    let (mut fields, mut blobs) = (Fields::default(), FxHashSet::default());
    for change in edits.iter().flatten() {
        match change {
            Change::Supply(wanted) => kind = kind.max(*wanted),
            Change::Keep(constant) => _ = kept.insert(*constant),
            Change::Retype(retyping) => retyping.apply(&mut candidate),
            Change::DropField(text, field) => _ = fields.entry(text).or_default().insert(*field),
            Change::DropBlob(key) => _ = blobs.insert(&**key),
            Change::DropModuleAttribute(name) => drop_attribute(&mut candidate.root, name),
            _ => {}
        }
    }
    if !fields.is_empty() {
        remove_fields(&mut candidate, &fields);
    }
    let mut candidate = repair(candidate, &Bindings::of(module), &constants, kind, kept)?;
    remove_blobs(&mut candidate, module, &blobs);
    Some(candidate)
}

/// Those that nothing reaches any more. But if there were such before, one may be what the fault is about, and they stay until
/// they are empty.
fn remove_blocks(root: &mut Op, before: &Module) {
    let keeps_unreachable = before.unreachable_blocks().next().is_some();
    root.walk_mut(&mut |op| {
        for region in op.regions.iter_mut().filter(|region| region.blocks.len() > 1) {
            region.retain_blocks(|block| keeps_unreachable && !block.ops.is_empty());
        }
    });
}

/// Those that are `dropped`, and those that have lost their last use.
fn remove_blobs(candidate: &mut Module, before: &Module, dropped: &FxHashSet<&str>) {
    let kept: FxHashSet<&str> =
        before.unused_blobs().into_iter().filter(|it| !dropped.contains(it)).collect();
    let unused = candidate.unused_blobs().into_iter().filter(|key| !kept.contains(key));
    let removed: FxHashSet<String> = unused.map(str::to_owned).collect();
    if !removed.is_empty() {
        candidate.remove_blobs(|key| removed.contains(key));
    }
}

/// One of these may be what the fault is about.
fn unused_constants(module: &Module) -> FxHashSet<Value> {
    let used: FxHashSet<&Value> = module.ops().flat_map(|op| &op.operands).collect();
    let constants = module.ops().filter(|op| is_constant(op)).flat_map(|op| &op.results);
    constants.filter(|it| !used.contains(it)).copied().collect()
}

/// Follows chains of replacements to their ends. `None` if there is a cycle.
fn resolved(replacements: &FxHashMap<Value, Value>) -> Option<FxHashMap<Value, Value>> {
    let mut ends = FxHashMap::default();
    for &start in replacements.keys() {
        let mut chain = vec![start];
        while let Some(&next) = chain.last().and_then(|last| ends.get(last).or(replacements.get(last))) {
            chain.push(Some(next).filter(|_| chain.len() <= replacements.len())?);
        }
        let end = chain.pop()?;
        ends.extend(chain.into_iter().map(|value| (value, end)));
    }
    Some(ends)
}

struct Applier<'a> {
    module: &'a mut Module,
    at_site: FxHashMap<Site, Vec<&'a Change>>,
    dropped: FxHashSet<Value>,
    replacements: FxHashMap<Value, Value>,
    constants: FxHashMap<Value, u64>,
    next_site: Site,
}

impl<'a> Applier<'a> {
    fn note(&mut self, change: &'a Change) {
        match (change, change.site()) {
            (_, Some(site)) => self.at_site.entry(site).or_default().push(change),
            (&Change::DropValue(value), _) => _ = self.dropped.insert(value),
            (&Change::Replace(old, new), _) => _ = self.replacements.insert(old, new),
            _ => {}
        }
    }

    fn change_regions(&mut self, op: &mut Op) {
        for block in op.blocks_mut() {
            block.arguments.retain(|argument| !self.dropped.contains(argument));
            for op in std::mem::take(&mut block.ops) {
                self.change_op(op, &mut block.ops);
            }
        }
    }

    fn change_op(&mut self, mut op: Op, into: &mut Vec<Op>) {
        let changes = self.at_site.remove(&self.next_site).unwrap_or_default();
        self.next_site += 1;
        let parameters = self.dropped_among(op.blocks().next().map_or(&[], |entry| &entry.arguments));
        self.change_regions(&mut op);
        // What would move a position waits until all positions have been read.
        let mut drops = Drops { parameters, results: self.dropped_among(&op.results), ..Drops::default() };
        let mut updates = Vec::new();
        for change in changes {
            match *change {
                Change::Splice(_, ref ops) => return into.extend(ops.iter().cloned()),
                Change::Build(_, ref types, ref build) => {
                    let values: Vec<_> = types.iter().map(|ty| self.module.new_value(ty.clone())).collect();
                    return into.push(build(&values));
                }
                Change::Hoist(_, region) => return into.extend(take_body(op, region)),
                Change::Update(_, ref update) => updates.push(update),
                Change::DropOperand(_, position) => _ = drops.operands.insert(position),
                Change::DropRegion(_, position) => _ = drops.regions.insert(position),
                Change::DropSuccessor(_, position) => _ = drops.successors.insert(position),
                Change::DropEntry(_, ref name, at) => _ = drops.entries.entry(name).or_default().insert(at),
                Change::DropMapInput(_, ref name, at) => {
                    _ = drops.map_inputs.entry(name).or_default().insert(at)
                }
                Change::DropParameter(_, position) => _ = drops.parameters.insert(position),
                Change::DropFunctionResult(_, position) => _ = drops.function_results.insert(position),
                Change::SetOperandToConstant(_, position, bits) => {
                    let operand = &mut op.operands[position];
                    *operand = self.module.new_value(self.module.type_of(*operand).clone());
                    self.constants.insert(*operand, bits);
                }
                Change::SinkConstant(_, ref constant) => self.sink(constant, &mut op),
                Change::MergeBlocks(_) => {
                    op.regions.iter_mut().for_each(|region| merge_blocks(region, &mut self.replacements))
                }
                _ => {}
            }
        }
        drops.remove_operands_and_results(&mut op, self.module);
        updates.into_iter().for_each(|update| update(&mut op));
        drops.remove_the_rest(&mut op);
        drops.shrink_signature(&mut op);
        into.push(op);
    }

    fn sink(&mut self, constant: &Op, op: &mut Op) {
        let copy = self.module.duplicate(constant);
        let inside = constant.results.iter().copied().zip(copy.results.clone()).collect();
        op.blocks_mut().flat_map(|block| &mut block.ops).for_each(|inner| inner.replace_uses(&inside));
        if let Some(entry) = op.blocks_mut().next() {
            entry.ops.insert(0, copy);
        }
    }

    fn dropped_among(&self, values: &[Value]) -> BTreeSet<usize> {
        values.iter().positions(|value| self.dropped.contains(value)).collect()
    }
}

/// The positions of what goes from one op.
#[derive(Default)]
struct Drops<'a> {
    operands: BTreeSet<usize>,
    results: BTreeSet<usize>,
    regions: BTreeSet<usize>,
    successors: BTreeSet<usize>,
    parameters: BTreeSet<usize>,
    function_results: BTreeSet<usize>,
    entries: BTreeMap<&'a str, BTreeSet<usize>>,
    map_inputs: BTreeMap<&'a str, BTreeSet<usize>>,
}

impl Drops<'_> {
    fn remove_operands_and_results(&self, op: &mut Op, module: &Module) {
        if !self.operands.is_empty() || !self.results.is_empty() {
            let tiable = tiable_operands(op, module);
            let operands = self.operands.range(tiable.clone()).map(|it| it - tiable.start).collect();
            renumber_ties(op, &operands, &self.results);
        }
        remove_all(&mut op.results, &self.results);
        self.operands.range(..op.operands.len()).rev().for_each(|&position| remove_operand(op, position));
    }

    fn shrink_signature(&self, function: &mut Op) {
        if !(self.parameters.is_empty() && self.function_results.is_empty())
            && let Some(mut signature) = signature(function)
        {
            remove_all(&mut signature.inputs, &self.parameters);
            remove_all(&mut signature.results, &self.function_results);
            set_signature(function, signature);
            renumber_ties(function, &self.parameters, &self.function_results);
        }
    }

    fn remove_the_rest(&self, op: &mut Op) {
        remove_all(&mut op.regions, &self.regions);
        remove_all(&mut op.successors, &self.successors);
        for (name, positions) in &self.entries {
            if op.attribute_mut(name).is_some_and(|list| !remove_entries(list, positions)) {
                drop_attribute(op, name);
            }
        }
        for (name, positions) in &self.map_inputs {
            op.attribute_mut(name)
                .into_iter()
                .flat_map(maps_in_mut)
                .for_each(|it| remove_inputs(it, positions));
        }
    }
}

fn take_body(mut op: Op, region: usize) -> Vec<Op> {
    let mut body = op.regions.swap_remove(region).blocks.into_iter().next().unwrap_or_default().ops;
    body.pop_if(|last| is_terminator(last, &op));
    body
}

fn merge_blocks(region: &mut Region, replacements: &mut FxHashMap<Value, Value>) {
    let mut predecessors = vec![0; region.blocks.len()];
    let successors = region.blocks.iter().flat_map(|block| &block.ops).flat_map(|op| &op.successors);
    successors.for_each(|&block| predecessors[block] += 1);
    for block in 0..region.blocks.len() {
        while let Some(branch) = region.blocks[block].ops.pop_if(|last| {
            is_jump(last) && matches!(last.successors[..], [next] if predecessors[next] == 1 && next != block)
        }) {
            let next = std::mem::take(&mut region.blocks[branch.successors[0]]);
            replacements.extend(next.arguments.into_iter().zip(branch.operands));
            region.blocks[block].ops.extend(next.ops);
        }
    }
}
