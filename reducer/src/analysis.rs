//! A module as passes see it: each op with a number, and who defines and uses each value.

use mlir_hunt_ir::{Module, Op, Type, Value};
use mlir_hunt_ops::View;
use rustc_hash::FxHashMap;

use crate::interfaces::functions::callee;

/// An op's position in the order in which ops print.
pub type Site = usize;

pub struct Analysis<'m> {
    pub module: &'m Module,
    /// See [`crate::Predicate::keeps_nested_calls`].
    pub keeps_nested_calls: bool,
    ops: Vec<&'m Op>,
    sites: FxHashMap<*const Op, Site>,
    definers: FxHashMap<Value, &'m Op>,
    users: FxHashMap<Value, Vec<&'m Op>>,
    callers: FxHashMap<&'m str, Vec<&'m Op>>,
    parents: FxHashMap<*const Op, &'m Op>,
}

impl<'m> Analysis<'m> {
    pub fn of(module: &'m Module) -> Self {
        let ops: Vec<&Op> = module.ops().collect();
        let (mut users, mut callers) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for &op in &ops {
            op.operands.iter().for_each(|&operand| users.entry(operand).or_default().push(op));
            callee(op).into_iter().for_each(|name| callers.entry(name).or_default().push(op));
        }
        let sites = ops.iter().enumerate().map(|(site, &op)| (std::ptr::from_ref(op), site)).collect();
        let definers =
            ops.iter().flat_map(|&op| op.results.iter().map(move |&result| (result, op))).collect();
        let children = |&op: &&'m Op| {
            op.blocks().flat_map(|block| &block.ops).map(move |child| (std::ptr::from_ref(child), op))
        };
        let parents = ops.iter().flat_map(children).collect();
        Self { module, keeps_nested_calls: false, ops, sites, definers, users, callers, parents }
    }

    pub fn ops(&self) -> impl Iterator<Item = &'m Op> {
        self.ops.iter().copied()
    }

    /// The well-formed ops of one kind.
    pub fn views<V: View<'m>>(&self) -> impl Iterator<Item = V> {
        self.ops().filter_map(V::of)
    }

    /// `None` at the top level.
    pub fn parent(&self, op: &Op) -> Option<&'m Op> {
        self.parents.get(&std::ptr::from_ref(op)).copied()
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

    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.module.type_of(value).clone()).collect()
    }

    pub fn have_one_type(&self, a: Value, b: Value) -> bool {
        self.module.type_of(a) == self.module.type_of(b)
    }
}
