//! Reads a campaign's folder. That takes no lock, so it works on one that is running.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::disk::{entries, read_json, unusable};
use super::finding::{FINDING_FILE, StoredFinding, read_finding};
use super::{CAMPAIGN_FILE, FINDINGS_FOLDER, KNOWN_FILE};

use crate::{CampaignRecord, Error, FindingRecord, Known};

pub struct Contents {
    pub folder: PathBuf,
    pub campaign: CampaignRecord,
    pub findings: BTreeMap<String, FindingRecord>,
    /// What its runs were told.
    pub known: Known,
}

/// The findings at a path: a finding's folder or a file in it, a campaign's folder, or its `findings`.
pub fn finding_folders(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let folder = if path.is_file() { path.parent().unwrap_or(path) } else { path };
    if folder.join(FINDING_FILE).exists() {
        return Ok(vec![folder.to_owned()]);
    }
    let findings =
        if folder.join(CAMPAIGN_FILE).exists() { folder.join(FINDINGS_FOLDER) } else { folder.to_owned() };
    if !findings.ends_with(FINDINGS_FOLDER) || !findings.with_file_name(CAMPAIGN_FILE).exists() {
        return refuse(path, "this is neither a finding nor a campaign");
    }
    Ok(entries(&findings)?.into_iter().filter(|folder| folder.join(FINDING_FILE).exists()).collect())
}

fn refuse<T>(path: &Path, why: &str) -> Result<T, Error> {
    unusable(path, if path.exists() { why } else { "there is no such file or folder" })
}

impl Contents {
    pub fn is_at(folder: &Path) -> bool {
        folder.join(CAMPAIGN_FILE).exists()
    }

    pub fn read(folder: &Path) -> Result<Self, Error> {
        if !Self::is_at(folder) {
            return refuse(folder, &format!("it has no `{CAMPAIGN_FILE}`, so it is not a campaign's folder"));
        }
        let campaign: CampaignRecord = read_json(&folder.join(CAMPAIGN_FILE))?;
        let mut findings = BTreeMap::new();
        for finding in finding_folders(folder)? {
            // One whose folder was renamed is the user's now.
            let record = Some(read_finding(&finding)?).filter(|record| finding.ends_with(&record.id));
            findings.extend(record.map(|record| (record.id.clone(), record)));
        }
        let list = folder.join(KNOWN_FILE);
        let known = if list.exists() { Known::read_list(&list)? } else { Known::default() };
        Ok(Self { folder: folder.to_owned(), campaign, findings, known })
    }

    pub fn folder_of(&self, id: &str) -> PathBuf {
        self.folder.join(FINDINGS_FOLDER).join(id)
    }

    pub fn stored_findings(&self) -> Result<Vec<StoredFinding>, Error> {
        self.findings.keys().map(|id| StoredFinding::read(&self.folder_of(id))).collect()
    }

    /// Says what it lacks: shards, and findings that were written and are gone.
    pub fn gaps(&self) -> Vec<String> {
        let written = self.campaign.shards.values().flat_map(|progress| progress.found.keys());
        let gone: BTreeSet<_> =
            written.filter(|&id| !self.findings.contains_key(id) && !self.known.has(id)).collect();
        let note = gone
            .first()
            .map(|id| format!("findings were written and are gone: {} in all, such as {id}", gone.len()));
        self.campaign.gaps().into_iter().chain(note).collect()
    }

    /// The IDs of the known findings whose reproducer passed, and which no case has hit.
    pub fn fixed(&self) -> BTreeSet<String> {
        let hits = self.campaign.counts().hits;
        let passed = self.campaign.shards.values().flat_map(|progress| &progress.fixed);
        passed.filter(|&id| !hits.contains_key(id)).cloned().collect()
    }
}
