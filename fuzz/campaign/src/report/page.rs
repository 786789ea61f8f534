//! `report.html`: one page that needs no other file.

use itertools::Itertools;
use minijinja::{Environment, Value, context};

use super::listing::Listing;
use super::{Overview, plot};
use crate::store::StoredFinding;

pub fn html(overview: &Overview) -> String {
    const MOST_REASONS: usize = 10;
    let Overview {
        campaign,
        findings,
        known,
        fixed,
        untested,
        suppressions,
        has_known_list,
        work,
        idle_patterns,
    } = overview;
    let kinds = findings.iter().map(|finding| finding.record.kind).unique().collect_vec();
    let by_pass = findings.iter().into_group_map_by(|finding| &finding.record.pass);
    let passes = by_pass.into_iter().sorted_by_key(|(pass, findings)| (usize::MAX - findings.len(), *pass));
    let passes = passes.map(|(name, findings)| {
        let counts = kinds.iter().map(|&kind| findings.iter().filter(|it| it.record.kind == kind).count());
        context! { name, counts => counts.collect_vec(), findings => findings.into_iter().map(finding).collect_vec() }
    });
    let reasons = campaign.reasons.iter().sorted_by_key(|&(_, count)| u64::MAX - count).take(MOST_REASONS);
    let values = context! {
        kinds, known, fixed, untested, suppressions, has_known_list, work, idle_patterns,
        headline => overview.headline(),
        effort => overview.effort(),
        toolchain => campaign.toolchain,
        verdicts => campaign.verdicts.iter().collect_vec(),
        reasons => reasons.collect_vec(),
        passes => passes.collect_vec(),
        plots => plot::plots(overview),
        version => env!("CARGO_PKG_VERSION"),
    };
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("page.html", include_str!("page.html"), values)
        .expect("the template is tested")
}

fn finding(stored: &StoredFinding) -> Value {
    let StoredFinding { record, report, before, after, .. } = stored;
    let outputs = record.expected.as_ref().zip(record.actual.as_ref());
    let has_passes_before = !["", stored.program()].contains(&before.trim_end());
    let around = match [before, after].map(|text| Listing::of_ir(text)) {
        pair if !before.is_empty() && !after.is_empty() => Vec::from(Listing::compare(pair)),
        [before, _] => Vec::from_iter(has_passes_before.then_some(before)),
    };
    let heading = format!("{}: {}", record.kind, record.pass);
    context! {
        detail => record.signature.trim_start_matches(&heading).trim_start_matches([':', ' ']),
        record, report,
        program => (around.is_empty() || has_passes_before).then(|| Listing::of_ir(stored.program())),
        around,
        outputs => outputs.map(|(expected, actual)| Listing::compare([expected, actual].map(|it| Listing::of_output(it)))),
    }
}
