//! Findings that are not news.

mod list;
mod recheck;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use mlir_hunt_oracle::Kind;

pub use self::recheck::recheck;
use crate::Error;
use crate::record::{Recipe, id_of};
use crate::store::{Contents, StoredFinding, finding_folders, read_text, unusable};

const SHIPPED: [(&str, &str); 1] =
    [("mlir-22.1.8", include_str!("../../../../corpus/known/mlir-22.1.8.txt"))];

/// A set of known findings. It is displayed as the text that [`Known::read`] takes.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// By ID.
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// `None` if only the ID was given.
    pub signature: Option<Signature>,
    reproducer: Option<(Recipe, String)>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    kind: Kind,
    pass: String,
    pub text: String,
}

impl Signature {
    fn parse(text: &str) -> Option<Self> {
        let (kind, rest) = text.split_once(": ")?;
        let pass = rest.split(' ').next()?.trim_end_matches(':').to_owned();
        Some(Self { kind: kind.parse().ok()?, pass, text: text.to_owned() })
    }

    pub fn id(&self) -> String {
        id_of(self.kind, &self.pass, &self.text)
    }

    pub fn symptom_and_needs(&self) -> (&str, BTreeSet<String>) {
        let parts = self.text.strip_suffix(']').and_then(|text| text.rsplit_once(" ["));
        let (symptom, needs) = parts.unwrap_or((&self.text, ""));
        (symptom, needs.split_whitespace().map(str::to_owned).collect())
    }
}

impl Known {
    /// From a list, a campaign, a finding, or a list of ours by its name. A campaign gives what it found, and what it
    /// was told unless that is fixed.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut known = Self::default();
        if Contents::is_at(path) {
            let contents = Contents::read(path)?;
            let fixed = contents.fixed();
            known = contents.known;
            known.entries.retain(|id, _| !fixed.contains(id));
        } else if !path.exists() {
            return match SHIPPED.iter().find(|(name, _)| path == Path::new(name)) {
                Some((_, list)) => list.parse().or_else(|error| unusable(path, error)),
                None => unusable(
                    path,
                    format!(
                        "there is no such file or folder. The list that mlir-hunt has is `{}`",
                        SHIPPED[0].0
                    ),
                ),
            };
        } else if !path.is_dir() {
            return Self::read_list(path);
        }
        for folder in finding_folders(path)? {
            let stored = StoredFinding::read(&folder)?;
            let (reproducer, record) = (Some((stored.recipe(), stored.portable().to_owned())), stored.record);
            // A signature that a line cannot hold is known by its ID.
            let signature = Signature::parse(record.signature.trim_end()).filter(|it| {
                it.id() == record.id && !it.text.contains(['\n', '\r']) && !it.text.contains(list::REMARK)
            });
            known.insert(record.id, Entry { signature, reproducer });
        }
        Ok(known)
    }

    pub(crate) fn read_list(path: &Path) -> Result<Self, Error> {
        read_text(path)?.parse().or_else(|error| unusable(path, error))
    }

    /// Whether the list that is built in has it, as a fault that the reference shows each time.
    pub(crate) fn is_steady_on_reference(id: &str) -> bool {
        static LIST: LazyLock<Known> = LazyLock::new(|| SHIPPED[0].1.parse().expect("the list is tested"));
        let recipe = LIST.entries.get(id).and_then(|entry| entry.reproducer.as_ref());
        recipe.is_some_and(|(it, _)| !it.is_flaky && it.found_on == Some(mlir_hunt_oracle::toolchain()))
    }

    pub fn extend(&mut self, other: Self) {
        other.entries.into_iter().for_each(|(id, entry)| self.insert(id, entry));
    }

    fn insert(&mut self, id: String, Entry { signature, reproducer }: Entry) {
        let entry = self.entries.entry(id).or_default();
        entry.signature = signature.or(entry.signature.take());
        entry.reproducer = reproducer.or(entry.reproducer.take());
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.entries.contains_key(id)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&String, &Entry)> {
        self.entries.iter()
    }

    /// The signature, or else the ID.
    pub(crate) fn name_of<'k>(&'k self, id: &'k str) -> &'k str {
        self.entries.get(id).and_then(|entry| entry.signature.as_ref()).map_or(id, |it| &it.text)
    }
}
