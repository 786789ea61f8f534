//! From a case that shows a fault to the finding that it is booked to.

use mlir_hunt_oracle::{Case, Evidence, Finding, Kind, OnReference, Oracle, Source, Verdict};

use super::{CUT_SHORT, Hunt, ON_BASE};
use crate::describe::{describe, try_and_report};
use crate::record::id_of;
use crate::reduce::{Reduced, reduce_finding};
use crate::shard_progress::Outcome;
use crate::store::{StoredFinding, program_file, read_text};
use crate::triage::{Decision, Hit, is_told_by_symptom};
use crate::{Error, Event};

/// A fault of timing or of freed memory does not show in every run of the base.
const TRIES_ON_BASE: usize = 5;

fn booked_to(id: String) -> Outcome {
    Outcome { hit: Some(id), .."finding".into() }
}

impl Hunt<'_> {
    pub(super) fn handle_hit(
        &self,
        oracle: &mut Oracle,
        case: &Case,
        finding: &Finding,
    ) -> Result<Outcome, Error> {
        let case = finding.restated.as_deref().unwrap_or(case);
        let finding = &self.with_rewrite(oracle, case, finding.clone());
        self.recognise_earlier_findings(oracle, finding);
        let could_pass_for_known = self.state().triage.could_pass_for_known(finding);
        let on_reference =
            if could_pass_for_known { oracle.on_reference(case, finding) } else { OnReference::Unknown };
        let (hit, mut state) = (Hit { finding, case, on_reference }, self.state());
        let cases = state.finished;
        match state.triage.decide_on(hit, cases, self.is_interrupted()) {
            Decision::Book(id) => Ok(booked_to(id)),
            Decision::Keep => {
                state.store.keep_unreduced(finding, case)?;
                Ok(Outcome { is_unreduced: true, .."finding".into() })
            }
            Decision::Reduce => {
                drop(state);
                (self.notify)(Event::Reducing(finding));
                self.investigate(oracle, hit)
            }
        }
    }

    fn with_rewrite(&self, oracle: &mut Oracle, case: &Case, finding: Finding) -> Finding {
        match finding.kind {
            // It is known by its frames.
            Kind::Crash => finding,
            _ if self.settings.seeds.is_empty() => {
                oracle.with_shared_contexts(|it| it.name_rewrite(case, finding))
            }
            _ => oracle.name_rewrite(case, finding),
        }
    }

    fn investigate(&self, oracle: &mut Oracle, hit: Hit) -> Result<Outcome, Error> {
        // Waiting for a hang takes long, and the reduction ends by confirming it. But LLVM is often just slow on a large
        // function, and minutes would go to reducing that.
        let is_confirmed_later = hit.finding.has_timed_out() && hit.finding.evidence != Evidence::Backend;
        let confirmed = match is_confirmed_later {
            true => hit.finding.clone(),
            false => match oracle.confirm(hit.case)? {
                Verdict::Finding(confirmed) if confirmed.kind == hit.finding.kind => *confirmed,
                verdict => return self.unconfirmed(hit, &verdict),
            },
        };
        let reduced = reduce_finding(oracle, hit.case, confirmed, &|| self.must_stop_reducing())?;
        if hit.finding.has_timed_out() && !reduced.has_shown_again {
            return self.unconfirmed(hit, &Verdict::Ok);
        } else if oracle.is_on_base(&reduced.case, &reduced.finding, TRIES_ON_BASE) {
            self.state().triage.note_unconfirmed(hit.finding);
            return Ok(ON_BASE.into());
        }
        let is_cut_short = !reduced.is_complete && self.is_interrupted();
        // Half reduced, it would only be an earlier finding under a longer signature.
        let smallest = Hit { finding: &reduced.finding, case: &reduced.case, ..hit };
        if is_cut_short && self.state().triage.explanation_of(smallest).is_some() {
            return Ok(CUT_SHORT.into());
        }
        let id = self.file(oracle, hit, reduced, None)?;
        let mut state = self.state();
        if is_cut_short && !state.store.contents.known.has(&id) {
            // It is kept, and a run that resumes reduces it to the end.
            state.news.insert(id);
            return Ok(CUT_SHORT.into());
        }
        Ok(booked_to(id))
    }

    /// `verdict` is what the case gave the second time.
    fn unconfirmed(&self, hit: Hit, verdict: &Verdict) -> Result<Outcome, Error> {
        self.state().triage.note_unconfirmed(hit.finding);
        if self.is_interrupted() {
            return Ok(CUT_SHORT.into());
        } else if verdict.is_drift() {
            return Ok(verdict.into());
        }
        self.state().store.keep_unreduced(hit.finding, hit.case)?;
        let reason = Some(format!("it did not show again: {}", hit.finding.symptom()));
        Ok(Outcome { reason, .."unconfirmed".into() })
    }

    /// Returns the ID of the finding that a reduced case is, which is written unless it is known or a duplicate.
    fn file(
        &self,
        oracle: &mut Oracle,
        hit: Hit,
        mut reduced: Reduced,
        original: Option<&str>,
    ) -> Result<String, Error> {
        let Reduced { finding, case, cost, .. } = &mut reduced;
        self.recognise_earlier_findings(oracle, finding);
        let has_references = !self.state().triage.of_reference.is_empty();
        let is_only_here = has_references && oracle.on_reference(case, finding) == OnReference::IsSound;
        let cause = finding.cause(case);
        let id_as_filed = |id: &String| self.state().aliases.get(id).unwrap_or(id).clone();
        let mut own_id = id_of(&finding.signature(case));
        let first_id = id_as_filed(&own_id);
        if is_only_here
            && !is_told_by_symptom(finding)
            && self.state().triage.of_reference.contains(&first_id)
        {
            finding.is_regression = true;
            own_id = id_of(&finding.signature(case));
        }
        // Hits that do not name this rewrite must be told by what their programs have.
        let is_named_alike = finding.rewrite_key() == hit.finding.rewrite_key();
        let (keys, cost) =
            (if is_named_alike { finding.keys(case) } else { finding.without_rewrite().keys(case) }, *cost);

        let id = id_as_filed(&own_id);
        let mut state = self.state();
        let is_written =
            state.store.contents.known.has(&id) || state.store.contents.findings.contains_key(&id);
        let duplicate = state.duplicates.original_of(&id, &cause).cloned();
        let duplicate = duplicate.filter(|duplicate| {
            !(is_written || is_only_here && state.triage.of_reference.contains(duplicate))
        });
        // A rewrite is the same code in any pass, so its cause in this one leads to the same finding.
        let is_firm =
            duplicate.is_none() || finding.rewrite.as_ref().is_some_and(|it| it.rewrite.op.is_some());
        let id = duplicate.unwrap_or(id);
        if is_firm {
            state.duplicates.add(&id, cause);
        }
        let is_to_be_written = id == own_id && !state.store.contents.known.has(&id);
        let unrenewed = state.store.contents.known.without_reproducers(&finding.symptom());
        state.faulty_patterns.add(finding);
        let leading_rank = state.store.contents.findings.get(&id).map(|record| record.rank());
        drop(state);

        if is_to_be_written {
            let mut described = describe(oracle, hit.case, &reduced)?;
            original.iter().for_each(|&text| text.clone_into(&mut described.original));
            // Any other is only an example.
            if leading_rank.is_none_or(|rank| described.record.rank() < rank) {
                try_and_report(oracle, &mut described, &reduced.case);
            }
            let mut state = self.state();
            if let Some(folder) =
                state.store.add(&described, |it| (it.report.is_empty(), it.record.rank()))?
            {
                state.tally.note_found(&id);
                (self.notify)(Event::NewFinding(&described.record, folder));
                if !unrenewed.is_empty() {
                    (self.notify)(Event::Notice(&format!(
                        "{id} may be the known `{}`, which has no reproducer to recognise it by. If it is, put what \
                         `mlir-hunt known` prints for its folder in that entry's place",
                        unrenewed.join("` or `")
                    )));
                }
            }
        } else if leading_rank.is_some() {
            let example = describe(oracle, hit.case, &reduced)?.reduced;
            self.state().store.add_example(&id, &example)?;
        }
        self.state().triage.note_reduced(hit.finding, &id, keys, cost);
        Ok(id)
    }

    /// Goes on with the reduction of a finding that an earlier run left half done. It may turn out to be another.
    pub fn finish_reduction(&self, oracle: &mut Oracle, id: &str) -> Result<(), Error> {
        let folder = self.state().store.contents.folder_of(id);
        let StoredFinding { record, original, .. } = StoredFinding::read(&folder)?;
        let text = read_text(&program_file(&folder, &record, oracle))?;
        let case = record.case(oracle, &Source::whole(text.as_bytes()), None)?;
        let Verdict::Finding(finding) = oracle.confirm(&case)? else { return Ok(()) };
        (self.notify)(Event::Reducing(&finding));
        let reduced = reduce_finding(oracle, &case, Finding::clone(&finding), &|| self.is_interrupted())?;
        if !reduced.is_complete {
            return Ok(());
        }
        let hit = Hit { finding: &finding, case: &case, on_reference: OnReference::Unknown };
        let new_id = self.file(oracle, hit, reduced, Some(&original))?;
        if new_id != id {
            self.state().replace_finding(id, new_id)?;
        }
        Ok(())
    }
}
