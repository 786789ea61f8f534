//! What a campaign left out, could not judge or lost. Past the shares stated here, it must not pass for a clean one.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::shard_progress::{Counts, ShardProgress};
use crate::store::{Contents, UNREDUCED_FOLDER};

/// What the mutants of seeds are counted under, in place of a route.
pub const SEEDS: &str = "seeds";
pub const NEAR_MISSES: &str = "near misses";
/// Of a route's cases.
const MOST_UNJUDGED: f64 = 0.25;
/// Of a route's cases, with those that end at a known fault. Also of mutants, many of which have no one result.
const MOST_WASTED: f64 = 0.9;
/// So that chance does not fail a short run.
const SPARE_CASES: f64 = 3.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Untested {
    /// Each is reason enough not to pass.
    pub shortfalls: Vec<String>,
    pub notes: Vec<String>,
}

impl Untested {
    /// Of all that a folder holds.
    pub(crate) fn of_campaign(contents: &Contents) -> Self {
        let shards = contents.campaign.shards.values().collect_vec();
        let mut untested = Self::of_shards(&shards);
        untested.shortfalls.splice(..0, contents.gaps());
        untested.shortfalls.extend((contents.campaign.cases == 0).then(|| "no case was run".to_owned()));
        untested
    }

    pub(crate) fn of_shards(shards: &[&ShardProgress]) -> Self {
        let mut counts = Counts::default();
        shards.iter().for_each(|progress| counts.add(&progress.counts));
        let lacks = |list: fn(&Self) -> &Vec<String>| {
            shards.iter().flat_map(move |progress| list(&progress.untested)).unique().cloned()
        };
        let (mut shortfalls, mut notes) =
            (lacks(|it| &it.shortfalls).collect_vec(), lacks(|it| &it.notes).collect_vec());

        let of_sources =
            counts.sources.iter().filter_map(|(source, verdicts)| shortfall(source, verdicts)).collect_vec();
        let unjudged = unjudged(&counts.verdicts);
        if unjudged == counts.cases && unjudged > 0 {
            shortfalls.push("no case got a judgement".to_owned());
        } else if counts.sources.is_empty() {
            shortfalls.extend(shortfall("all routes", &counts.verdicts));
        }
        shortfalls.extend(of_sources);
        if shards.iter().all(|progress| progress.tests_own_passes) && counts.changed == 0 && counts.cases > 0
        {
            shortfalls.push("the passes changed no program, so this shows nothing about them. If they need ops of their own, give files with --seeds".to_owned());
        }

        let errors = counts.verdicts.get("error").copied().unwrap_or(0);
        let counted = [
            (unjudged, "cases without a judgement".to_owned()),
            (
                counts.uncompared,
                "cases in which no result was compared, as in a seed whose functions cannot be called"
                    .to_owned(),
            ),
            (errors, "cases on which mlir-hunt itself failed".to_owned()),
            (
                counts.unreduced,
                format!("hits that there was no time to reduce, some of them kept in {UNREDUCED_FOLDER}/"),
            ),
        ];
        notes.extend(
            counted
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!("{what}: {count} of {}", counts.cases)),
        );
        Self { shortfalls, notes }
    }
}

fn unjudged(verdicts: &BTreeMap<String, u64>) -> u64 {
    verdicts
        .iter()
        .filter(|(verdict, _)| !["ok", "finding", "known"].contains(&verdict.as_str()))
        .map(|(_, count)| count)
        .sum()
}

fn shortfall(source: &str, verdicts: &BTreeMap<String, u64>) -> Option<String> {
    let (cases, unjudged) = (verdicts.values().sum::<u64>(), unjudged(verdicts));
    let wasted = unjudged + verdicts.get("known").unwrap_or(&0);
    let is_past = |count: u64, share: f64| count as f64 > share * cases as f64 + SPARE_CASES;
    if is_past(unjudged, if [SEEDS, NEAR_MISSES].contains(&source) { MOST_WASTED } else { MOST_UNJUDGED }) {
        return Some(format!("on {source}, {unjudged} of {cases} cases got no judgement"));
    }
    is_past(wasted, MOST_WASTED)
        .then(|| format!("on {source}, {wasted} of {cases} cases got no judgement or ended at a known fault"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortfalls(cases: &[(&str, &'static str, usize)]) -> Vec<String> {
        let mut progress = ShardProgress::default();
        for &(source, verdict, count) in cases {
            (0..count).for_each(|_| progress.counts.count(source, verdict.into()));
        }
        Untested::of_shards(&[&progress]).shortfalls
    }

    #[test]
    fn one_route_falls_short_however_well_the_others_do() {
        let found =
            shortfalls(&[("cpu", "ok", 5000), ("acc-host", "unsupported", 30), ("acc-host", "ok", 20)]);
        assert_eq!(found, ["on acc-host, 30 of 50 cases got no judgement"]);
    }

    #[test]
    fn a_short_run_needs_one_judgement_and_a_known_fault_must_leave_something_to_test() {
        assert!(shortfalls(&[("cpu", "limit", 2), ("cpu", "ok", 1)]).is_empty());
        assert_eq!(shortfalls(&[("cpu", "limit", 2)]), ["no case got a judgement"]);
        assert_eq!(shortfalls(&[("cpu", "known", 99), ("cpu", "ok", 1)]).len(), 1);
    }
}
