//! Keeps a fault that is already known from eating the campaign.
//!
//! For each pair of traits it counts how many cases had both, and how many of those only hit a known fault again.
//! A new case is taken less often the worse its worst pair has done. Nothing here knows what a trait means, and no
//! pair is ever shut out, so the counts keep correcting themselves.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Cases that every pair is credited with, so that a rare one is not condemned by a hit or two.
const PRIOR_CASES: f64 = 12.0;
/// The higher, the sooner a pair that often wastes its case is avoided.
const STRICTNESS: i32 = 4;
const LEAST_ACCEPTANCE: f64 = 0.03;

#[derive(Default)]
pub struct Steering {
    numbers: HashMap<String, usize>,
    /// The cases, and the wasted ones among them.
    pairs: FxHashMap<(usize, usize), (u32, u32)>,
}

impl Steering {
    /// Each trait also pairs with itself.
    fn pairs_of(&self, traits: &[String]) -> impl Iterator<Item = (usize, usize)> + use<> {
        let numbers: Vec<usize> =
            traits.iter().filter_map(|name| self.numbers.get(name).copied()).sorted().dedup().collect();
        let alone = numbers.clone().into_iter().map(|number| (number, number));
        numbers.into_iter().tuple_combinations().chain(alone)
    }

    pub fn record(&mut self, traits: &[String], is_wasted: bool) {
        for name in traits {
            let next = self.numbers.len();
            self.numbers.entry(name.clone()).or_insert(next);
        }
        for pair in self.pairs_of(traits) {
            let (cases, wasted) = self.pairs.entry(pair).or_default();
            (*cases, *wasted) = (*cases + 1, *wasted + u32::from(is_wasted));
            if *cases == u32::MAX {
                (*cases, *wasted) = (*cases / 2, *wasted / 2);
            }
        }
    }

    /// The chance that a case with these traits should be run.
    pub fn acceptance(&self, traits: &[String]) -> f64 {
        let waste = |&(cases, wasted): &(u32, u32)| f64::from(wasted) / (f64::from(cases) + PRIOR_CASES);
        let worst =
            self.pairs_of(traits).filter_map(|pair| self.pairs.get(&pair)).map(waste).fold(0.0, f64::max);
        (1.0 - worst).powi(STRICTNESS).max(LEAST_ACCEPTANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_combination_that_hits_is_avoided() {
        let traits = |names: &str| names.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let mut steering = Steering::default();
        for round in 0..500 {
            steering.record(&traits("loops tasks"), false);
            steering.record(&traits("errors tasks"), false);
            if round % 10 == 0 {
                steering.record(&traits("errors loops tasks"), true);
            }
        }
        assert_eq!(steering.acceptance(&traits("errors loops")), LEAST_ACCEPTANCE);
        assert!(steering.acceptance(&traits("loops tasks")) > 0.6);
        assert_eq!(steering.acceptance(&traits("unseen")), 1.0);
    }
}
