//! Adds campaigns to a folder. Doing so again, or in another order, gives the same totals and the same leading cases.
//! Only which of two duplicates stands for both depends on which was in the folder first.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use mlir_hunt_oracle::Signature;

use super::disk::{at, entries, read_json, unusable};
use super::finding::examples;
use super::{
    Access, Contents, ERRORS_FOLDER, INPUTS_FOLDER, Store, StoredFinding, UNREDUCED_FOLDER, coverage_files,
};
use crate::duplicates::Duplicates;
use crate::{CampaignRecord, Error, FindingRecord, Untested};

#[non_exhaustive]
pub struct Merged {
    pub campaign: CampaignRecord,
    pub findings: usize,
    pub untested: Untested,
    /// Why sources were left out. One broken shard must not cost the night's others.
    pub refusals: Vec<Error>,
}

pub fn merge(out: &Path, sources: &[PathBuf]) -> Result<Merged, Error> {
    let (mut store, mut refusals) = (None, Vec::new());
    let earlier = Contents::read(out).map(|it| it.findings.into_keys().collect()).unwrap_or_default();
    for source in sources {
        let read = Contents::read(source).and_then(|contents| Ok((contents.stored_findings()?, contents)));
        let Ok((findings, contents)) = read.map_err(|error| refusals.push(error)) else { continue };
        let theirs = &contents.campaign.toolchain;
        let store = match &mut store {
            Some(store) => store,
            empty => empty.insert(Store::open(out, theirs, Access::Exclusive)?),
        };
        let ours = &store.contents.campaign.toolchain;
        if ours == theirs {
            store.absorb(&contents, &findings)?;
        } else {
            refusals.extend(
                unusable::<()>(source, format!("it is a campaign on {theirs}, and the others are on {ours}"))
                    .err(),
            );
        }
    }
    let Some(mut store) = store else {
        return refusals.into_iter().next().map_or_else(|| unusable(out, "there is nothing to merge"), Err);
    };
    store.join_duplicates(&earlier)?;
    store.check_room()?;
    let (untested, Contents { campaign, findings, .. }) =
        (Untested::of_campaign(&store.contents), store.contents);
    Ok(Merged { untested, campaign, findings: findings.len(), refusals })
}

fn blocks_reached(folder: &Path) -> Option<usize> {
    #[derive(serde::Deserialize)]
    struct Coverage {
        reached: usize,
    }
    read_json(&coverage_files(folder)[1]).ok().map(|coverage: Coverage| coverage.reached)
}

impl Store {
    /// Shards do not know of each other's findings. Those that the folder had `earlier` keep their IDs.
    fn join_duplicates(&mut self, earlier: &BTreeSet<String>) -> Result<(), Error> {
        let is_settled = |id: &String| earlier.contains(id) || self.contents.known.has(id);
        let (settled, mut new): (Vec<_>, Vec<_>) =
            self.contents.findings.values().cloned().partition(|it| is_settled(&it.id));
        new.sort_by_key(FindingRecord::rank);
        let mut duplicates = Duplicates::among(&settled);
        for FindingRecord { id, cause, signature, .. } in new {
            // One that the reference does not have was told from its like on purpose.
            let is_regression = Signature::parse(&signature).is_some_and(|it| it.is_regression());
            let Some(cause) = cause.filter(|_| !is_regression) else { continue };
            match duplicates.original_of(&id, &cause).filter(|it| !self.contents.known.has(it)) {
                Some(original) => {
                    self.add_example(original, &StoredFinding::read(&self.contents.folder_of(&id))?.reduced)?;
                    self.retire(&id, original)?;
                }
                None => duplicates.add(&id, cause),
            }
        }
        self.renew_hits()
    }

    fn absorb(&mut self, source: &Contents, findings: &[StoredFinding]) -> Result<(), Error> {
        self.remember(&source.known)?;
        for finding in findings {
            self.add(finding, |it| {
                (
                    it.record.debatable.is_some(),
                    it.record.ops,
                    it.record.rank(),
                    it.reduced.len(),
                    it.reduced.clone(),
                )
            })?;
            for example in examples(&source.folder_of(&finding.record.id))? {
                self.add_example(&finding.record.id, &example)?;
            }
        }
        if blocks_reached(&source.folder) > blocks_reached(&self.contents.folder)
            && let [Ok(markdown), Ok(json)] = coverage_files(&source.folder).map(fs::read)
        {
            self.write_coverage([markdown, json])?;
        }
        let folders =
            [INPUTS_FOLDER, ERRORS_FOLDER, UNREDUCED_FOLDER].map(|name| entries(&source.folder.join(name)));
        let files = folders.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        for file in files.iter().filter(|file| file.is_file()) {
            let name = file.strip_prefix(&source.folder).unwrap_or(file);
            if !self.contents.folder.join(name).exists() {
                self.write(name, at(file, fs::read(file))?)?;
            }
        }
        self.change_campaign(|campaign| {
            campaign.compiler = campaign.compiler.take().or_else(|| source.campaign.compiler.clone());
            for (name, theirs) in &source.campaign.shards {
                if campaign.shards.get(name).is_none_or(|ours| ours.progress() < theirs.progress()) {
                    campaign.shards.insert(name.clone(), theirs.clone());
                    campaign.seed = source.campaign.seed;
                }
            }
        })?;
        self.renew_hits()
    }
}
