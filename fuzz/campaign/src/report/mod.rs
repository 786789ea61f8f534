//! What people and their CI read: of one finding, and of a whole campaign.

pub mod bug_report;
mod junit;
mod listing;
mod lit;
mod markdown;
mod page;
mod plot;
mod reproduction;
mod summary;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use mlir_hunt_oracle::Suppression;

pub use self::lit::export_test;
pub use self::reproduction::Reproduction;
pub use self::trial::Trial;
use crate::shard_progress::Counts;
use crate::store::{Contents, StoredFinding, is_free_or_ours, unusable, write_whole};
use crate::{CampaignRecord, Error, Untested};

/// Makes the text of a file.
type Writer = fn(&Overview) -> String;

/// Each with what only our own file of that name has near its beginning.
const FILES: [(&str, &str, Writer); 3] = [
    ("report.html", "<title>mlir-hunt: ", page::html),
    ("junit.xml", "name=\"mlir-hunt\"", junit::xml),
    ("summary.md", "# mlir-hunt: ", summary::markdown),
];

#[non_exhaustive]
pub struct Reported {
    pub files: Vec<PathBuf>,
    /// How many findings are not known.
    pub new_findings: usize,
    pub untested: Untested,
}

/// What every report of a campaign tells.
struct Overview<'c> {
    campaign: &'c CampaignRecord,
    /// Those that are not known: the silent kinds first, and then by pass.
    findings: Vec<StoredFinding>,
    /// The signatures of the known findings that cases hit, and how often.
    known: Vec<(String, u64)>,
    fixed: Vec<String>,
    untested: Untested,
    /// Names, counts and bases, the most used first.
    suppressions: Vec<(String, u64, String)>,
    has_known_list: bool,
    /// The optional passes, each with the programs that it was given and those that it changed. The most idle is first.
    work: Vec<(String, [u64; 2])>,
    /// Those that were tried in the traced cases, and never applied.
    idle_patterns: Vec<String>,
}

/// Writes the HTML page, the JUnit XML and the Markdown summary of the campaign in `folder` to `out`.
pub fn write_reports(folder: &Path, out: &Path) -> Result<Reported, Error> {
    let contents = Contents::read(folder)?;
    let overview = Overview::of(&contents)?;
    fs::create_dir_all(out).or_else(|error| unusable(out, error))?;
    if let Some((name, ..)) = FILES.iter().find(|(name, mark, _)| !is_free_or_ours(&out.join(name), mark)) {
        return unusable(
            &out.join(name),
            "mlir-hunt did not write this, and leaves it as it is. Name another folder with --out",
        );
    }
    let write = |(name, _, writer): (&str, &str, Writer)| {
        let path = out.join(name);
        write_whole(&path, &writer(&overview)).map(|()| path)
    };
    let files = FILES.into_iter().map(write).try_collect()?;
    Ok(Reported { files, new_findings: overview.findings.len(), untested: overview.untested })
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn duration(seconds: f64) -> String {
    humantime::format_duration(Duration::from_secs(seconds as u64)).to_string()
}

impl<'c> Overview<'c> {
    fn of(contents: &'c Contents) -> Result<Self, Error> {
        let (Contents { campaign, known, .. }, Counts { hits, suppressions, passes, patterns, .. }) =
            (contents, contents.campaign.counts());
        let mut findings = contents.stored_findings()?;
        findings.retain(|finding| !known.has(&finding.record.id));
        findings.sort_by_cached_key(|StoredFinding { record, .. }| {
            (record.kind, record.pass.clone(), record.ops)
        });
        let suppressions =
            suppressions.into_iter().sorted_by_key(|&(_, count)| u64::MAX - count).map(|(name, count)| {
                let basis =
                    Suppression::named(&name).map(|it| format!("{} Versions: {}.", it.basis, it.versions));
                (name, count, basis.unwrap_or_default())
            });
        Ok(Self {
            campaign,
            findings,
            known: known.entries().filter_map(|(id, _)| Some((known.name_of(id), *hits.get(id)?))).collect(),
            fixed: contents.fixed().iter().map(|id| known.name_of(id)).collect(),
            untested: Untested::of_campaign(contents),
            suppressions: suppressions.collect(),
            has_known_list: !known.is_empty(),
            work: passes
                .into_iter()
                .sorted_by_key(|&(_, [given, changed])| 1000 * changed / given.max(1))
                .collect(),
            idle_patterns: patterns
                .into_iter()
                .filter(|&(_, [_, applied])| applied == 0)
                .map(|(name, _)| name)
                .collect(),
        })
    }

    fn headline(&self) -> String {
        let findings =
            counted(self.findings.len(), if self.has_known_list { "new finding" } else { "finding" });
        if self.untested.shortfalls.is_empty() { findings } else { findings + ", and too little was tested" }
    }

    fn effort(&self) -> String {
        let cases = counted(self.campaign.cases as usize, "case");
        match self.campaign.seconds() {
            ..1.0 => cases,
            seconds => format!("{cases} in {}", duration(seconds)),
        }
    }
}
