//! Which forms of ops have been seen to cross from one version to another without loss.
//!
//! MLIR drops a property that it does not know without a word, so to see that takes a parse and a comparison. Forms are few,
//! and soon nearly every module has only those that have crossed before.

use std::hash::{Hash, Hasher};

use mlir_hunt_ir::{Attribute, Module, Op, SEGMENT_SIZES};
use mlir_hunt_ops::Drift;
use rustc_hash::{FxHashSet, FxHasher};

/// How well the reference, and so the interpreter, can follow a subject's module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Understanding {
    Full,
    /// It does not know this property, which may change what the module means.
    Partial(String),
    /// With the reference's complaint.
    None(String),
}

#[derive(Default)]
pub struct Forms(FxHashSet<u64>);

impl Forms {
    pub fn cover(&self, module: &Module) -> bool {
        module.ops().all(|op| self.0.contains(&form_of(op)))
    }

    pub fn add(&mut self, module: &Module) {
        const MOST: usize = 1 << 20;
        if self.0.len() > MOST {
            self.0.clear();
        }
        self.0.extend(module.ops().map(form_of));
    }
}

/// A hash of all that a version may refuse or drop.
fn form_of(op: &Op) -> u64 {
    fn hash_kind(value: &Attribute, hasher: &mut FxHasher) {
        std::mem::discriminant(value).hash(hasher);
        match value {
            // A long one is data.
            Attribute::Opaque(text) => text.as_bytes()[..text.len().min(64)].hash(hasher),
            Attribute::Array(items) => items.iter().take(4).for_each(|item| hash_kind(item, hasher)),
            _ => {}
        }
    }
    let mut hasher = FxHasher::default();
    (&op.name, op.regions.len(), op.properties.iter().count()).hash(&mut hasher);
    for (name, value) in op.all_attributes() {
        (name, value.may_be_a_default() && name != "value" && name != SEGMENT_SIZES).hash(&mut hasher);
        match value {
            Attribute::IntegerArray(sizes, _) if name == SEGMENT_SIZES => sizes.len().hash(&mut hasher),
            // An enum may gain cases.
            Attribute::Integer(number, _) if name != "value" => number.clamp(&0, &32).hash(&mut hasher),
            _ => hash_kind(value, &mut hasher),
        }
    }
    hasher.finish()
}

/// Names the first property of `written` that means nothing to the compiler that has `read` it.
pub fn lost_property(written: &Module, read: &Module) -> Option<String> {
    written.ops().zip(read.ops()).find_map(|(written, read)| {
        let is_lost = |&(name, value): &(&str, &Attribute)| {
            read.properties.get(name).is_none()
                && !value.may_be_a_default()
                && !Drift::all().any(
                    |it| matches!(it, Drift::Promise { op, property } if written.is(op) && *property == name),
                )
        };
        written.properties.iter().find(is_lost).map(|(name, _)| format!("`{name}` of `{}`", written.name))
    })
}
