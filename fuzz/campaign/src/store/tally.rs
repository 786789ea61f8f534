//! Counts a run's cases, and adds them to its [`ShardProgress`] of the campaign now and then.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Access, Store};
use crate::record::digest;
use crate::shard_progress::{Counts, Outcome, ShardProgress, to_tenths};
use crate::{Error, Settings};

/// What a kill can cost, for the cases since the last writing run again.
const BETWEEN_WRITINGS: Duration = Duration::from_secs(5);
/// Begins the name of the one shard that all processes of libFuzzer add to.
const SHARED: &str = "libfuzzer-";

pub struct Tally {
    name: String,
    /// Its `counts` are as of the last writing.
    pub progress: ShardProgress,
    unwritten: Counts,
    written_at: Instant,
    /// Reached in this run.
    blocks: usize,
}

/// From all that decides the cases. Stored campaigns go by it, so its text is fixed.
fn name_of(settings: &Settings) -> String {
    let Settings { seed, shard, passes, level, seeds, .. } = settings;
    let routes = settings
        .routes
        .iter()
        .map(|(route, weight)| (route.name(), route.custom_text(), weight))
        .collect_vec();
    digest(format!("{seed} {shard} {passes} {level:?} false {seeds:?} {routes:?}"), 6)
}

/// From what decides the cases, but for what may differ between machines.
fn family_of(Settings { routes, passes, level, seeds, .. }: &Settings) -> String {
    let routes = routes.iter().map(|(route, _)| route.name()).collect_vec();
    digest(format!("{passes} {level:?} {} {routes:?}", seeds.len()), 6)
}

impl Tally {
    pub fn open(store: &mut Store, settings: &Settings, access: Access) -> Result<Self, Error> {
        let (campaign, &Settings { seed, shard, .. }) = (&store.contents.campaign, settings);

        let name = match access {
            Access::Exclusive => name_of(settings),
            Access::Shared => campaign.shards.keys().find(|name| name.starts_with(SHARED)).map_or_else(
                || format!("{SHARED}{}", digest(format!("{:?}", std::time::SystemTime::now()), 6)),
                String::clone,
            ),
        };
        let progress = campaign.shards.get(&name).cloned().unwrap_or_else(|| ShardProgress {
            seed,
            shard,
            start: campaign.seconds(),
            ..ShardProgress::default()
        });
        let progress = ShardProgress {
            has_ended: false,
            family: family_of(settings),
            is_bounded: Some(settings.cases.is_some() || settings.time.is_some()),
            untested: settings.untested.clone(),
            tests_own_passes: settings.tests_own_passes,
            ..progress
        };
        let mut tally =
            Self { name, progress, unwritten: Counts::default(), written_at: Instant::now(), blocks: 0 };
        tally.write(store).map(|()| tally)
    }

    /// What has passed so far is no hunting time.
    pub fn start_clock(&mut self) {
        self.written_at = Instant::now();
    }

    fn seconds(&self) -> f64 {
        self.progress.counts.seconds + self.written_at.elapsed().as_secs_f64()
    }

    pub fn note_found(&mut self, id: &str) {
        self.progress.found.insert(id.to_owned(), to_tenths(self.seconds()));
    }

    pub fn count(&mut self, position: u64, source: &str, outcome: Outcome, new_blocks: usize) {
        self.progress.cursor.finish(position);
        self.unwritten.count(source, outcome);
        self.blocks += new_blocks;
        self.progress.sample_coverage(self.seconds(), self.blocks);
    }

    pub fn is_due(&self) -> bool {
        self.written_at.elapsed() >= BETWEEN_WRITINGS
    }

    pub fn write(&mut self, store: &mut Store) -> Result<(), Error> {
        let now = Instant::now();
        self.unwritten.seconds = (now - self.written_at).as_secs_f64();
        store.change_campaign(|campaign| {
            let mut progress = self.progress.clone();
            if let Some(ShardProgress { counts, found, .. }) = campaign.shards.remove(&self.name) {
                progress.counts = counts;
                progress.found.extend(found);
            }
            progress.counts.add(&self.unwritten);
            campaign.seed = progress.seed;
            campaign.shards.insert(self.name.clone(), progress);
        })?;
        self.progress = store.contents.campaign.shards[&self.name].clone();
        (self.unwritten, self.written_at) = (Counts::default(), now);
        store.renew_hits()
    }
}
