//! Looking at an op as what it is.

use mlir_hunt_ir::{Attribute, Op};

use crate::{Trait, definition};

/// An op of a known kind that has the operands and regions of that kind, so that getting one cannot fail.
pub trait View<'a>: Copy {
    /// One name, or those of a family of ops that are laid out alike.
    const NAMES: &'static [&'static str];

    /// `None` for another op, and for one that is malformed.
    fn of(op: &'a Op) -> Option<Self>;

    fn op(self) -> &'a Op;
}

pub trait OpExt {
    fn view<'a, V: View<'a>>(&'a self) -> Option<V>;

    /// Goes by the name alone.
    fn isa<'a, V: View<'a>>(&self) -> bool;

    /// An op that is not declared has no trait.
    fn has(&self, property: Trait) -> bool;

    /// What a constant is, if it says so in an attribute.
    fn constant_value(&self) -> Option<&Attribute>;
}

impl OpExt for Op {
    #[inline]
    fn view<'a, V: View<'a>>(&'a self) -> Option<V> {
        V::of(self)
    }

    #[inline]
    fn isa<'a, V: View<'a>>(&self) -> bool {
        V::NAMES.contains(&&*self.name)
    }

    fn has(&self, property: Trait) -> bool {
        definition(&self.name).is_some_and(|definition| definition.traits.contains(&property))
    }

    fn constant_value(&self) -> Option<&Attribute> {
        self.attribute("value").filter(|_| self.has(Trait::ConstantLike))
    }
}
