//! The last uses of tensors. Forgetting a tensor there frees its memory, and lets an update be made in place.

use mlir_hunt_ir::{Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::datum::Datum;
use crate::outcome::Checked;
use crate::step::Step;

/// For each tensor, the op after which it is dead, if that op is in the tensor's own block and uses it just once.
pub type LastUses = FxHashMap<Value, *const Op>;

pub fn last_uses(module: &Module) -> LastUses {
    let mut last = LastUses::default();
    // With several blocks, another may use the value later.
    for region in module.ops().flat_map(|op| &op.regions) {
        let [block] = &region.blocks[..] else { continue };
        let defined = block.arguments.iter().chain(block.ops.iter().flat_map(|op| &op.results)).copied();
        let mut unseen: FxHashSet<Value> =
            defined.filter(|&value| matches!(module.type_of(value), Type::Tensor(_))).collect();
        for op in block.ops.iter().rev() {
            if unseen.is_empty() {
                break;
            }
            for &used in op.walk().flat_map(|op| &op.operands) {
                if unseen.remove(&used) {
                    last.insert(used, op);
                } else if last.get(&used) == Some(&std::ptr::from_ref(op)) {
                    last.remove(&used);
                }
            }
        }
    }
    last
}

impl Step<'_, '_> {
    /// Forgets an operand that is a tensor, if this is its last use.
    pub fn release(&mut self, operand: Value) {
        if matches!(self.type_of(operand), Type::Tensor(_)) && self.world.is_last_use(operand, self.op) {
            self.task.environment.remove(&operand);
        }
    }

    /// Like [`Self::get_all`], for operands that the op hands on and does not get again.
    pub fn take_all(&mut self, operands: &[Value]) -> Checked<Vec<Datum>> {
        let data = self.get_all(operands)?;
        operands.iter().for_each(|&operand| self.release(operand));
        Ok(data)
    }
}
