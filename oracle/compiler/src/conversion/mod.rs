//! Converts between two versions of MLIR's generic form: the reference's, which all of mlir-hunt works on, and a subject's.
//!
//! Nothing here goes by a version number. A [`Conversion`] is [learnt](learn) from what a build makes of samples, and
//! [attributes](attributes) are tried as they come. The driver [checks](crate::driver) each new form of an op once, and falls
//! back on custom syntax for a change that none of this knows.

pub mod attributes;
pub mod forms;
pub mod learn;
pub mod llvm_ir;
mod prints;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use mlir_hunt_ir::{Attribute, Module, Op, SEGMENT_SIZES};
use mlir_hunt_ops::{Drift, Rewrite};
use serde::{Deserialize, Serialize};

pub use self::forms::Understanding;
pub use self::prints::is_replaceable;

/// How a subject's ops differ from the reference's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conversion {
    /// By the op's name.
    changes: BTreeMap<String, Change>,
    /// The ops whose [`Rewrite`] applies.
    rewritten: BTreeSet<String>,
    lacks_vector_print: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Change {
    /// How many groups of operands the reference has, and how many the subject. Its further ones come last.
    segments: Option<(usize, usize)>,
    /// Discardable attributes, each with the name of the property that it is in the subject.
    promoted: BTreeMap<String, String>,
    /// Properties that only the subject has, with the values that say nothing new.
    defaults: BTreeMap<String, String>,
    /// For a property that is an enum, the subject's number for each of the reference's. `None` if it lacks the case.
    renumbered: BTreeMap<String, BTreeMap<i64, Option<i64>>>,
}

impl Conversion {
    /// The error says what the subject lacks.
    pub fn to_subject<'m>(&self, module: &'m Module) -> Result<Cow<'m, Module>, String> {
        let mut module = Cow::Borrowed(module);
        if self.lacks_vector_print {
            prints::replace_by_calls(module.to_mut());
        }
        if module.ops().any(|op| self.changes.contains_key(&*op.name) || self.rewritten.contains(&*op.name)) {
            let mut lack = None;
            module.to_mut().root.walk_mut(&mut |op| {
                self.rewrite_of(op).inspect(|rewrite| _ = (rewrite.to_subject)(op));
                lack = lack.take().or(self.changes.get(&*op.name).and_then(|change| change.apply(op).err()));
            });
            lack.map_or(Ok(()), Err)?;
        }
        Ok(module)
    }

    /// What has no form in the reference stays as it is.
    pub fn to_reference(&self, module: &mut Module) {
        module.root.walk_mut(&mut |op| {
            self.changes.get(&*op.name).inspect(|change| change.undo(op));
            self.rewrite_of(op).inspect(|rewrite| _ = (rewrite.to_reference)(op));
        });
    }

    fn rewrite_of(&self, op: &Op) -> Option<&'static Rewrite> {
        self.rewritten.get(&*op.name).and_then(|name| rewrites().find(|rewrite| rewrite.op == name))
    }
}

fn rewrites() -> impl Iterator<Item = &'static Rewrite> {
    Drift::all().filter_map(|drift| if let Drift::Rewritten(rewrite) = drift { Some(rewrite) } else { None })
}

impl Change {
    fn apply(&self, op: &mut Op) -> Result<(), String> {
        self.segments.inspect(|&(ours, theirs)| resize_segments(op, ours, theirs));
        for (ours, theirs) in &self.promoted {
            op.attributes.remove(ours).into_iter().for_each(|value| op.properties.set(theirs, value));
        }
        for (name, numbers) in &self.renumbered {
            let convert = |ours| numbers.get(&ours).copied().unwrap_or(Some(ours));
            if op.properties.get_mut(name).is_some_and(|value| !renumber(value, &convert)) {
                return Err(format!("its `{}` lacks this `{name}`", op.name));
            }
        }
        Ok(())
    }

    fn undo(&self, op: &mut Op) {
        /// In place of a case that the reference lacks, so that it takes it for no other.
        const UNKNOWN: i64 = 1 << 20;
        self.segments.inspect(|&(ours, theirs)| resize_segments(op, theirs, ours));
        for (ours, theirs) in &self.promoted {
            op.properties.remove(theirs).into_iter().for_each(|value| op.attributes.set(ours, value));
        }
        for (name, default) in &self.defaults {
            if op.properties.get(name).is_some_and(|value| value.to_string() == *default) {
                op.properties.remove(name);
            }
        }
        for (name, numbers) in &self.renumbered {
            let ours = |theirs| numbers.iter().find(|(_, it)| **it == Some(theirs)).map(|(&ours, _)| ours);
            op.properties
                .get_mut(name)
                .map(|value| renumber(value, &|theirs| ours(theirs).or(Some(UNKNOWN))));
        }
    }
}

/// Only empty groups go.
fn resize_segments(op: &mut Op, from: usize, to: usize) {
    if let Some(Attribute::IntegerArray(sizes, _)) = op.properties.get_mut(SEGMENT_SIZES)
        && sizes.len() == from
        && sizes.iter().skip(to).all(|&size| size == 0)
    {
        sizes.resize(to, 0);
    }
}

/// Returns whether each number has a counterpart.
fn renumber(value: &mut Attribute, convert: &impl Fn(i64) -> Option<i64>) -> bool {
    match value {
        Attribute::Integer(number, _) => {
            convert(*number as i64).map(|other| *number = other.into()).is_some()
        }
        Attribute::Array(items) => items.iter_mut().all(|item| renumber(item, convert)),
        _ => true,
    }
}
