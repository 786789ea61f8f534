//! Makes a module whole again after definitions were taken out of it.
//!
//! A use of a missing value gets a [stand-in](super::stand_ins) if it can. Otherwise the operand goes if it is optional,
//! and if not then its op, and so on. So do constants that have lost their last user, and ops that
//! refer to a symbol which is gone. A reference that dangled before the edit may go on doing so.

use std::collections::BTreeSet;

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drop_attribute;
use super::stand_ins::{self, StandIns};
use crate::dialect::Dialect;
use crate::interfaces::constants::{has_constants, is_constant};
use crate::interfaces::lists::remove_all;
use crate::interfaces::regions::is_terminator;
use crate::interfaces::symbols::{Bindings, references};

/// `None` if a terminator would have to go. The `kept` constants stay though nothing uses them.
pub fn repair(
    mut module: Module,
    bindings: &Bindings,
    constants: &FxHashMap<Value, u64>,
    kind: StandIns,
    kept: FxHashSet<Value>,
) -> Option<Module> {
    let mut root = std::mem::replace(&mut module.root, Op::new(""));
    while remove_orphans(&mut root, &module, bindings, kind)? {}
    let globals = stand_ins::supply(&mut root, &mut module, constants, kind);
    let used: FxHashSet<Value> = root.walk().flat_map(|op| &op.operands).copied().chain(kept).collect();
    root.walk_blocks_mut(&mut |block| {
        block.ops.retain(|op| op.results.iter().any(|result| used.contains(result)) || !is_constant(op))
    });
    module.root = root;
    globals.into_iter().for_each(|global| module.push(global));
    Some(module)
}

/// Drops the annotations that refer to a lost symbol, and returns the ops that do so in another way. An annotation is
/// an attribute of the root, or a discardable one with a dialect's prefix.
fn users_of_lost_symbols(root: &mut Op, module: &Module, bindings: &Bindings) -> FxHashSet<*const Op> {
    let (mut users, mut annotations) = (FxHashSet::default(), FxHashMap::<*const Op, Vec<String>>::default());
    for lost in references(root, module).into_iter().filter(|it| bindings.is_lost(it)) {
        let is_annotation = |name: &&str| {
            std::ptr::eq(lost.user, root) || name.contains('.') && lost.user.properties.get(name).is_none()
        };
        match lost.attribute.filter(is_annotation) {
            Some(name) => annotations.entry(lost.user).or_default().push(name.to_owned()),
            None => _ = users.insert(std::ptr::from_ref(lost.user)),
        }
    }
    if !annotations.is_empty() {
        root.walk_mut(&mut |op| {
            let names = annotations.remove(&std::ptr::from_ref(op)).unwrap_or_default();
            names.iter().for_each(|name| drop_attribute(op, name));
        });
    }
    users
}

/// Returns whether anything went.
fn remove_orphans(root: &mut Op, module: &Module, bindings: &Bindings, kind: StandIns) -> Option<bool> {
    let mut defined: FxHashSet<Value> = root.definitions().collect();
    let without_symbol = users_of_lost_symbols(root, module, bindings);
    let has_stand_in =
        |value: Value| kind >= StandIns::ConstantsOrArguments || has_constants(module.type_of(value));
    let mut is_orphan = |op: &mut Op| {
        let is_lost = |value: &Value| !defined.contains(value) && !has_stand_in(*value);
        for position in (0..op.operands.len()).rev() {
            let operand = op.operands[position];
            if is_lost(&operand) && (Dialect::of(op).is_optional)(module, op, operand) {
                op.remove_operand(position);
            }
        }
        let is_orphan = op.operands.iter().any(is_lost) || without_symbol.contains(&std::ptr::from_ref(op));
        if is_orphan {
            op.results.iter().for_each(|result| _ = defined.remove(result));
        }
        is_orphan
    };
    let (mut has_changed, mut is_broken) = (false, false);
    root.walk_mut(&mut |parent| {
        let mut last_orphans = Vec::new();
        for block in parent.blocks_mut() {
            // Ops are known by their addresses, so all are judged before any moves.
            let orphans: BTreeSet<usize> = block.ops.iter_mut().positions(&mut is_orphan).collect();
            if orphans.last().is_some_and(|last| last + 1 == block.ops.len()) {
                last_orphans.extend(block.ops.pop());
            }
            remove_all(&mut block.ops, &orphans);
            has_changed |= !orphans.is_empty();
        }
        is_broken |= last_orphans.iter().any(|last| is_terminator(last, parent));
    });
    (!is_broken).then_some(has_changed)
}
