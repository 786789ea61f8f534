//! A module as passes see it: each op with a number, and who defines and uses each value.

use mlir_hunt_ir::{Block, Module, Op, Value};
use rustc_hash::FxHashMap;

/// An op's position in the order in which ops print.
pub type Site = usize;

pub struct Survey<'m> {
    pub module: &'m Module,
    ops: Vec<&'m Op>,
    sites: FxHashMap<*const Op, Site>,
    definers: FxHashMap<Value, &'m Op>,
    users: FxHashMap<Value, Vec<&'m Op>>,
    callers: FxHashMap<&'m str, Vec<&'m Op>>,
}

impl<'m> Survey<'m> {
    pub fn of(module: &'m Module) -> Self {
        let ops: Vec<&Op> = module.ops().collect();
        let (mut users, mut callers) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for &op in &ops {
            op.operands.iter().for_each(|&operand| users.entry(operand).or_default().push(op));
            op.attribute("callee")
                .and_then(|callee| callee.as_str())
                .into_iter()
                .for_each(|name| callers.entry(name).or_default().push(op));
        }
        let sites = ops.iter().enumerate().map(|(site, &op)| (std::ptr::from_ref(op), site)).collect();
        let definers =
            ops.iter().flat_map(|&op| op.results.iter().map(move |&result| (result, op))).collect();
        Self { module, ops, sites, definers, users, callers }
    }

    pub fn ops(&self) -> impl Iterator<Item = &'m Op> {
        self.ops.iter().copied()
    }

    /// The blocks that end in a terminator, which are all but a module's.
    pub fn blocks(&self) -> impl Iterator<Item = &'m Block> {
        self.ops().filter(|op| !op.name.ends_with(".module")).flat_map(Op::blocks)
    }

    pub fn site(&self, op: &Op) -> Site {
        self.sites[&std::ptr::from_ref(op)]
    }

    pub fn definer(&self, value: Value) -> Option<&'m Op> {
        self.definers.get(&value).copied()
    }

    pub fn users(&self, value: Value) -> &[&'m Op] {
        self.users.get(&value).map_or(&[], Vec::as_slice)
    }

    pub fn callers(&self, function: &Op) -> &[&'m Op] {
        function.symbol_name().and_then(|name| self.callers.get(name)).map_or(&[], Vec::as_slice)
    }

    pub fn have_one_type(&self, a: Value, b: Value) -> bool {
        self.module.type_of(a) == self.module.type_of(b)
    }
}

/// The terminators that leave the op's regions.
pub fn exits(op: &Op) -> impl Iterator<Item = &Op> {
    op.blocks().filter_map(|block| block.ops.last()).filter(|last| last.successors.is_empty())
}
