//! Follows the terms of a reduction while its body runs, to tell which of its results hold in every order.

use super::order::Accumulation;
use super::sweep::in_lane;
use crate::datum::Scalar;
use crate::exactness::{Product, Sum};
use crate::outcome::Checked;
use crate::step::Step;
use crate::tensor::Tensor;

/// Bounds on all that was accumulated into each element of an output.
pub struct Bounds {
    accumulation: Accumulation,
    sums: Vec<Sum>,
    products: Vec<Product>,
}

impl Bounds {
    pub fn new(accumulation: Accumulation, initial: &Tensor) -> Self {
        let (mut bounds, elements) =
            (Self { accumulation, sums: Vec::new(), products: Vec::new() }, initial.elements());
        match accumulation {
            Accumulation::Exact => return bounds,
            Accumulation::Sum(..) => bounds.sums = vec![Sum::EMPTY; elements.len()],
            Accumulation::Product(..) => bounds.products = vec![Product::EMPTY; elements.len()],
        }
        elements.iter().enumerate().for_each(|(position, &element)| bounds.include(position, element, None));
        bounds
    }

    /// A tainted term has tainted the element already.
    fn include(&mut self, position: usize, term: Scalar, factor: Option<Scalar>) {
        let (Ok(term), Ok(factor)) = (term, factor.transpose()) else { return };
        match self.accumulation {
            Accumulation::Exact => {}
            Accumulation::Sum(kind, ..) => {
                self.sums[position].include(kind.decode(term), factor.map_or(1.0, |bits| kind.decode(bits)))
            }
            Accumulation::Product(kind, _) => self.products[position].include(kind.decode(term)),
        }
    }

    /// Takes them from the body, which has just run for the lanes that have these positions.
    pub fn include_terms(&mut self, step: &Step, positions: impl Iterator<Item = usize>) -> Checked<()> {
        let (term, factor) = match self.accumulation {
            Accumulation::Exact => return Ok(()),
            Accumulation::Sum(_, term, factor) => {
                (step.get(term)?, factor.map(|it| step.get(it)).transpose()?)
            }
            Accumulation::Product(_, term) => (step.get(term)?, None),
        };
        for (nth, position) in positions.enumerate() {
            self.include(position, in_lane(term, nth)?, factor.map(|it| in_lane(it, nth)).transpose()?);
        }
        Ok(())
    }

    pub fn is_order_free(&self, position: usize, total: u64) -> bool {
        match self.accumulation {
            Accumulation::Exact => true,
            Accumulation::Sum(kind, ..) => self.sums[position].is_order_free(kind, total),
            Accumulation::Product(kind, _) => self.products[position].is_order_free(kind),
        }
    }
}
