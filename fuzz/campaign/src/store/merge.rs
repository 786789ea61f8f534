//! Adds campaigns to a folder. Doing so again, or in another order, gives the same totals and the same leading cases.

use std::fs;
use std::path::{Path, PathBuf};

use super::disk::{at, entries, read_json, unusable};
use super::finding::{add_example, examples};
use super::{
    Access, Contents, ERRORS_FOLDER, INPUTS_FOLDER, Store, StoredFinding, UNREDUCED_FOLDER, coverage_files,
};
use crate::{CampaignRecord, Error, Untested};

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
            let folder = self.contents.folder_of(&finding.record.id);
            for example in examples(&source.folder_of(&finding.record.id))? {
                self.in_turn(|store| add_example(&folder, &example, &store.staging))?;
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
