//! The dialects that can be hunted in.

use std::sync::Arc;

use itertools::Itertools;

use crate::Route;
use crate::dialects::{Dialect, REGISTERED};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HuntedDialect {
    pub name: &'static str,
    pub about: &'static str,
    /// Whether a campaign that names no dialect has it.
    pub is_default: bool,
    /// The one with the largest share first.
    pub routes: Vec<Arc<Route>>,
}

impl HuntedDialect {
    /// In the order of their routes' ranks.
    pub fn all() -> Vec<Self> {
        let hunted = REGISTERED.iter().filter_map(|(name, _)| Self::named(name));
        hunted.sorted_by_key(|dialect| dialect.routes.iter().map(|route| route.rank()).min()).collect()
    }

    pub fn defaults() -> impl Iterator<Item = Self> {
        Self::all().into_iter().filter(|dialect| dialect.is_default)
    }

    pub fn named(name: &str) -> Option<Self> {
        let (name, dialect) = REGISTERED.iter().find(|(own, _)| *own == name)?;
        let hunt = dialect.hunt?;
        let mut routes = dialect.routes.iter().filter_map(|(name, _)| Route::named(name)).collect_vec();
        routes.sort_by(|a, b| (b.share(), a.name()).cmp(&(a.share(), b.name())));
        Some(Self { name, about: hunt.about, is_default: hunt.is_default, routes })
    }

    pub fn weighted_routes(&self) -> impl Iterator<Item = (Arc<Route>, usize)> + use<> {
        self.routes.clone().into_iter().map(Route::with_share)
    }
}

/// Whether a compiler needs `dialect` to read what the generator's feature of this name makes.
pub fn is_feature_of(feature: &str, dialect: &str) -> bool {
    let others = Dialect::named(dialect).map_or(&[][..], |dialect| dialect.feature_prefixes);
    feature.split('-').next() == Some(dialect) || others.iter().any(|prefix| feature.starts_with(prefix))
}
