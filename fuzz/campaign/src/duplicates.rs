//! Findings whose signatures differ, though they most likely have one cause: a fault fails in whichever way its program
//! leads to.

use std::collections::{BTreeSet, HashMap};

use mlir_hunt_ir::Op;
use mlir_hunt_oracle::{Case, Evidence, Finding, HuntedDialect, Kind, PASS_FACTS, Role};

/// What duplicates have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Resemblance {
    /// After damage to memory, the frames vary from run to run.
    Crash { pass: String, ops: BTreeSet<String> },
    /// A wrong result is the duplicate only of another, so that nothing louder hides it.
    SoleKey { key: String, code: String, rewrite: Option<String>, fails_in_pass: bool, is_wrong_result: bool },
    /// Whichever pass applies it.
    Rewrite { key: String, is_wrong_result: bool },
}

impl Resemblance {
    pub fn all_of(finding: &Finding, reduced: &Case) -> Vec<Self> {
        let crash = (finding.kind == Kind::Crash)
            .then(|| Self::Crash { pass: finding.pass.clone(), ops: kinds_of_op(reduced) });
        let sole_key = reduced.sole_key().map(|key| Self::SoleKey {
            key,
            code: code_at_fault(finding),
            rewrite: finding.rewrite.as_ref().map(|it| it.rewrite.key.clone()),
            fails_in_pass: finding.evidence == Evidence::Pass,
            is_wrong_result: finding.kind == Kind::WrongResult,
        });
        let rewrite = finding.self_contained_rewrite().map(|it| Self::Rewrite {
            key: it.key.clone(),
            is_wrong_result: finding.kind == Kind::WrongResult,
        });
        crash.into_iter().chain(sole_key).chain(rewrite).collect()
    }
}

/// Beside ops of the concurrent dialects, others do not count.
fn kinds_of_op(Case { program, .. }: &Case) -> BTreeSet<String> {
    let concurrent = Vec::from_iter(HuntedDialect::defaults().map(|dialect| dialect.name));
    let is_concurrent = |op: &Op| concurrent.contains(&op.dialect());
    let has_concurrency = program.ops().any(is_concurrent);
    program.ops().filter(|op| is_concurrent(op) || !has_concurrency).map(|op| op.name.to_string()).collect()
}

/// The conversions to LLVM share their patterns, and only elimination tells them from LLVM itself.
fn code_at_fault(finding: &Finding) -> String {
    let pass = &finding.pass;
    if PASS_FACTS.has_role(pass, Role::SharesLlvmPatterns) {
        return "llvm".to_owned();
    }
    PASS_FACTS.base_of(pass).map_or(pass, |base| &base.name).clone()
}

/// For each resemblance, the ID of the first finding that had it.
#[derive(Default)]
pub struct Duplicates(HashMap<Resemblance, String>);

impl Duplicates {
    /// Returns the ID of an earlier finding that this one resembles.
    pub fn add(&mut self, id: &str, resemblances: Vec<Resemblance>) -> Option<String> {
        let duplicate =
            resemblances.iter().filter_map(|it| self.0.get(it)).find(|first| *first != id).cloned();
        for resemblance in resemblances {
            self.0.entry(resemblance).or_insert_with(|| duplicate.as_deref().unwrap_or(id).to_owned());
        }
        duplicate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crash(op: &str) -> Resemblance {
        Resemblance::Crash { pass: "cse".to_owned(), ops: [op.to_owned()].into() }
    }

    #[test]
    fn duplicates_of_a_duplicate_lead_to_the_first_finding() {
        let mut duplicates = Duplicates::default();
        assert_eq!(duplicates.add("first", vec![crash("a")]), None);
        assert_eq!(duplicates.add("first", vec![crash("a")]), None);
        assert_eq!(duplicates.add("other", vec![crash("b")]), None);
        assert_eq!(duplicates.add("second", vec![crash("a"), crash("c")]).as_deref(), Some("first"));
        assert_eq!(duplicates.add("third", vec![crash("c")]).as_deref(), Some("first"));
    }
}
