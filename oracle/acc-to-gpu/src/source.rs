//! Looking at the ops that are lowered. One that is malformed is refused.

use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::{OpExt, View, acc};
use rustc_hash::FxHashMap;

use crate::{Lowered, Unsupported, unsupported};

pub fn malformed(op: &Op) -> Unsupported {
    Unsupported(format!("a malformed `{}`", op.name))
}

pub fn view<'a, V: View<'a>>(op: &'a Op) -> Lowered<V> {
    op.view().ok_or_else(|| malformed(op))
}

pub fn result_of(op: &Op) -> Lowered<Value> {
    op.results.first().copied().ok_or_else(|| malformed(op))
}

/// The entry op of a data clause.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub op: acc::DataEntry<'a>,
    /// The host's.
    pub variable: Value,
    pub result: Value,
}

impl<'a> Entry<'a> {
    pub fn of(op: &'a Op) -> Lowered<Self> {
        let op: acc::DataEntry = view(op)?;
        Ok(Self { op, variable: op.var(), result: result_of(&op)? })
    }
}

/// The op that defines each result.
pub struct DefiningOps<'m>(FxHashMap<Value, &'m Op>);

impl<'m> DefiningOps<'m> {
    pub fn of(module: &'m Module) -> Self {
        Self(module.ops().flat_map(|op| op.results.iter().map(move |&result| (result, op))).collect())
    }

    pub fn view<V: View<'m>>(&self, value: Value) -> Option<V> {
        self.0.get(&value)?.view()
    }

    pub fn entry(&self, operand: Value) -> Lowered<Entry<'m>> {
        match self.0.get(&operand) {
            Some(op) if acc::is_entry(op) => Entry::of(op),
            _ => unsupported("a data operand that no entry op defines"),
        }
    }

    /// The variable behind a chain of entry ops. `use_device` gives an address on the device, and so ends the chain.
    pub fn host_variable(&self, value: Value) -> Value {
        let variable_of = |&value: &Value| {
            let entry = self.view::<acc::DataEntry>(value).filter(|entry| !entry.isa::<acc::UseDevice>());
            entry.map(acc::DataEntry::var)
        };
        // In unreachable code, the chain may be a cycle.
        std::iter::successors(Some(value), variable_of).take(self.0.len() + 1).last().unwrap_or(value)
    }
}
