//! What people and their CI read: of one finding, and of a whole campaign.

mod junit;
mod listing;
mod lit;
mod markdown;
mod page;
mod plot;
mod reproduction;
mod summary;
pub mod ticket;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

pub use self::lit::export_test;
pub use self::reproduction::Reproduction;
use crate::store::{Contents, StoredFinding, at, unusable};
use crate::{CampaignRecord, Error};

/// Makes the text of a file.
type Writer = fn(&Overview) -> String;

const FILES: [(&str, Writer); 3] =
    [("report.html", page::html), ("junit.xml", junit::xml), ("summary.md", summary::markdown)];

#[non_exhaustive]
pub struct Reported {
    pub files: Vec<PathBuf>,
    /// How many findings are not known.
    pub new_findings: usize,
}

/// What every report of a campaign tells.
struct Overview<'c> {
    campaign: &'c CampaignRecord,
    /// Those that are not known: the silent kinds first, and then by pass.
    findings: Vec<StoredFinding>,
    /// The signatures of the known findings that cases hit, and how often.
    known: Vec<(&'c str, u64)>,
    fixed: Vec<String>,
    /// Why the campaign may have missed something.
    warnings: Vec<String>,
    has_known_list: bool,
}

/// Writes the HTML page, the JUnit XML and the Markdown summary of the campaign in `folder` to `out`.
pub fn write_reports(folder: &Path, out: &Path) -> Result<Reported, Error> {
    let contents = Contents::read(folder)?;
    let overview = Overview::of(&contents)?;
    fs::create_dir_all(out).or_else(|error| unusable(out, error))?;
    let write = |(name, writer): (&str, Writer)| {
        let path = out.join(name);
        at(&path, fs::write(&path, writer(&overview))).map(|()| path)
    };
    Ok(Reported { files: FILES.into_iter().map(write).try_collect()?, new_findings: overview.findings.len() })
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn duration(seconds: f64) -> String {
    humantime::format_duration(Duration::from_secs(seconds as u64)).to_string()
}

impl<'c> Overview<'c> {
    fn of(contents: &'c Contents) -> Result<Self, Error> {
        let (Contents { campaign, known, .. }, hits) = (contents, contents.campaign.counts().hits);
        let mut findings = contents.stored_findings()?;
        findings.retain(|finding| !known.has(&finding.record.id));
        findings.sort_by_cached_key(|StoredFinding { record, .. }| {
            (record.kind, record.pass.clone(), record.ops)
        });
        let errors = campaign
            .verdicts
            .get("error")
            .map(|&count| format!("mlir-hunt itself failed on {}", counted(count as usize, "case")));
        Ok(Self {
            campaign,
            findings,
            known: known.entries().filter_map(|(id, _)| Some((known.name_of(id), *hits.get(id)?))).collect(),
            fixed: contents.fixed().iter().map(|id| known.name_of(id).to_owned()).collect(),
            warnings: contents.gaps().into_iter().chain(errors).collect(),
            has_known_list: !known.is_empty(),
        })
    }

    fn headline(&self) -> String {
        counted(self.findings.len(), if self.has_known_list { "new finding" } else { "finding" })
    }

    fn effort(&self) -> String {
        let cases = counted(self.campaign.cases as usize, "case");
        match self.campaign.seconds() {
            ..1.0 => cases,
            seconds => format!("{cases} in {}", duration(seconds)),
        }
    }
}
