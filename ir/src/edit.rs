//! Edits that keep an op's bookkeeping right.

use rustc_hash::FxHashMap;

use crate::op::SEGMENT_SIZES;
use crate::{Attribute, Block, FunctionType, Module, Op, Region, Type, Value};

impl Op {
    /// Visits this op and then, as they are after the visit, all that are nested in it.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Op)) {
        visit(self);
        for op in self.blocks_mut().flat_map(|block| &mut block.ops) {
            op.walk_mut(visit);
        }
    }

    /// Visits every block nested in this op, outer ones first.
    pub fn walk_blocks_mut(&mut self, visit: &mut impl FnMut(&mut Block)) {
        self.walk_mut(&mut |op| op.blocks_mut().for_each(&mut *visit));
    }

    /// Rewrites the operands of this op and of all that are nested in it.
    pub fn replace_uses(&mut self, replacements: &FxHashMap<Value, Value>) {
        self.walk_mut(&mut |op| substitute(&mut op.operands, replacements));
    }

    /// Changes the signature of a function-like op, and nothing else of it.
    pub fn set_function_type(&mut self, signature: FunctionType) {
        if let Some(attribute) = self.attribute_mut("function_type") {
            *attribute = Attribute::Type(Type::Function(signature.into()));
        }
    }

    pub fn attribute_mut(&mut self, name: &str) -> Option<&mut Attribute> {
        self.properties.get_mut(name).or(self.attributes.get_mut(name))
    }

    /// Sets the lengths of the first groups of operands. Those of any further groups stay.
    pub fn set_segment_sizes(&mut self, lengths: &[usize]) {
        let old = self.attribute(SEGMENT_SIZES).and_then(Attribute::as_integers).unwrap_or_default();
        let further = old.iter().copied().skip(lengths.len());
        let sizes = Attribute::IntegerArray(lengths.iter().map(|&it| it as i64).chain(further).collect(), 32);
        match self.attribute_mut(SEGMENT_SIZES) {
            Some(old) => *old = sizes,
            None => self.properties.set(SEGMENT_SIZES, sizes),
        }
    }

    /// Removes an operand and shrinks the segment that held it.
    pub fn remove_operand(&mut self, position: usize) {
        self.resize_segment_of(position, -1);
        self.operands.remove(position);
    }

    /// Puts a copy of an operand next to it, in its segment.
    pub fn repeat_operand(&mut self, position: usize) {
        self.resize_segment_of(position, 1);
        self.operands.insert(position, self.operands[position]);
    }

    fn resize_segment_of(&mut self, position: usize, change: i64) {
        let segment = self.segment_ranges().position(|range| range.contains(&position));
        let sizes = self.attribute_mut(SEGMENT_SIZES);
        if let (Some(segment), Some(Attribute::IntegerArray(sizes, _))) = (segment, sizes) {
            sizes[segment] += change;
        }
    }
}

impl Region {
    /// The blocks that no path from the entry reaches.
    pub fn unreachable_blocks(&self) -> impl Iterator<Item = &Block> {
        let reached = if self.blocks.len() > 1 { self.reached_from(vec![0]) } else { Vec::new() };
        self.blocks.iter().zip(reached).filter_map(|(block, is_reached)| (!is_reached).then_some(block))
    }

    pub fn remove_unreachable_blocks(&mut self) {
        self.retain_blocks(|_| false);
    }

    fn reached_from(&self, mut pending: Vec<usize>) -> Vec<bool> {
        let mut reached = vec![false; self.blocks.len()];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut reached[block], true) {
                pending.extend(self.blocks[block].ops.iter().flat_map(|op| &op.successors));
            }
        }
        reached
    }

    /// Keeps the entry, the wanted blocks and all that those lead to, and renumbers the successors.
    pub fn retain_blocks(&mut self, is_wanted: impl Fn(&Block) -> bool) {
        let roots = (0..self.blocks.len()).filter(|&block| block == 0 || is_wanted(&self.blocks[block]));
        let reached = self.reached_from(roots.collect());
        let renumbered: Vec<usize> = reached
            .iter()
            .scan(0, |next, &kept| Some(std::mem::replace(next, *next + usize::from(kept))))
            .collect();
        let mut reached = reached.into_iter();
        self.blocks.retain(|_| reached.next() == Some(true));
        for successor in
            self.blocks.iter_mut().flat_map(|block| &mut block.ops).flat_map(|op| &mut op.successors)
        {
            *successor = renumbered[*successor];
        }
    }
}

impl Module {
    /// A copy of `op` that defines fresh values, so that both can stand in this module.
    pub fn duplicate(&mut self, op: &Op) -> Op {
        renamed(
            op,
            &op.definitions().map(|value| (value, self.new_value(self.type_of(value).clone()))).collect(),
        )
    }

    /// Adds a copy of a top-level op of another module.
    pub fn import(&mut self, other: &Self, op: &Op) {
        let own =
            op.definitions().map(|value| (value, self.new_value(other.type_of(value).clone()))).collect();
        self.push(renamed(op, &own));
    }
}

impl Op {
    /// A copy with other values in place of those that it and the ops inside it use and define.
    pub fn renamed(&self, mut rename: impl FnMut(Value) -> Value) -> Self {
        let mut copy = self.clone();
        copy.walk_mut(&mut |op| {
            let arguments =
                op.regions.iter_mut().flat_map(|it| &mut it.blocks).flat_map(|it| &mut it.arguments);
            op.operands.iter_mut().chain(&mut op.results).chain(arguments).for_each(|it| *it = rename(*it));
        });
        copy
    }
}

fn renamed(op: &Op, values: &FxHashMap<Value, Value>) -> Op {
    op.renamed(|value| values.get(&value).copied().unwrap_or(value))
}

fn substitute(values: &mut [Value], replacements: &FxHashMap<Value, Value>) {
    for value in values {
        *value = replacements.get(value).copied().unwrap_or(*value);
    }
}
