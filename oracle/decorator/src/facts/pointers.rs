//! The objects that pointers point into.

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::{OpExt, llvm};

use super::Facts;

/// Where an object comes from. Two that differ never overlap while both live.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object<'m> {
    Global(&'m str),
    Allocation(Value),
}

impl<'m> Facts<'m> {
    /// What a load or a store accesses, and as which type.
    pub fn access(&self, op: &Op) -> Option<(Object<'m>, &'m Type)> {
        let (pointer, value) = match op.view::<llvm::Load>() {
            Some(load) => (load.addr(), *load.results.first()?),
            None => op.view().map(|store: llvm::Store| (store.addr(), store.value()))?,
        };
        Some((self.underlying_object(pointer)?, self.module.type_of(value)))
    }

    /// The values that `step` leads back through. In unreachable code they may form a cycle.
    fn chain(&self, from: Value, step: impl Fn(Value) -> Option<Value>) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(from), move |&value| step(value)).take(self.defining_ops.len() + 1)
    }

    fn underlying_object(&self, pointer: Value) -> Option<Object<'m>> {
        let derived_from = |pointer| match self.defined_by::<llvm::GEP>(pointer) {
            Some(offset) => Some(offset.base()),
            None => self.inserted_value(self.defined_by(pointer)?),
        };
        let base = self.chain(pointer, derived_from).last()?;
        let op = *self.defining_ops.get(&base)?;
        if let Some(address) = op.view::<llvm::AddressOf>() {
            return address.global_name().map(Object::Global);
        }
        let allocates = op.isa::<llvm::Alloca>() || op.view().and_then(llvm::Call::callee) == Some("malloc");
        allocates.then_some(Object::Allocation(base))
    }

    /// The value that was put where `extract` reads.
    fn inserted_value(&self, extract: llvm::ExtractValue) -> Option<Value> {
        let position = extract.position()?;
        let earlier = |aggregate| self.defined_by(aggregate).map(llvm::InsertValue::container);
        for aggregate in self.chain(extract.container(), earlier) {
            let insert: llvm::InsertValue = self.defined_by(aggregate)?;
            let written = insert.position()?;
            if position.starts_with(written) {
                return (position == written).then_some(insert.value());
            }
        }
        None
    }
}
