//! What one seed, shard and choice of routes has contributed to a campaign.
//!
//! A campaign's totals are sums over these records. One only grows, and its name follows from what decides its cases. So
//! folders merge by keeping the longer of two records of one name, and nothing is counted twice.

use std::collections::{BTreeMap, BTreeSet};

use mlir_hunt_oracle::Verdict;
use serde::{Deserialize, Serialize};

use crate::{Shard, Untested};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ShardProgress {
    pub seed: u64,
    pub shard: Shard,
    /// The same for all shards of one hunt: it follows from the routes and the passes. Older releases left it empty.
    pub family: String,
    #[serde(flatten)]
    pub cursor: Cursor,
    /// Whether its latest run used up its time or its cases.
    pub has_ended: bool,
    /// Whether that had a time or a number of cases. Older releases did not say.
    pub is_bounded: Option<bool>,
    /// What the subject or the machine lacked.
    pub untested: Untested,
    /// Whether only the user's own passes were tested.
    pub tests_own_passes: bool,
    /// The seconds that the folder had seen before it began.
    pub start: f64,
    #[serde(flatten)]
    pub counts: Counts,
    /// When each finding was written, in its own seconds.
    pub found: BTreeMap<String, f64>,
    /// Seconds, and the blocks reached by then.
    pub coverage: Vec<(f64, usize)>,
    /// Known findings whose reproducer did not show them.
    pub fixed: BTreeSet<String>,
}

/// Which of a shard's cases have been counted: all before `next` but the `unfinished`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    pub next: u64,
    pub unfinished: BTreeSet<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub seconds: f64,
    pub cases: u64,
    pub verdicts: BTreeMap<String, u64>,
    pub reasons: BTreeMap<String, u64>,
    /// By the finding's ID.
    pub hits: BTreeMap<String, u64>,
    /// By the suppression's name.
    pub suppressions: BTreeMap<String, u64>,
    /// The verdicts of the cases on each route, and of the mutants of seeds.
    pub sources: BTreeMap<String, BTreeMap<String, u64>>,
    /// The cases whose program the user's own passes changed.
    pub changed: u64,
    /// The hits that no finding explains, and that there was no time to reduce.
    pub unreduced: u64,
    /// The cases that are `ok` and have no result to compare.
    pub uncompared: u64,
    /// For each optional pass, the programs that it was given and those that it changed.
    pub passes: BTreeMap<String, [u64; 2]>,
    /// For each pattern, how often it was tried and how often it applied, in the cases that were traced.
    pub patterns: BTreeMap<String, [u64; 2]>,
}

/// What became of one case.
#[derive(Default)]
pub struct Outcome {
    pub verdict: &'static str,
    pub reason: Option<String>,
    /// The ID of the finding that it hit.
    pub hit: Option<String>,
    pub suppressions: Vec<&'static str>,
    pub is_changed: bool,
    pub is_unreduced: bool,
    pub is_uncompared: bool,
    /// Each with whether it changed the program.
    pub passes: Vec<(String, bool)>,
    pub patterns: Vec<(String, bool)>,
}

impl From<&'static str> for Outcome {
    fn from(verdict: &'static str) -> Self {
        Self { verdict, ..Self::default() }
    }
}

impl From<&Verdict> for Outcome {
    fn from(verdict: &Verdict) -> Self {
        let (reason, suppression) = verdict.reason().map(|it| (it.message.clone(), it.suppression)).unzip();
        Self { reason, suppressions: Vec::from_iter(suppression.flatten()), ..verdict.name().into() }
    }
}

fn add_counts(own: &mut BTreeMap<String, u64>, others: &BTreeMap<String, u64>) {
    others.iter().for_each(|(key, count)| *own.entry(key.clone()).or_default() += count);
}

fn add_trials(own: &mut BTreeMap<String, [u64; 2]>, trials: impl IntoIterator<Item = (String, [u64; 2])>) {
    for (name, [tried, succeeded]) in trials {
        let counts = own.entry(name).or_default();
        *counts = [counts[0] + tried, counts[1] + succeeded];
    }
}

