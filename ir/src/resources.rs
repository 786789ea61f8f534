//! The blobs under `dialect_resources`. Each is known by its key as that is written, without quotes.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::parse::{Keyed, Mention, mentions, sections};
use crate::{Blob, Leaf, Module};

const SECTION: &str = "dialect_resources";

impl Module {
    pub fn blobs(&self) -> impl Iterator<Item = &str> {
        self.blob_literals().map(|(key, _)| key)
    }

    /// With their keys.
    pub fn blob_contents(&self) -> impl Iterator<Item = (&str, Blob<'_>)> {
        self.blob_literals().filter_map(|(key, literal)| Some((key, Blob::of_resource(literal)?)))
    }

    fn blob_literals(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.resources.iter().filter_map(|text| sections(text)).flatten();
        let groups = all.filter(|(name, _)| *name == SECTION).flat_map(|(_, groups)| groups);
        groups.flat_map(|(_, entries)| entries).map(|(key, literal)| (key.trim_matches('"'), literal))
    }

    /// Those that no attribute or type names.
    pub fn unused_blobs(&self) -> Vec<&str> {
        let mut blobs = self.blobs().collect_vec();
        if blobs.is_empty() {
            return blobs;
        }
        let (mut pending, mut named) = (Vec::new(), FxHashSet::default());
        let mut note = |leaf| pending.extend(if let Leaf::Text(text) = leaf { Some(text) } else { None });
        self.root.walk().flat_map(|op| op.all_attributes()).for_each(|(_, it)| it.visit_leaves(&mut note));
        self.root.definitions().for_each(|value| self.type_of(value).visit_leaves(&mut note));
        let mut aliases: FxHashMap<&str, &str> = self.aliases.iter().map(|it| (&*it.0, &*it.1)).collect();
        while let Some(text) = pending.pop() {
            for mention in mentions(text) {
                match mention {
                    Mention::Name(name) => _ = named.insert(name),
                    Mention::Alias(name) => pending.extend(aliases.remove(name)),
                    Mention::Symbol(_) => {}
                }
            }
        }
        blobs.retain(|key| !named.contains(key));
        blobs
    }

    /// A group or a section that is left empty goes too.
    pub fn remove_blobs(&mut self, is_removed: impl Fn(&str) -> bool) {
        self.resources.retain_mut(|text| {
            let Some(mut sections) = sections(text) else { return true };
            for (_, groups) in sections.iter_mut().filter(|(name, _)| *name == SECTION) {
                groups
                    .iter_mut()
                    .for_each(|(_, it)| it.retain(|(key, _)| !is_removed(key.trim_matches('"'))));
                groups.retain(|(_, entries)| !entries.is_empty());
            }
            sections.retain(|(_, groups)| !groups.is_empty());
            let group = |entries: &_| format!("{{{}    }}", lines(entries, 6, |it: &&str| (*it).to_owned()));
            let rest = lines(&sections, 2, |groups| format!("{{{}  }}", lines(groups, 4, group)));
            let is_needed = !sections.is_empty();
            *text = rest.into();
            is_needed
        });
    }
}

/// As MLIR prints them.
fn lines<T>(entries: &Keyed<T>, indent: usize, write: impl Fn(&T) -> String) -> String {
    entries.iter().map(|(key, value)| format!("\n{:indent$}{key}: {}", "", write(value))).join(",") + "\n"
}
