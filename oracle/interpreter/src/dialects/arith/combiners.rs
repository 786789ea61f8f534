//! Recognising combiners in ops, regions and attributes.

use mlir_hunt_ir::{Op, Region, Value};
use mlir_hunt_ops::arith::{AtomicRMWKind, CmpIPredicate};
use mlir_hunt_ops::{OpExt, arith};

use crate::combiner::Combiner;
use crate::registry;

pub const COMBINERS: &[(&str, Combiner)] = &[
    (arith::AddI::NAME, Combiner::Add),
    (arith::AddF::NAME, Combiner::Add),
    (arith::MulI::NAME, Combiner::Mul),
    (arith::MulF::NAME, Combiner::Mul),
    (arith::AndI::NAME, Combiner::And),
    (arith::OrI::NAME, Combiner::Or),
    (arith::XOrI::NAME, Combiner::Xor),
    (arith::MaxSI::NAME, Combiner::MaxSigned),
    (arith::MaxUI::NAME, Combiner::MaxUnsigned),
    (arith::MinSI::NAME, Combiner::MinSigned),
    (arith::MinUI::NAME, Combiner::MinUnsigned),
    (arith::MaximumF::NAME, Combiner::Maximum),
    (arith::MaxNumF::NAME, Combiner::MaxNumber),
    (arith::MinimumF::NAME, Combiner::Minimum),
    (arith::MinNumF::NAME, Combiner::MinNumber),
];

/// `assign` has none.
pub fn combiner_of_atomic(kind: AtomicRMWKind) -> Option<Combiner> {
    use AtomicRMWKind::*;
    Some(match kind {
        Addi | Addf => Combiner::Add,
        Muli | Mulf => Combiner::Mul,
        Andi => Combiner::And,
        Ori => Combiner::Or,
        Xori => Combiner::Xor,
        Maxs => Combiner::MaxSigned,
        Maxu => Combiner::MaxUnsigned,
        Mins => Combiner::MinSigned,
        Minu => Combiner::MinUnsigned,
        Maximumf => Combiner::Maximum,
        Maxnumf => Combiner::MaxNumber,
        Minimumf => Combiner::Minimum,
        Minnumf => Combiner::MinNumber,
        Assign => return None,
    })
}

/// The combiner that a region applies, and nothing else, with the two values to which it applies it.
pub fn combiner_of_region(region: &Region) -> Option<(Combiner, [Value; 2])> {
    let [block] = &region.blocks[..] else { return None };
    let (terminator, ops) = block.ops.split_last()?;
    if ops.last()?.results != terminator.operands {
        return None;
    }
    let combiner = match ops {
        [op] if !has_flags(op) => registry::combiner(op)?,
        [compare, select] => min_or_max(compare.view()?, select.view()?)?,
        _ => return None,
    };
    Some((combiner, ops[0].operands[..].try_into().ok()?))
}

pub fn min_or_max(compare: arith::CmpI, select: arith::Select) -> Option<Combiner> {
    use CmpIPredicate::*;
    let (a, b, chosen) = (compare.lhs(), compare.rhs(), [select.true_value(), select.false_value()]);
    if compare.results != [select.condition()] || chosen != [a, b] && chosen != [b, a] {
        return None;
    }
    let (straight, swapped) = match compare.predicate()? {
        Sgt | Sge => (Combiner::MaxSigned, Combiner::MinSigned),
        Slt | Sle => (Combiner::MinSigned, Combiner::MaxSigned),
        Ugt | Uge => (Combiner::MaxUnsigned, Combiner::MinUnsigned),
        Ult | Ule => (Combiner::MinUnsigned, Combiner::MaxUnsigned),
        Eq | Ne => return None,
    };
    Some(if chosen == [a, b] { straight } else { swapped })
}

/// Such as `nsw`, with which the order of a sum decides whether it is poison.
pub fn has_flags(op: &Op) -> bool {
    op.properties.iter().flat_map(|(_, value)| value.keywords()).any(|flag| flag != "none")
}
