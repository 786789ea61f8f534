//! Counts a run's cases, and adds them to its [`Part`] of the campaign now and then.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::contents::UNDIVIDED;
use super::{Access, Store};
use crate::part::{Counts, Outcome, Part, to_tenths};
use crate::record::digest;
use crate::{Error, Settings, Shard};

/// What a kill can cost, for the cases since the last writing run again.
const BETWEEN_WRITINGS: Duration = Duration::from_secs(5);
/// Begins the name of the one part that all processes of libFuzzer add to.
const SHARED: &str = "libfuzzer-";

pub struct Tally {
    name: String,
    /// Its `counts` are as of the last writing.
    pub part: Part,
    unwritten: Counts,
    written_at: Instant,
    /// Reached in this run.
    blocks: usize,
}

/// From all that decides the cases.
fn name_of(settings: &Settings) -> String {
    let Settings { seed, shard, passes, level, coverage, seeds, .. } = settings;
    let routes = settings
        .routes
        .iter()
        .map(|(route, weight)| (route.name(), route.custom_text(), weight))
        .collect_vec();
    let is_guided = *coverage == crate::CoverageUse::Guide;
    digest(format!("{seed} {shard} {passes} {level:?} {is_guided} {seeds:?} {routes:?}"), 6)
}

/// From what decides the cases, but for what may differ between machines.
fn family_of(Settings { routes, passes, level, seeds, .. }: &Settings) -> String {
    let routes = routes.iter().map(|(route, _)| route.name()).collect_vec();
    digest(format!("{passes} {level:?} {} {routes:?}", seeds.len()), 6)
}

impl Tally {
    pub fn open(store: &mut Store, settings: &Settings, access: Access) -> Result<Self, Error> {
        let (campaign, &Settings { seed, shard, .. }) = (&store.contents.campaign, settings);
        let named = |prefix| campaign.parts.iter().find(|(name, _)| name.starts_with(prefix));
        let name = match access {
            Access::Exclusive => name_of(settings),
            Access::Shared => named(SHARED).map_or_else(
                || format!("{SHARED}{}", digest(format!("{:?}", std::time::SystemTime::now()), 6)),
                |(name, _)| name.clone(),
            ),
        };
        let part = campaign.parts.get(&name).cloned().unwrap_or_else(|| {
            let continued =
                named(UNDIVIDED).filter(|(_, part)| part.seed == seed && shard == Shard::default());
            let cursor = continued.map(|(_, part)| part.cursor.clone()).unwrap_or_default();
            Part { seed, shard, cursor, start: campaign.seconds(), ..Part::default() }
        });
        let part = Part {
            has_ended: false,
            family: family_of(settings),
            is_bounded: Some(settings.cases.is_some() || settings.time.is_some()),
            untested: settings.untested.clone(),
            tests_own_passes: settings.tests_own_passes,
            ..part
        };
        let mut tally =
            Self { name, part, unwritten: Counts::default(), written_at: Instant::now(), blocks: 0 };
        tally.write(store).map(|()| tally)
    }

    /// What has passed so far is no hunting time.
    pub fn start_clock(&mut self) {
        self.written_at = Instant::now();
    }

    fn seconds(&self) -> f64 {
        self.part.counts.seconds + self.written_at.elapsed().as_secs_f64()
    }

    pub fn note_found(&mut self, id: &str) {
        self.part.found.insert(id.to_owned(), to_tenths(self.seconds()));
    }

    pub fn count(&mut self, position: u64, source: &str, outcome: Outcome, new_blocks: usize) {
        self.part.cursor.finish(position);
        self.unwritten.count(source, outcome);
        self.blocks += new_blocks;
        self.part.sample_coverage(self.seconds(), self.blocks);
    }

    pub fn is_due(&self) -> bool {
        self.written_at.elapsed() >= BETWEEN_WRITINGS
    }

    pub fn write(&mut self, store: &mut Store) -> Result<(), Error> {
        let now = Instant::now();
        self.unwritten.seconds = (now - self.written_at).as_secs_f64();
        store.change_campaign(|campaign| {
            let mut part = self.part.clone();
            if let Some(Part { counts, found, .. }) = campaign.parts.remove(&self.name) {
                part.counts = counts;
                part.found.extend(found);
            }
            part.counts.add(&self.unwritten);
            campaign.seed = part.seed;
            campaign.parts.insert(self.name.clone(), part);
        })?;
        self.part = store.contents.campaign.parts[&self.name].clone();
        (self.unwritten, self.written_at) = (Counts::default(), now);
        store.renew_hits()
    }
}
