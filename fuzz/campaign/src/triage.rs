//! Decides which findings are worth a reduction.
//!
//! A new symptom always is. One symptom can have several causes, so later hits are reduced too: soon if no known
//! finding explains them, otherwise at doubling intervals, and never past a cap or out of proportion to the hunting.

use std::collections::{BTreeSet, HashMap};

use mlir_hunt_oracle::{Case, Finding, Kind};

use crate::FindingRecord;
use crate::known::Signature;

/// For a symptom whose signature is no finer than itself, further reductions only bring further examples.
const MAX_REDUCTIONS_FOR_EXAMPLES: u32 = 3;
const MAX_REDUCTIONS: u32 = 16;
/// Reductions of symptoms that are not new may spend this many tests for each case of the campaign.
const REPEAT_TESTS_PER_CASE: u64 = 1;

#[derive(Default)]
struct Symptom {
    hits: u64,
    reductions: u32,
    /// The hit at which the last reduction began.
    last_reduced_at: u64,
    /// The IDs of its findings, with what each needs.
    findings: Vec<(String, BTreeSet<String>)>,
}

pub enum Decision {
    Reduce,
    /// With the ID of the finding that explains it best.
    Count(Option<String>),
}

#[derive(Default)]
pub struct Triage {
    symptoms: HashMap<String, Symptom>,
    repeat_tests: u64,
}

impl Triage {
    pub fn knowing<'a>(findings: impl Iterator<Item = &'a FindingRecord>) -> Self {
        let mut triage = Self::default();
        for record in findings {
            let symptom = triage.symptoms.entry(record.symptom.clone()).or_default();
            symptom.findings.push((record.id.clone(), record.needs.clone()));
            // One whose reduction was cut short gets another.
            symptom.reductions += u32::from(record.is_fully_reduced);
            symptom.hits += record.hits;
            symptom.last_reduced_at = symptom.hits;
        }
        triage
    }

    /// Nobody wants further examples of a known finding.
    pub fn know(&mut self, id: &str, signature: &Signature) {
        let (symptom, needs) = signature.symptom_and_needs();
        let symptom = self.symptoms.entry(symptom.to_owned()).or_default();
        symptom.findings.push((id.to_owned(), needs));
        symptom.reductions = symptom.reductions.max(MAX_REDUCTIONS_FOR_EXAMPLES);
    }

    /// A leak stops nothing, so a case that has one is not wasted.
    pub fn is_repeat_that_blocks(&self, finding: &Finding) -> bool {
        finding.kind != Kind::Leak && self.symptoms.contains_key(&finding.symptom())
    }

    pub fn decide_on_hit(
        &mut self,
        finding: &Finding,
        case: &Case,
        cases: u64,
        is_interrupted: bool,
    ) -> Decision {
        let symptom = self.symptoms.entry(finding.symptom()).or_default();
        symptom.hits += 1;
        let present = finding.could_need(case);
        let explaining = symptom
            .findings
            .iter()
            .filter(|(_, needs)| needs.is_subset(&present))
            .max_by_key(|(_, needs)| needs.len());
        let (cap, is_due) = match explaining {
            _ if !finding.has_needs() => {
                (MAX_REDUCTIONS_FOR_EXAMPLES, symptom.hits >= 8 * symptom.last_reduced_at)
            }
            Some(_) => (MAX_REDUCTIONS, symptom.hits >= 2 * symptom.last_reduced_at),
            None => (MAX_REDUCTIONS, true),
        };
        let is_affordable = self.repeat_tests <= cases * REPEAT_TESTS_PER_CASE && !is_interrupted;
        if symptom.reductions == 0 || is_due && is_affordable && symptom.reductions < cap {
            (symptom.reductions, symptom.last_reduced_at) = (symptom.reductions + 1, symptom.hits);
            return Decision::Reduce;
        }
        Decision::Count(explaining.or(symptom.findings.first()).map(|(id, _)| id.clone()))
    }

    /// Whether the case has all that some finding of its symptom needs.
    pub fn explains(&self, finding: &Finding, case: &Case) -> bool {
        let present = finding.could_need(case);
        let symptom = self.symptoms.get(&finding.symptom());
        symptom.is_some_and(|symptom| symptom.findings.iter().any(|(_, needs)| needs.is_subset(&present)))
    }

    /// The next hit gets the turn that this one did not use.
    pub fn note_unconfirmed(&mut self, first_sight: &Finding) {
        self.symptoms.entry(first_sight.symptom()).and_modify(|symptom| symptom.reductions -= 1);
    }

    pub fn note_reduced(&mut self, first_sight: &Finding, id: &str, needs: &BTreeSet<String>, tests: u64) {
        let symptom = self.symptoms.entry(first_sight.symptom()).or_default();
        self.repeat_tests += if symptom.findings.is_empty() { 0 } else { tests };
        if symptom.findings.iter().all(|(other, _)| other != id) {
            // Only reductions that bring nothing new count towards the cap.
            symptom.reductions -= u32::from(symptom.reductions > 1);
            symptom.findings.push((id.to_owned(), needs.clone()));
        }
    }
}
