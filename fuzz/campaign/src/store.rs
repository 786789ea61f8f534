//! A campaign's folder. Every file, and every finding's folder, appears by a rename, so none is ever seen half written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use mlir_hunt_oracle::{Case, with_reproducer};
use serde::Serialize;
use serde::de::DeserializeOwned;

use sha2::{Digest, Sha256};

use crate::Error;
use crate::coverage::CoverageRecord;
use crate::record::{CampaignRecord, FORMAT, FindingRecord};

const CAMPAIGN_FILE: &str = "campaign.json";
const FINDINGS_FOLDER: &str = "findings";
const INPUTS_FOLDER: &str = "corpus";
const TURN_FILE: &str = ".lock";
const FINDING_FILE: &str = "finding.json";
pub const DECORATED_FILE: &str = "decorated.mlir";
pub const REDUCED_FILE: &str = "reduced.mlir";
/// Besides the reduced case.
const MAX_EXAMPLES: usize = 3;

const CASES_PER_FLUSH: u64 = 500;

/// The texts in a finding's folder.
pub struct Files {
    pub original: String,
    pub reduced: String,
    pub report: String,
    /// The lowered program, if it has attributes that no stock pass adds.
    pub decorated: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Exclusive,
    /// With other processes that have it so.
    Shared,
}

pub struct Store {
    folder: PathBuf,
    /// Holds the lock on the folder.
    _lock: File,
    /// Whoever writes locks this first, and then reads what others have written.
    turn: File,
    /// As of the last flush.
    pub campaign: CampaignRecord,
    /// What has been counted since.
    unflushed: CampaignRecord,
    pub cases_before: u64,
    findings: BTreeMap<String, FindingRecord>,
    hit: BTreeSet<String>,
    unflushed_hits: BTreeMap<String, u64>,
}

fn at<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|source| Error::Io { path: path.to_owned(), source })
}

fn unusable<T>(path: &Path, message: impl ToString) -> Result<T, Error> {
    Err(Error::Unusable { path: path.to_owned(), message: message.to_string() })
}

fn write(path: &Path, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    let attempt = || {
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(text.as_ref())?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    at(path, attempt())
}

fn write_json(path: &Path, record: &impl Serialize) -> Result<(), Error> {
    write(path, &(at(path, serde_json::to_string_pretty(record).map_err(io::Error::other))? + "\n"))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = fs::read_to_string(path).or_else(|error| unusable(path, error))?;
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str(text) {
        Ok(Versioned { format }) if format > FORMAT => {
            unusable(path, format!("its format, {format}, is newer than this mlir-hunt"))
        }
        _ => serde_json::from_str(text).or_else(|error| unusable(path, error)),
    }
}

pub fn read_finding(folder: &Path) -> Result<FindingRecord, Error> {
    read_json(&folder.join(FINDING_FILE))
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
        return unusable(
            path,
            if path.exists() {
                "this is neither a finding nor a campaign"
            } else {
                "there is no such file or folder"
            },
        );
    } else if !findings.exists() {
        return Ok(Vec::new());
    }
    let entries = at(&findings, fs::read_dir(&findings).and_then(Iterator::collect::<io::Result<Vec<_>>>))?;
    let mut folders: Vec<PathBuf> =
        entries.iter().map(fs::DirEntry::path).filter(|folder| folder.join(FINDING_FILE).exists()).collect();
    folders.sort();
    Ok(folders)
}

