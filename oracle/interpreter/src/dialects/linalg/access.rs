//! Which element of an operand each iteration of a nest accesses.

use mlir_hunt_ir::{AffineExpr, AffineOperator};

use crate::descriptor::{delinearise, element_count, row_major_strides};
use crate::dialects::arith::integer::Division;
use crate::outcome::{Checked, OrUnsupported, undefined};
use crate::step::Step;

/// An iteration's *offset* is `first`, plus each loop's index times its stride.
pub struct Access {
    pub first: i64,
    pub strides: Vec<i64>,
    /// For a map that is not linear, the position for each offset. Otherwise the two are the same.
    pub table: Option<Vec<usize>>,
}

/// `None` if it overflows or divides by a number that is not positive.
fn evaluate(expr: &AffineExpr, indices: &[i64]) -> Option<i64> {
    let (operator, sides) = match expr {
        AffineExpr::Constant(value) => return Some(*value),
        AffineExpr::Dim(dim) => return indices.get(*dim).copied(),
        AffineExpr::Symbol(_) => return None,
        AffineExpr::Binary(operator, sides) => (operator, sides),
    };
    let (left, right) = (evaluate(&sides[0], indices)?, evaluate(&sides[1], indices)?);
    match operator {
        AffineOperator::Add => left.checked_add(right),
        AffineOperator::Mul => left.checked_mul(right),
        _ if right <= 0 => None,
        AffineOperator::Mod => Some(left.rem_euclid(right)),
        AffineOperator::FloorDiv => Some(Division::Floor.of(left.into(), right.into()) as i64),
        AffineOperator::CeilDiv => Some(Division::Ceiling.of(left.into(), right.into()) as i64),
    }
}

fn is_linear(expr: &AffineExpr) -> bool {
    let AffineExpr::Binary(operator, sides) = expr else { return true };
    let is_scaling =
        *operator == AffineOperator::Mul && sides.iter().any(|it| matches!(it, AffineExpr::Constant(_)));
    (is_scaling || *operator == AffineOperator::Add) && sides.iter().all(is_linear)
}

pub fn mentions(expr: &AffineExpr, dim: usize) -> bool {
    match expr {
        AffineExpr::Binary(_, sides) => sides.iter().any(|side| mentions(side, dim)),
        _ => *expr == AffineExpr::Dim(dim),
    }
}

/// In row-major order.
fn position(map: &[AffineExpr], sizes: &[i64], indices: &[i64]) -> Checked<i64> {
    map.iter().zip(sizes).try_fold(0, |outer: i64, (expr, &size)| {
        match evaluate(expr, indices).or_unsupported()? {
            index if (0..size).contains(&index) => Ok(outer.wrapping_mul(size).wrapping_add(index)),
            _ => undefined("a structured op accesses an operand out of bounds"),
        }
    })
}

impl Access {
    /// Checks that all iterations stay within `sizes`. None of the loops' `counts` is zero.
    pub fn new(step: &mut Step, map: &[AffineExpr], sizes: &[i64], counts: &[i64]) -> Checked<Self> {
        if !map.iter().all(is_linear) {
            return Self::tabulate(step, map, sizes, counts);
        }
        let origin = vec![0; counts.len()];
        // One step along each loop that has more than one iteration.
        let neighbours: Vec<Vec<i64>> = (0..counts.len())
            .map(|dim| (0..counts.len()).map(|other| i64::from(other == dim && counts[dim] > 1)).collect())
            .collect();
        for expr in map {
            let rises = |neighbour: &Vec<i64>| evaluate(expr, neighbour) > evaluate(expr, &origin);
            for wants_greatest in [false, true] {
                let end = |(neighbour, count): (_, &i64)| {
                    if rises(neighbour) == wants_greatest { count - 1 } else { 0 }
                };
                position(map, sizes, &neighbours.iter().zip(counts).map(end).collect::<Vec<_>>())?;
            }
        }
        let first = position(map, sizes, &origin)?;
        let strides =
            neighbours.iter().map(|neighbour| Ok(position(map, sizes, neighbour)?.wrapping_sub(first)));
        Ok(Self { first, strides: strides.collect::<Checked<_>>()?, table: None })
    }

    fn tabulate(step: &mut Step, map: &[AffineExpr], sizes: &[i64], counts: &[i64]) -> Checked<Self> {
        let count_if_used = |dim| if map.iter().any(|expr| mentions(expr, dim)) { counts[dim] } else { 1 };
        let used: Vec<i64> = (0..counts.len()).map(count_if_used).collect();
        step.world.consume_fuel(element_count(&used))?;
        let table =
            (0..element_count(&used)).map(|nth| Ok(position(map, sizes, &delinearise(nth, &used))? as usize));
        let strides = row_major_strides(&used).into_iter().zip(&used);
        let strides = strides.map(|(stride, &count)| if count > 1 { stride } else { 0 }).collect();
        Ok(Self { first: 0, strides, table: Some(table.collect::<Checked<_>>()?) })
    }

    pub fn position(&self, offset: i64) -> usize {
        self.table.as_ref().map_or(offset as usize, |table| table[offset as usize])
    }

    /// The positions that some iteration accesses, each once.
    pub fn footprint(&self, counts: &[i64]) -> Vec<usize> {
        let mut offsets = vec![self.first];
        for (&stride, &count) in self.strides.iter().zip(counts).filter(|(stride, _)| **stride != 0) {
            offsets =
                offsets.iter().flat_map(|outer| (0..count).map(move |nth| outer + nth * stride)).collect();
            offsets.sort_unstable();
            offsets.dedup();
        }
        let mut positions: Vec<usize> = offsets.into_iter().map(|offset| self.position(offset)).collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}
