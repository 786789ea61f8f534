//! The kinds of shape that a program may have. A route names those that it can lower, by prefix.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::dialect::dialects;
use crate::genes::Gene;
use crate::released;

/// Each dialect declares its own. They are ordered as [`Feature::all`] gives them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature(pub(crate) &'static Declaration);

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Declaration {
    /// Which part of a program's first gene draws it.
    pub position: u64,
    pub name: &'static str,
    /// The share of programs in which it is enabled.
    pub eighths: usize,
    pub needs_libdevice: bool,
}

/// Declares a constant for each feature, with its name and its odds, and the table `FEATURES` of them.
macro_rules! features {
    ($($(#[$doc:meta])* $constant:ident = $name:literal, $eighths:literal in 8 $(, $flag:ident)?;)*) => {
        $($(#[$doc])* pub const $constant: $crate::Feature = $crate::Feature(&$crate::feature::Declaration {
            $($flag: true,)?
            ..$crate::feature::Declaration::new($name, $eighths)
        });)*

        pub const FEATURES: &[$crate::Feature] = &[$($constant),*];
    };
}

features! {
    CORE_HIDDEN_INPUTS = "core-hidden-inputs", 5 in 8;
    CORE_REPEATED_OPERANDS = "core-repeated-operands", 4 in 8;
    CORE_UNUSED_RESULTS = "core-unused-results", 4 in 8;
    CORE_NARROW_INTEGERS = "core-narrow-integers", 4 in 8;
    CORE_ODD_INTEGERS = "core-odd-integers", 2 in 8;
    CORE_FLOATS = "core-floats", 3 in 8;
    CORE_HALF_FLOATS = "core-half-floats", 2 in 8;
    CORE_EMPTY_RANGES = "core-empty-ranges", 4 in 8;
    CORE_REVERSED_RANGES = "core-reversed-ranges", 4 in 8;
    CORE_STRIDED_RANGES = "core-strided-ranges", 4 in 8;
    CORE_NEGATIVE_RANGES = "core-negative-ranges", 4 in 8;
    CORE_PRINTS = "core-prints", 4 in 8;
    CORE_MAIN_RESULT = "core-main-result", 4 in 8;
}

impl Declaration {
    pub const fn new(name: &'static str, eighths: usize) -> Self {
        Self { position: released::feature_position(name), name, eighths, needs_libdevice: false }
    }
}

impl Feature {
    pub fn all() -> impl Iterator<Item = Self> {
        static ALL: LazyLock<BTreeSet<Feature>> = LazyLock::new(|| {
            dialects().flat_map(|dialect| dialect.features).chain(FEATURES).copied().collect()
        });
        ALL.iter().copied()
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Whether it may be allowed only where the compiler has libdevice.
    pub fn needs_libdevice(self) -> bool {
        self.0.needs_libdevice
    }
}

impl std::fmt::Debug for Feature {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Swarm testing: a fault that needs many of one thing shows when other things are absent.
pub fn draw_features(gene: &mut Gene, is_allowed: impl Fn(Feature) -> bool) -> BTreeSet<Feature> {
    let part = gene.parts_by_position();
    let is_drawn = |Feature(it): Feature| part(it.position).below(8) < it.eighths;
    let mut drawn: BTreeSet<Feature> = Feature::all().filter(|&it| is_drawn(it) && is_allowed(it)).collect();
    for &(feature, excluded) in dialects().flat_map(|dialect| dialect.excludes) {
        if is_allowed(feature) {
            excluded.iter().for_each(|other| _ = drawn.remove(other));
        }
    }
    drawn
}
