//! The ranges of scalar integers.

use mlir_hunt_ir::{Op, Region, Type, Value};
use mlir_hunt_ops::{OpExt, llvm};

use super::{Facts, MAX_DEPTH};
use crate::control_flow::incoming_edges;

/// Read as signed, with both ends.
#[derive(Clone, Copy)]
pub struct Range {
    pub min: i128,
    pub max: i128,
}

impl Range {
    /// All that a type of this width holds.
    pub fn full(width: u32) -> Self {
        Self { min: -1 << (width - 1), max: (1 << (width - 1)) - 1 }
    }

    fn up_to(max: i128) -> Self {
        Self { min: 0, max }
    }

    pub fn fits(self, width: u32) -> bool {
        let full = Self::full(width);
        full.min <= self.min && self.max <= full.max
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn times(self, other: Self) -> Self {
        let scaled = |factor: i128| {
            let (a, b) = (self.min * factor, self.max * factor);
            Self { min: a.min(b), max: a.max(b) }
        };
        scaled(other.min).union(scaled(other.max))
    }
}

impl Facts<'_> {
    /// Finds the blocks that are entered only where a signed `a < b` holds.
    pub(super) fn find_guards(&mut self, region: &Region) {
        for (block, edges) in region.blocks.iter().zip(incoming_edges(region)) {
            if let [edge] = edges[..]
                && edge.successor == llvm::CondBr::TRUE_DEST
                && let Some(branch) = edge.branch.view::<llvm::CondBr>()
                && let Some(test) = self.defined_by::<llvm::ICmp>(branch.condition())
                && test.predicate() == Some(llvm::ICmpPredicate::Slt)
            {
                let results = block.ops.iter().flat_map(|op| &op.results);
                self.guards.extend(results.map(|&result| (result, (test.lhs(), test.rhs()))));
            }
        }
    }

    pub fn width(&self, value: Value) -> Option<u32> {
        if let Type::Integer(width @ 1..=64, _) = self.module.type_of(value) { Some(*width) } else { None }
    }

    pub fn range(&self, value: Value) -> Option<Range> {
        self.range_within(value, MAX_DEPTH)
    }

    pub fn is_non_negative(&self, value: Value) -> bool {
        self.range(value).is_some_and(|range| range.min >= 0)
    }

    fn range_within(&self, value: Value, depth: u32) -> Option<Range> {
        let width = self.width(value)?;
        let op = self.defining_ops.get(&value).filter(|_| depth > 0);
        let exact = op.and_then(|op| self.exact_range_within(op, depth - 1));
        Some(exact.filter(|range| range.fits(width)).unwrap_or(Range::full(width)))
    }

    /// What the op would give if its result were wide enough.
    pub fn exact_range(&self, op: &Op) -> Option<Range> {
        self.exact_range_within(op, MAX_DEPTH)
    }

    /// Of an operand, where `user` runs.
    fn range_at(&self, user: &Op, operand: Value, depth: u32) -> Option<Range> {
        let Range { min, max } = self.range_within(operand, depth)?;
        let guard = self.guards.get(user.results.first()?).filter(|(less, _)| *less == operand);
        let limit = guard.and_then(|&(_, limit)| self.range_within(limit, depth));
        Some(Range { min, max: limit.map_or(max, |limit| max.min(limit.max - 1)).max(min) })
    }

    fn exact_range_within(&self, op: &Op, depth: u32) -> Option<Range> {
        let range = |operand| self.range_at(op, operand, depth);
        let non_negative = |operand| range(operand).filter(|range| range.min >= 0);
        let arg = || op.view().map(llvm::Cast::arg);
        let sides = || op.view().map(|op: llvm::Binary| (op.lhs(), op.rhs()));
        let ranges = || sides().and_then(|(lhs, rhs)| range(lhs).zip(range(rhs)));
        match &*op.name {
            llvm::Constant::NAME => {
                let value = op.view::<llvm::Constant>()?.value()?.as_integer()?.into();
                Some(Range { min: value, max: value })
            }
            llvm::SExt::NAME | llvm::Trunc::NAME => range(arg()?),
            llvm::ZExt::NAME => non_negative(arg()?).or(Some(Range::up_to((1 << self.width(arg()?)?) - 1))),
            llvm::And::NAME => {
                let (lhs, rhs) = sides()?;
                [lhs, rhs].into_iter().filter_map(non_negative).map(|mask| mask.max).min().map(Range::up_to)
            }
            llvm::URem::NAME => {
                let (_, divisor) = sides()?;
                range(divisor).filter(|divisor| divisor.min > 0).map(|divisor| Range::up_to(divisor.max - 1))
            }
            llvm::Select::NAME => {
                let select: llvm::Select = op.view()?;
                Some(range(select.true_value())?.union(range(select.false_value())?))
            }
            llvm::Add::NAME => ranges().map(|(a, b)| Range { min: a.min + b.min, max: a.max + b.max }),
            llvm::Sub::NAME => ranges().map(|(a, b)| Range { min: a.min - b.max, max: a.max - b.min }),
            llvm::Mul::NAME => ranges().map(|(a, b)| a.times(b)),
            _ => None,
        }
    }
}