impl Store {
    pub fn open(folder: &Path, toolchain: String, seed: u64, access: Access) -> Result<Self, Error> {
        if folder.is_file() {
            return unusable(folder, "this is a file, and a campaign needs a folder");
        }
        let lock = fs::create_dir_all(folder)
            .and_then(|()| File::open(folder))
            .or_else(|error| unusable(folder, error))?;
        match if access == Access::Shared { lock.try_lock_shared() } else { lock.try_lock() } {
            Err(TryLockError::WouldBlock) => {
                return unusable(folder, "another campaign is running in this folder");
            }
            locked => at(folder, locked.map_err(io::Error::from))?,
        }
        let mut campaign =
            CampaignRecord { format: FORMAT, toolchain: toolchain.clone(), ..CampaignRecord::default() };
        let mut findings = BTreeMap::new();
        if folder.join(CAMPAIGN_FILE).exists() {
            campaign = read_json(&folder.join(CAMPAIGN_FILE))?;
            for finding in finding_folders(folder)? {
                // One whose folder was renamed is the user's now.
                let record = Some(read_finding(&finding)?).filter(|record| finding.ends_with(&record.id));
                findings.extend(record.map(|record| (record.id.clone(), record)));
            }
        } else if folder.join(FINDINGS_FOLDER).exists() {
            return unusable(
                folder,
                format!("it has `{FINDINGS_FOLDER}` but no `{CAMPAIGN_FILE}`, so it is not a campaign's"),
            );
        }
        if campaign.toolchain != toolchain {
            return unusable(
                folder,
                format!("it holds a campaign on {}, and this is {}", campaign.toolchain, toolchain),
            );
        }
        let mut store = Self {
            folder: folder.to_owned(),
            _lock: lock,
            turn: at(folder, File::options().create(true).append(true).open(folder.join(TURN_FILE)))?,
            cases_before: campaign.cases,
            campaign: CampaignRecord { seed, ..campaign },
            unflushed: CampaignRecord::default(),
            findings,
            hit: BTreeSet::new(),
            unflushed_hits: BTreeMap::new(),
        };
        store.flush()?;
        Ok(store)
    }

    fn folder_of(&self, id: &str) -> PathBuf {
        self.folder.join(FINDINGS_FOLDER).join(id)
    }

    pub fn findings(&self) -> impl Iterator<Item = &FindingRecord> {
        self.findings.values()
    }

    pub fn hit_in_this_run(&self) -> Vec<FindingRecord> {
        self.hit.iter().map(|id| self.findings[id].clone()).collect()
    }

    pub fn count_hit_in_this_run(&self) -> usize {
        self.hit.len()
    }

    pub fn count_case(&mut self, verdict: &str) -> Result<(), Error> {
        self.unflushed.cases += 1;
        *self.unflushed.verdicts.entry(verdict.to_owned()).or_default() += 1;
        if self.unflushed.cases >= CASES_PER_FLUSH { self.flush() } else { Ok(()) }
    }

    pub fn count_reason(&mut self, reason: &str) {
        *self.unflushed.reasons.entry(reason.to_owned()).or_default() += 1;
    }

    pub fn count_hit(&mut self, id: &str) {
        if self.findings.contains_key(id) {
            self.hit.insert(id.to_owned());
            *self.unflushed_hits.entry(id.to_owned()).or_default() += 1;
        }
    }

