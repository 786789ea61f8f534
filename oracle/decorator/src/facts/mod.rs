//! What can be proved of a value from the few ops that lead to it.

mod effects;
mod floats;
mod integers;
mod pointers;

use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::{OpExt, View};
use rustc_hash::FxHashMap;

pub use self::integers::Range;

/// How many ops a proof may look back.
const MAX_DEPTH: u32 = 6;

pub struct Facts<'m> {
    pub module: &'m Module,
    defining_ops: FxHashMap<Value, &'m Op>,
    /// For the result of an op: that where the op runs, the first value is less than the second.
    guards: FxHashMap<Value, (Value, Value)>,
}

/// Runs `decorate` with the facts of the module as it is before that.
pub fn with_facts(module: &mut Module, decorate: impl FnOnce(&mut Module, &Facts)) {
    let before = module.clone();
    let defining_ops =
        before.ops().flat_map(|op| op.results.iter().map(move |&result| (result, op))).collect();
    let mut facts = Facts { module: &before, defining_ops, guards: FxHashMap::default() };
    before.body().iter().flat_map(|op| &op.regions).for_each(|region| facts.find_guards(region));
    decorate(module, &facts);
}

impl<'m> Facts<'m> {
    fn defined_by<V: View<'m>>(&self, value: Value) -> Option<V> {
        self.defining_ops.get(&value)?.view()
    }
}