impl Cursor {
    /// Positions may finish in any order.
    pub fn finish(&mut self, position: u64) {
        self.unfinished.extend(self.next..position);
        self.unfinished.remove(&position);
        self.next = self.next.max(position + 1);
    }

    /// The positions that have not been counted, in order.
    pub fn remaining(self) -> impl Iterator<Item = u64> + Send {
        self.unfinished.into_iter().chain(self.next..)
    }
}

impl Counts {
    pub fn count(&mut self, source: &str, outcome: Outcome) {
        let one = |key: Option<&str>| key.into_iter().map(|key| (key.to_owned(), 1)).collect();
        self.add(&Self {
            cases: 1,
            verdicts: one(Some(outcome.verdict)),
            reasons: one(outcome.reason.as_deref()),
            hits: one(outcome.hit.as_deref()),
            suppressions: outcome.suppressions.iter().map(|&name| (name.to_owned(), 1)).collect(),
            sources: [(source.to_owned(), one(Some(outcome.verdict)))].into(),
            changed: outcome.is_changed.into(),
            unreduced: outcome.is_unreduced.into(),
            uncompared: outcome.is_uncompared.into(),
            ..Self::default()
        });
        let once = |(name, has_succeeded): (String, bool)| (name, [1, has_succeeded.into()]);
        add_trials(&mut self.passes, outcome.passes.into_iter().map(once));
        add_trials(&mut self.patterns, outcome.patterns.into_iter().map(once));
    }

    pub fn add(&mut self, other: &Self) {
        const MAX_REASONS: usize = 100;
        self.seconds = to_tenths(self.seconds + other.seconds);
        self.cases += other.cases;
        self.changed += other.changed;
        self.unreduced += other.unreduced;
        self.uncompared += other.uncompared;
        add_counts(&mut self.verdicts, &other.verdicts);
        add_trials(&mut self.passes, other.passes.clone());
        add_trials(&mut self.patterns, other.patterns.clone());
        add_counts(&mut self.hits, &other.hits);
        add_counts(&mut self.suppressions, &other.suppressions);
        for (source, verdicts) in &other.sources {
            add_counts(self.sources.entry(source.clone()).or_default(), verdicts);
        }
        for (reason, count) in &other.reasons {
            let has_room = self.reasons.len() < MAX_REASONS || self.reasons.contains_key(reason);
            *self.reasons.entry(if has_room { reason } else { "other" }.to_owned()).or_default() += count;
        }
    }
}

impl ShardProgress {
    /// Samples get rarer as time goes on, so that a week has few more than an hour.
    pub fn sample_coverage(&mut self, seconds: f64, blocks: usize) {
        let (last_time, last_blocks) = self.coverage.last().copied().unwrap_or((-1.0, 0));
        if blocks > last_blocks && seconds >= 1.1 * last_time + 0.5 {
            self.coverage.push((to_tenths(seconds), blocks));
        }
    }

    pub fn is_sibling_of(&self, other: &Self) -> bool {
        let is_of_family = self.family == other.family || self.family.is_empty() || other.family.is_empty();
        is_of_family && self.seed == other.seed
    }

    pub fn is_cut_short(&self) -> bool {
        !self.has_ended && self.is_bounded.unwrap_or(self.shard != Shard::default())
    }

    /// Of two records of one name, the greater holds what the other does.
    pub fn progress(&self) -> impl PartialOrd {
        (self.counts.cases, self.has_ended, self.counts.seconds)
    }
}

pub fn to_tenths(seconds: f64) -> f64 {
    (seconds * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_gives_exactly_the_positions_that_did_not_finish() {
        let mut cursor = Cursor::default();
        [0, 4, 2, 5].into_iter().for_each(|position| cursor.finish(position));
        assert_eq!(cursor.remaining().take(4).collect::<Vec<_>>(), [1, 3, 6, 7]);
    }
}
