//! The iteration space of a nest, for operands of known sizes.
//!
//! An iteration is a pair: a point of the parallel loops, which is called a *lane*, and a point of the reduction loops,
//! which is called a *round*.

use mlir_hunt_ir::AffineExpr;

use super::access::Access;
use super::nest::Nest;
use crate::descriptor::{element_count, strided_offsets};
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, undefined, unspecified};
use crate::step::Step;

/// The most lanes, and the most rounds. Each has an offset for each operand.
const MAX_POINTS: u64 = 1 << 24;
/// How many iterations of the fastest kind one unit of fuel pays for. Slower kinds pay more as they go.
const ITERATIONS_PER_FUEL: u64 = 32;

pub struct Space {
    /// Of each loop.
    pub counts: Vec<i64>,
    /// As `counts`, with 1 for the loops of the other kind.
    lane_counts: Vec<i64>,
    round_counts: Vec<i64>,
    /// Of each operand.
    pub accesses: Vec<Access>,
}

/// An iteration's offset is its lane's plus its round's.
pub struct Offsets {
    pub lanes: Vec<i64>,
    pub rounds: Vec<i64>,
}

/// A loop has the size of the dimensions that it alone indexes.
fn loop_counts(nest: &Nest, sizes: &[Vec<i64>]) -> Checked<Vec<i64>> {
    let mut counts = vec![None; nest.is_reduction.len()];
    let mut agree = true;
    for (map, sizes) in nest.maps.iter().zip(sizes) {
        (map.len() == sizes.len()).then_some(()).or_unsupported()?;
        for (expr, &size) in map.iter().zip(sizes) {
            if let AffineExpr::Dim(dim) = expr {
                agree &= *counts.get_mut(*dim).or_unsupported()?.get_or_insert(size) == size;
            }
        }
    }
    let counts: Vec<i64> = counts.into_iter().collect::<Option<_>>().or_unsupported()?;
    let report = if counts.contains(&0) { unspecified } else { undefined };
    if agree { Ok(counts) } else { report("the operands of a structured op have sizes that do not match") }
}

impl Space {
    /// `None` if it is empty.
    pub fn new(step: &mut Step, nest: &Nest, sizes: &[Vec<i64>]) -> Checked<Option<Self>> {
        let counts = loop_counts(nest, sizes)?;
        if counts.contains(&0) {
            return Ok(None);
        }
        let [lane_counts, round_counts] = [false, true].map(|kind| {
            let loops = counts.iter().zip(&nest.is_reduction);
            loops
                .map(|(&count, &is_reduction)| if is_reduction == kind { count } else { 1 })
                .collect::<Vec<_>>()
        });
        if element_count(&lane_counts).max(element_count(&round_counts)) > MAX_POINTS {
            let message =
                format!("the loops of one kind in a structured op have more than {MAX_POINTS} iterations");
            return fault(FaultKind::Limit, message);
        }
        step.world.consume_fuel_in_bulk(element_count(&counts), ITERATIONS_PER_FUEL)?;
        let accesses = nest.maps.iter().zip(sizes).map(|(map, sizes)| Access::new(step, map, sizes, &counts));
        let accesses = accesses.collect::<Checked<_>>()?;
        Ok(Some(Self { counts, lane_counts, round_counts, accesses }))
    }

    pub fn lanes(&self) -> usize {
        element_count(&self.lane_counts) as usize
    }

    pub fn rounds(&self) -> usize {
        element_count(&self.round_counts) as usize
    }

    /// Those that have more than one iteration.
    pub fn reduction_loops(&self) -> usize {
        self.round_counts.iter().filter(|&&count| count > 1).count()
    }

    pub fn offsets(&self, access: &Access) -> Offsets {
        Offsets {
            lanes: strided_offsets(access.first, &self.lane_counts, &access.strides),
            rounds: strided_offsets(0, &self.round_counts, &access.strides),
        }
    }

    /// Offsets that are the indices of a loop.
    pub fn indices(&self, dim: usize) -> Offsets {
        let strides = (0..self.counts.len()).map(|other| i64::from(other == dim)).collect();
        self.offsets(&Access { first: 0, strides, table: None })
    }

    pub fn footprint(&self, operand: usize) -> Vec<usize> {
        self.accesses[operand].footprint(&self.counts)
    }

    /// Whether two iterations access one element of the operand.
    pub fn revisits(&self, nest: &Nest, operand: usize) -> bool {
        !indexes_all(&nest.maps[operand], &self.counts)
            && (self.footprint(operand).len() as u64) < element_count(&self.counts)
    }

    /// Whether two lanes access one element of the operand.
    pub fn shares_between_lanes(&self, nest: &Nest, operand: usize) -> bool {
        if indexes_all(&nest.maps[operand], &self.lane_counts) {
            return false;
        }
        let access = &self.accesses[operand];
        let (offsets, mut owners) = (self.offsets(access), rustc_hash::FxHashMap::default());
        offsets.lanes.iter().enumerate().any(|(lane, offset)| {
            offsets
                .rounds
                .iter()
                .any(|round| *owners.entry(access.position(offset + round)).or_insert(lane) != lane)
        })
    }
}

fn indexes_all(map: &[AffineExpr], counts: &[i64]) -> bool {
    counts.iter().enumerate().all(|(dim, &count)| count == 1 || map.contains(&AffineExpr::Dim(dim)))
}

impl Offsets {
    pub fn at(&self, lane: usize, round: usize) -> i64 {
        self.lanes[lane] + self.rounds[round]
    }
}
