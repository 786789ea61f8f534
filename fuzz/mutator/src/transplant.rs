//! Copies ops from one module into another.

use mlir_hunt_ir::{Attribute, Module, Op, Value};
use mlir_hunt_ops::placeholder;
use rustc_hash::FxHashMap;

use crate::site::Site;

pub struct Transplant<'d> {
    donor: &'d Module,
    /// For a value of the donor's, ours.
    values: FxHashMap<Value, Value>,
    pub ops: Vec<Op>,
}

impl<'d> Transplant<'d> {
    pub fn new(donor: &'d Module) -> Self {
        Self { donor, values: FxHashMap::default(), ops: Vec::new() }
    }

    /// A value that the op needs is one that is visible, or comes along, or else a placeholder.
    pub fn copy_with_dependencies(&mut self, site: &mut Site, op: &Op, depth: u32) {
        for needed in op.operands.iter().copied().chain(op.captures()) {
            if self.values.contains_key(&needed) {
                continue;
            }
            let ty = self.donor.type_of(needed);
            let defining_op = self.donor.defining_op(needed).filter(|_| depth > 0);
            match (site.pick_visible(ty), defining_op) {
                (Some(own), _) if defining_op.is_none() || site.gene.below(2) == 0 => {
                    _ = self.values.insert(needed, own)
                }
                (_, Some(defining_op)) => self.copy_with_dependencies(site, defining_op, depth - 1),
                _ => self.copy(site, &placeholder(needed)),
            }
        }
        for (_, attribute) in op.walk().flat_map(Op::all_attributes) {
            if let Attribute::Symbol(path) = attribute
                && let Some(symbol) = self.donor.symbol(&path[0])
            {
                let copy = Self::new(self.donor).renumbered(site.module, symbol);
                site.symbols.push(copy);
            }
        }
        self.copy(site, op);
    }

    pub fn copy(&mut self, site: &mut Site, op: &Op) {
        let copy = self.renumbered(site.module, op);
        self.ops.push(copy);
    }

    pub fn bind(&mut self, theirs: Value, ours: Value) {
        self.values.insert(theirs, ours);
    }

    /// Our value for one of the donor's that a copied op has.
    pub fn copy_of(&self, value: Value) -> Option<Value> {
        self.values.get(&value).copied()
    }

    /// The op, with our values in place of the donor's.
    fn renumbered(&mut self, module: &mut Module, op: &Op) -> Op {
        op.renamed(|value| {
            *self.values.entry(value).or_insert_with(|| module.new_value(self.donor.type_of(value).clone()))
        })
    }
}
