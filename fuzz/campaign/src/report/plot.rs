//! Counts over time, as lines in an SVG.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::{Overview, duration};

/// Of the area inside the axes, as in the page's template.
const SIZE: (f64, f64) = (440.0, 150.0);

#[derive(Serialize)]
pub struct Plot {
    title: &'static str,
    /// The `d` of each path.
    lines: Vec<String>,
    /// Coordinates and labels.
    x_ticks: Vec<(i32, String)>,
    y_ticks: Vec<(i32, String)>,
}

/// Those for which the campaign has data. Shards run side by side, and runs in one folder one after the other.
pub fn plots(Overview { campaign, findings, .. }: &Overview) -> Vec<Plot> {
    let mut first_seen = BTreeMap::new();
    for progress in campaign.shards.values() {
        for (id, seconds) in &progress.found {
            let time = first_seen.entry(id).or_insert(f64::MAX);
            *time = time.min(progress.start + seconds);
        }
    }
    let times = findings.iter().filter_map(|finding| first_seen.get(&finding.record.id).copied());
    let found = times.sorted_by(f64::total_cmp).zip(1..).collect_vec();
    let coverage = campaign.shards.values().map(|progress| {
        let end = progress.coverage.last().map(|&(_, blocks)| (progress.counts.seconds, blocks));
        progress
            .coverage
            .iter()
            .copied()
            .chain(end)
            .map(|(seconds, blocks)| (progress.start + seconds, blocks))
            .collect_vec()
    });
    let end = campaign.seconds().max(1.0);
    let steps = found.iter().flat_map(|&(time, count)| [(time, count - 1), (time, count)]);
    let steps = [(0.0, 0)].into_iter().chain(steps).chain([(end, found.len())]).collect();
    let plots = [
        ("Findings over time", vec![steps]),
        ("Blocks of MLIR reached over time, for each shard and run", coverage.collect()),
    ];
    plots.into_iter().filter_map(|(title, lines)| Plot::new(title, end, lines)).collect()
}

impl Plot {
    fn new(title: &'static str, end: f64, lines: Vec<Vec<(f64, usize)>>) -> Option<Self> {
        const TIME_STEPS: [usize; 12] = [1, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 4 * 3600, 24 * 3600];
        let most = lines.iter().flatten().map(|&(_, count)| count).max().filter(|&most| most > 0)?;
        let round_numbers = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        let y_step = round_numbers.into_iter().find(|step| most <= 5 * step)?;
        let top = most.next_multiple_of(y_step);
        let x_step = TIME_STEPS.into_iter().find(|&step| end <= 6.0 * step as f64).unwrap_or(end as usize);
        let x = |seconds: f64| (SIZE.0 * seconds.min(end) / end) as i32;
        let y = |count: usize| (SIZE.1 * (1.0 - count as f64 / top as f64)) as i32;
        let path = |line: &Vec<(f64, usize)>| {
            format!(
                "M{}",
                line.iter().map(|&(seconds, count)| format!("{} {}", x(seconds), y(count))).join("L")
            )
        };
        Some(Self {
            title,
            lines: lines.iter().filter(|line| !line.is_empty()).map(path).collect(),
            x_ticks: (0..=end as usize)
                .step_by(x_step)
                .map(|at| (x(at as f64), duration(at as f64)))
                .collect(),
            y_ticks: (0..=top).step_by(y_step).map(|count| (y(count), count.to_string())).collect(),
        })
    }
}
