//! What is declared of an op and of a dialect, as data.

use std::ops::Range;
use std::sync::LazyLock;

use mlir_hunt_ir::{Attribute, Op};
use rustc_hash::FxHashMap;

use crate::{DIALECTS, Drift};

pub struct Dialect {
    /// What the names of its ops begin with.
    pub namespace: &'static str,
    /// A table for each of its files.
    pub ops: &'static [&'static [Definition]],
    pub drift: &'static [&'static [Drift]],
}

#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub traits: &'static [Trait],
    /// Its groups of operands, in their order, by the names of their accessors.
    pub operands: &'static [(&'static str, Arity)],
    pub properties: &'static [Property],
}

#[derive(Debug)]
pub struct Property {
    pub name: &'static str,
    /// There are none unless it is an enum.
    pub cases: fn() -> Vec<Attribute>,
}

/// Named as in MLIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// Its regions end the `memref.alloca`s in them.
    AutomaticAllocationScope,
    Commutative,
    ConstantLike,
    /// Its operands are alike, and it computes each lane of a vector from the same lane of theirs.
    Elementwise,
    IsolatedFromAbove,
    /// The blocks of its regions have none.
    NoTerminator,
    /// It has no effect, and may run where the program would not have run it.
    Pure,
    Symbol,
    SymbolTable,
    Terminator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

/// `None` for an op that is not declared.
pub fn definition(op_name: &str) -> Option<&'static Definition> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Definition>> = LazyLock::new(|| {
        DIALECTS
            .iter()
            .flat_map(Dialect::definitions)
            .map(|definition| (definition.name, definition))
            .collect()
    });
    BY_NAME.get(op_name).copied()
}

impl Dialect {
    /// Whether the op is one of its own, declared or not.
    pub fn owns(&self, op: &Op) -> bool {
        op.dialect() == self.namespace
    }

    pub fn probe(&self) -> Option<&'static str> {
        self.drift
            .iter()
            .copied()
            .flatten()
            .find_map(|it| if let Drift::Probe(op) = it { Some(*op) } else { None })
    }

    pub fn definitions(&self) -> impl Iterator<Item = &'static Definition> + use<> {
        self.ops.iter().copied().flatten()
    }
}

impl Definition {
    /// Where the group of this name lies among the operands of `op`. `None` if it has none, or is malformed.
    pub fn operand_range(&self, op: &Op, group: &str) -> Option<Range<usize>> {
        let (layout, group) =
            (Layout(self.operands), self.operands.iter().position(|(name, _)| *name == group)?);
        layout.fits(op).then(|| layout.range(op, group))
    }
}

/// The groups of operands of some op.
#[derive(Clone, Copy)]
pub(crate) struct Layout(pub &'static [(&'static str, Arity)]);

impl Layout {
    /// With two groups of unknown length, an op must list the lengths.
    #[inline]
    pub fn has_segment_sizes(self) -> bool {
        self.0.iter().filter(|(_, arity)| *arity != Arity::One).nth(1).is_some()
    }

    /// Nothing verifies an op before it is viewed. A later version may have more groups, at the end.
    #[inline]
    pub fn fits(self, op: &Op) -> bool {
        let allows = |arity, length| match arity {
            Arity::One => length == 1,
            Arity::Optional => length <= 1,
            Arity::Variadic => true,
        };
        if self.has_segment_sizes() {
            let mut ranges = op.segment_ranges();
            return self.0.iter().all(|&(_, arity)| {
                ranges
                    .next()
                    .is_some_and(|range| range.end <= op.operands.len() && allows(arity, range.len()))
            });
        }
        match self.0.iter().find(|(_, arity)| *arity != Arity::One) {
            Some(&(_, arity)) => {
                (op.operands.len() + 1).checked_sub(self.0.len()).is_some_and(|length| allows(arity, length))
            }
            None => op.operands.len() == self.0.len(),
        }
    }

    /// Where a group lies among the operands of an op that fits.
    #[inline]
    pub fn range(self, op: &Op, group: usize) -> Range<usize> {
        if self.has_segment_sizes() {
            return op.segment_ranges().nth(group).unwrap_or_default();
        }
        let rest = (op.operands.len() + 1).saturating_sub(self.0.len());
        let length = |&(_, arity): &(&str, Arity)| if arity == Arity::One { 1 } else { rest };
        let start = self.0[..group].iter().map(length).sum();
        start..start + length(&self.0[group])
    }
}
