//! A production is one thing that a program can be given: a row in its dialect's table, and a small function.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::context::Context;
use crate::dialect::dialects;
use crate::{Feature, Generator, released};

/// Returns `None`, before it emits anything, where its thing does not fit.
pub type Produce = fn(&mut Generator) -> Option<()>;

pub struct Production {
    /// Whether it takes part in the draw at some place.
    pub fits: fn(&Context) -> bool,
    /// The one that allows it.
    pub feature: Feature,
    pub weight: usize,
    pub produce: Produce,
}

pub const fn anywhere(feature: Feature, weight: usize, produce: Produce) -> Production {
    Production { fits: |_| true, feature, weight, produce }
}

pub const fn on_host(feature: Feature, weight: usize, produce: Produce) -> Production {
    Production { fits: |context| !context.is_on_device, feature, weight, produce }
}

const FAVOUR: usize = 6;

/// In the order of the draw. Those of a favoured feature come several times.
pub fn productions_of(features: &BTreeSet<Feature>, favoured: &[Feature]) -> Vec<&'static Production> {
    static ALL: LazyLock<Vec<&Production>> = LazyLock::new(|| {
        let registered = dialects().flat_map(|dialect| dialect.productions).collect();
        released::sorted("[productions]", registered, |production| production.feature.name())
    });
    let times =
        |it: &Production| 1 + FAVOUR * favoured.iter().filter(|&&feature| feature == it.feature).count();
    let enabled = ALL.iter().copied().filter(|production| features.contains(&production.feature));
    enabled.flat_map(|production| std::iter::repeat_n(production, times(production))).collect()
}

impl Generator<'_, '_> {
    /// Draws a production and runs it. Where there is none, the scope is full.
    pub fn produce_any(&mut self) {
        let weight = |it: &&Production| if (it.fits)(&self.context) { it.weight } else { 0 };
        match self.gene.weighted(&self.productions, weight) {
            Some(&production) => self.produce(production.feature, production.produce),
            None => self.context.limit = 0,
        }
    }

    pub fn produce(&mut self, feature: Feature, produce: Produce) {
        if produce(self).is_some() {
            self.used.insert(feature);
        }
    }
}
