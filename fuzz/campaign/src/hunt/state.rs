//! What the threads of a hunt share: its folder, its counts, and what it has learnt of its faults.

use std::collections::{BTreeMap, BTreeSet};

use crate::duplicates::Duplicates;
use crate::faulty_patterns::FaultyPatterns;
use crate::known::Rechecked;
use crate::record::id_of;
use crate::shard_progress::Outcome;
use crate::steering::Steering;
use crate::store::{Contents, Store, Tally};
use crate::triage::Triage;
use crate::{Error, Known};

pub struct State {
    pub store: Store,
    pub tally: Tally,
    pub steering: Steering,
    pub triage: Triage,
    pub duplicates: Duplicates,
    /// The IDs of known and earlier findings, by the IDs that they would have on this compiler.
    pub aliases: BTreeMap<String, String>,
    /// The known findings and those of earlier runs, until their reproducers have run.
    pub unchecked: Known,
    pub faulty_patterns: FaultyPatterns,
    /// The IDs of the findings that this run hit, but for the known.
    pub news: BTreeSet<String>,
    pub known_hit: BTreeSet<String>,
    pub finished: u64,
    /// The cases whose program the user's own passes changed.
    pub changed: u64,
    pub unreduced: u64,
    pub errors: u64,
    /// Since the last case that got a verdict.
    pub errors_in_a_row: u64,
}

impl State {
    /// To a run that `resumes`, the folder's findings are its own.
    pub fn new(store: Store, tally: Tally, resumes: bool, unchecked: Known) -> Self {
        let (findings, known) = (store.contents.findings.values(), &store.contents.known);
        let mut triage =
            Triage::knowing(findings.clone(), known.entries().map(|(id, _)| id.clone()).collect());
        known.entries().for_each(|(id, entry)| entry.signature.iter().for_each(|it| triage.know(id, it)));
        let duplicates = Duplicates::among(findings.clone());
        let news = findings.filter(|it| resumes && !known.has(&it.id)).map(|it| it.id.clone()).collect();
        let (steering, aliases, known_hit) = Default::default();
        let (finished, changed, unreduced, errors, errors_in_a_row) = Default::default();
        Self {
            store,
            tally,
            steering,
            triage,
            duplicates,
            aliases,
            unchecked,
            faulty_patterns: FaultyPatterns::default(),
            news,
            known_hit,
            finished,
            changed,
            unreduced,
            errors,
            errors_in_a_row,
        }
    }

    pub fn learn_from(&mut self, rechecked: &Rechecked) {
        rechecked.tried.iter().for_each(|id| self.unchecked.remove(id));
        rechecked.causes.iter().for_each(|(id, cause)| self.duplicates.add(id, cause.clone()));
        for (id, signature) in &rechecked.aliases {
            self.triage.know(id, signature);
            // An entry or a folder of its own comes before an alias.
            let Contents { known, findings, .. } = &self.store.contents;
            if !known.has(&id_of(signature)) && (known.has(id) || !findings.contains_key(&id_of(signature))) {
                self.aliases.insert(id_of(signature), id.clone());
            }
        }
        self.faulty_patterns.extend(&rechecked.faulty_patterns);
    }

    /// Returns whether this is the run's first hit of a finding that is not known.
    pub fn note_hit(&mut self, id: String) -> bool {
        let is_known = self.store.contents.known.has(&id);
        (if is_known { &mut self.known_hit } else { &mut self.news }).insert(id) && !is_known
    }

    pub fn count(
        &mut self,
        position: u64,
        source: &str,
        mut outcome: Outcome,
        new_blocks: usize,
    ) -> Result<(), Error> {
        let is_news = outcome.hit.clone().is_some_and(|id| self.note_hit(id));
        if outcome.hit.as_ref().is_some_and(|id| self.store.contents.known.has(id)) {
            outcome.verdict = "known";
        }
        self.finished += 1;
        self.changed += u64::from(outcome.is_changed);
        self.unreduced += u64::from(outcome.is_unreduced);
        self.errors_in_a_row = if outcome.verdict == "error" { self.errors_in_a_row + 1 } else { 0 };
        self.tally.count(position, source, outcome, new_blocks);
        if is_news || self.tally.is_due() {
            self.tally.write(&mut self.store)?;
        }
        self.store.check_room()
    }

    /// One that was half reduced has turned out to be another.
    pub fn replace_finding(&mut self, old: &str, new: String) -> Result<(), Error> {
        self.tally.write(&mut self.store)?;
        self.tally.progress.found.remove(old);
        self.store.retire(old, &new)?;
        self.triage.forget(old);
        self.duplicates.forget(old);
        self.news.remove(old);
        self.note_hit(new);
        Ok(())
    }
}
