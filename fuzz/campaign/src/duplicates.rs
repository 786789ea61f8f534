//! Finds the earlier finding that has the cause of a new one.

use mlir_hunt_oracle::Cause;

use crate::FindingRecord;

/// Each cause with the ID of the finding that stands for it.
#[derive(Default)]
pub struct Duplicates(Vec<(Cause, String)>);

impl Duplicates {
    pub fn among<'a>(findings: impl IntoIterator<Item = &'a FindingRecord>) -> Self {
        Self(findings.into_iter().filter_map(|it| Some((it.cause.clone()?, it.id.clone()))).collect())
    }

    /// The ID of another finding with this cause. Likeness does not pass on, lest a chain of it join two faults.
    pub fn original_of(&self, id: &str, cause: &Cause) -> Option<&String> {
        self.0
            .iter()
            .find(|(earlier, first)| first != id && earlier.stands_for(cause))
            .map(|(_, first)| first)
    }

    pub fn add(&mut self, id: &str, cause: Cause) {
        let entry = (cause, id.to_owned());
        if !self.0.contains(&entry) {
            self.0.push(entry);
        }
    }

    pub fn forget(&mut self, id: &str) {
        self.0.retain(|(_, first)| first != id);
    }
}
