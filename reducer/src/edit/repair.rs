//! Makes a module whole again after definitions were taken out of it.
//!
//! A use of a missing value gets a [stand-in](super::stand_ins) if it can. Otherwise the operand goes if it is optional,
//! and if not then its op, and so on. So do ops that refer to a missing symbol, unreachable blocks, and constants that
//! have lost their last user.

use mlir_hunt_ir::{Attribute, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::stand_ins::{self, StandIns};
use crate::dialect::Dialect;
use crate::interfaces::constants::{has_constants, is_constant};
use crate::interfaces::regions::is_terminator;

/// `None` if a terminator would have to go. The `kept` constants stay though nothing uses them.
pub fn repair(
    mut module: Module,
    constants: &FxHashMap<Value, u64>,
    kind: StandIns,
    kept: FxHashSet<Value>,
) -> Option<Module> {
    let mut root = std::mem::replace(&mut module.root, Op::new(""));
    root.walk_mut(&mut |op| {
        let with_branches = op.regions.iter_mut().filter(|region| region.blocks.len() > 1);
        with_branches.for_each(|region| region.remove_unreachable_blocks())
    });
    while remove_orphans(&mut root, &module, kind)? {}
    let globals = stand_ins::supply(&mut root, &mut module, constants, kind);
    let used: FxHashSet<Value> = root.walk().flat_map(|op| &op.operands).copied().chain(kept).collect();
    root.walk_blocks_mut(&mut |block| {
        block.ops.retain(|op| op.results.iter().any(|result| used.contains(result)) || !is_constant(op))
    });
    module.root = root;
    globals.into_iter().for_each(|global| module.push(global));
    Some(module)
}

/// Returns whether anything went.
fn remove_orphans(root: &mut Op, module: &Module, kind: StandIns) -> Option<bool> {
    let mut defined: FxHashSet<Value> = root.definitions().collect();
    let symbols: FxHashSet<String> = root.walk().filter_map(Op::symbol_name).map(str::to_owned).collect();
    let has_stand_in =
        |value: Value| kind >= StandIns::ConstantsOrArguments || has_constants(module.type_of(value));
    let names_lost_symbol = |(_, attribute): (&str, &Attribute)| match attribute {
        Attribute::Symbol(path) => !path.iter().all(|name| symbols.contains(&**name)),
        _ => false,
    };
    let mut is_orphan = |op: &mut Op| {
        let is_lost = |value: &Value| !defined.contains(value) && !has_stand_in(*value);
        for position in (0..op.operands.len()).rev() {
            let operand = op.operands[position];
            if is_lost(&operand) && (Dialect::of(op).is_optional)(module, op, operand) {
                op.remove_operand(position);
            }
        }
        let is_orphan = op.operands.iter().any(is_lost) || op.properties.iter().any(names_lost_symbol);
        if is_orphan {
            op.results.iter().for_each(|result| _ = defined.remove(result));
        }
        is_orphan
    };
    let (mut has_changed, mut is_broken) = (false, false);
    root.walk_mut(&mut |parent| {
        let mut last_orphans = Vec::new();
        for block in parent.blocks_mut() {
            let count = block.ops.len();
            let last = block.ops.pop();
            block.ops.retain_mut(|op| !is_orphan(op));
            if let Some(mut last) = last {
                if is_orphan(&mut last) { last_orphans.push(last) } else { block.ops.push(last) }
            }
            has_changed |= block.ops.len() < count;
        }
        is_broken |= last_orphans.iter().any(|last| is_terminator(last, parent));
    });
    (!is_broken).then_some(has_changed)
}