    fn in_turn<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        at(&self.folder, self.turn.lock())?;
        let result = work(self);
        at(&self.folder, self.turn.unlock()).and(result)
    }

    /// As it is on disk now.
    fn current(&self, id: &str) -> Result<Option<FindingRecord>, Error> {
        let folder = self.folder_of(id);
        folder.exists().then(|| read_finding(&folder)).transpose()
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        self.in_turn(|store| {
            for (id, hits) in std::mem::take(&mut store.unflushed_hits) {
                let Some(mut record) = store.current(&id)? else { continue };
                record.hits += hits;
                write_json(&store.folder_of(&id).join(FINDING_FILE), &record)?;
                store.findings.insert(id, record);
            }
            let path = store.folder.join(CAMPAIGN_FILE);
            if path.exists() {
                store.campaign = CampaignRecord { seed: store.campaign.seed, ..read_json(&path)? };
            }
            store.campaign.add_counts(std::mem::take(&mut store.unflushed));
            write_json(&path, &store.campaign)
        })
    }

    pub fn write_coverage(&self, record: &CoverageRecord) -> Result<(), Error> {
        write_json(&self.folder.join("coverage.json"), record)?;
        write(&self.folder.join("coverage.md"), &record.markdown())
    }

    pub fn keep_input(&self, input: &[u8]) -> Result<(), Error> {
        write(
            &self
                .folder
                .join(INPUTS_FOLDER)
                .join(format!("{:02x}", Sha256::digest(input)[..8].iter().format(""))),
            input,
        )
    }

    /// Those that were kept, the shortest first.
    pub fn inputs(&self) -> Result<Vec<Vec<u8>>, Error> {
        let folder = self.folder.join(INPUTS_FOLDER);
        let entries = at(&folder, fs::create_dir_all(&folder).and_then(|()| fs::read_dir(&folder)))?;
        let inputs: Vec<_> = at(&folder, entries.map(|entry| fs::read(entry?.path())).collect())?;
        Ok(inputs.into_iter().sorted_by_key(|input: &Vec<u8>| (input.len(), input.clone())).collect())
    }

    /// Returns the folder if the finding is new. Of a known one, the better case leads and the other is an example.
    pub fn add(&mut self, record: &FindingRecord, files: &Files) -> Result<Option<PathBuf>, Error> {
        let added = self.in_turn(|store| store.add_in_turn(record, files))?;
        self.flush().map(|()| added)
    }

    fn add_in_turn(&mut self, record: &FindingRecord, files: &Files) -> Result<Option<PathBuf>, Error> {
        let folder = self.folder_of(&record.id);
        let Some(known) = self.current(&record.id)? else {
            let staging =
                tempfile::Builder::new().permissions(Permissions::from_mode(0o777)).tempdir_in(&self.folder);
            let staging = at(&self.folder, staging)?;
            write_finding(staging.path(), record, files)?;
            at(
                &folder,
                fs::create_dir_all(self.folder.join(FINDINGS_FOLDER))
                    .and_then(|()| fs::rename(staging.path(), &folder)),
            )?;
            self.findings.insert(record.id.clone(), record.clone());
            self.hit.insert(record.id.clone());
            return Ok(Some(folder));
        };
        let leading = at(&folder, fs::read_to_string(folder.join(REDUCED_FILE)))?;
        if record.rank() < known.rank() {
            add_example(&folder, &leading)?;
            let record = FindingRecord { hits: known.hits, ..record.clone() };
            write_finding(&folder, &record, files)?;
        } else if files.reduced != leading {
            add_example(&folder, &files.reduced)?;
        }
        self.findings.insert(record.id.clone(), known);
        self.count_hit(&record.id);
        Ok(None)
    }

    /// Keeps a case that we failed on, and returns its file.
    pub fn keep_error(&self, number: u64, case: &Case, message: &str) -> Result<PathBuf, Error> {
        let path = self.folder.join("errors").join(format!("{number}.mlir"));
        let header: String = message.lines().map(|line| format!("// {line}\n")).collect();
        write(&path, &with_reproducer(&format!("{header}{}", case.program), &case.pipeline)).map(|()| path)
    }
}

fn write_finding(folder: &Path, record: &FindingRecord, files: &Files) -> Result<(), Error> {
    write(&folder.join("original.mlir"), &files.original)?;
    write(&folder.join(REDUCED_FILE), &files.reduced)?;
    files.decorated.iter().try_for_each(|text| write(&folder.join(DECORATED_FILE), text))?;
    write(&folder.join("report.md"), &files.report)?;
    write_json(&folder.join(FINDING_FILE), record)
}

fn add_example(folder: &Path, text: &str) -> Result<(), Error> {
    for path in (1..=MAX_EXAMPLES).map(|number| folder.join("examples").join(format!("{number}.mlir"))) {
        if !path.exists() {
            return write(&path, text);
        } else if at(&path, fs::read(&path))? == text.as_bytes() {
            break;
        }
    }
    Ok(())
}
