//! Findings whose signatures differ, though they most likely have one cause: a fault fails in whichever way its program
//! leads to, and in whichever pass runs its code.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::deduplication::is_form;
use crate::{Case, Finding, Kind, PASS_FACTS, Role};

/// The evidence of what is behind a reduced finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    kind: Kind,
    /// The conversions to LLVM count as one with LLVM itself.
    pass: String,
    options: BTreeSet<String>,
    rewrite: Option<String>,
    /// Whether that is written for one op, and so is the same code in any pass.
    is_rooted: bool,
    /// Whether that op has no regions, so that there is little for two faults to differ in.
    is_leaf: bool,
    /// Whether the symptom says too little by itself.
    has_keys: bool,
    is_debatable: bool,
    /// The symptom without the kind and the pass.
    detail: String,
    keys: BTreeSet<String>,
}

impl Finding {
    pub fn cause(&self, reduced: &Case) -> Cause {
        let is_llvm = PASS_FACTS.has_role(&self.pass, Role::SharesLlvmPatterns);
        let rewrite = self.rewrite.as_ref().map(|it| &it.rewrite);
        let root = rewrite.and_then(|it| it.op.as_deref());
        let mut keys: BTreeSet<String> = self.script_keys(reduced).collect();
        // A step of a script that fails loudly does so in other words for each op that it is given.
        let has_script = !keys.is_empty();
        if self.has_keys() || !has_script {
            keys.extend(self.program_keys(reduced));
        }
        Cause {
            kind: self.kind,
            pass: if is_llvm { "llvm" } else { &self.pass }.to_owned(),
            options: self.option_keys(reduced).collect(),
            rewrite: rewrite.map(|it| it.key.clone()),
            is_rooted: root.is_some(),
            is_leaf: reduced.program.ops().any(|op| Some(&*op.name) == root && op.regions.is_empty()),
            has_keys: self.has_keys() || has_script,
            is_debatable: self.open_contract(reduced).is_some(),
            detail: self.portable_detail(),
            keys,
        }
    }
}

impl Cause {
    pub fn is_same_as(&self, other: &Self) -> bool {
        let (fewer, more) = if self.keys.len() < other.keys.len() { (self, other) } else { (other, self) };
        let is_contained = fewer.keys.is_subset(&more.keys);
        let is_one_named = self.rewrite.is_some() != other.rewrite.is_some();
        if self.is_debatable != other.is_debatable && (self.has_keys || !is_contained || is_one_named) {
            return false;
        }
        let is_same_pass = self.pass == other.pass;
        let is_same_rewrite = self.is_rooted && self.rewrite == other.rewrite;
        let is_named = self.rewrite.is_some() && other.rewrite.is_some();
        let is_same_symptom = is_same_pass && (self.kind, &self.detail) == (other.kind, &other.detail);
        if is_same_symptom && !self.has_keys && (!is_named || self.template() == other.template()) {
            return true;
        }
        let has_same_frames =
            self.kind == Kind::Crash && !self.detail.is_empty() && self.detail == other.detail;
        let is_same_code = is_same_rewrite
            || has_same_frames
            || is_same_pass && (!is_named || self.template() == other.template());
        let shares_form = is_contained && fewer.keys.iter().any(|key| is_form(key));
        let is_about_the_same = shares_form || self.keys == other.keys;
        is_same_code
            && (!is_same_pass || self.options == other.options)
            && match (self.kind, other.kind) {
                (Kind::WrongResult, Kind::WrongResult) => is_about_the_same,
                // Nothing louder may hide it.
                (Kind::WrongResult, _) | (_, Kind::WrongResult) => false,
                (a, b) if a == b && self.detail == other.detail => is_same_rewrite || is_about_the_same,
                // After damage to memory, the frames vary from run to run.
                (Kind::Crash, Kind::Crash) => is_about_the_same,
                // The rewrite of an op with regions makes many ops, and each may be wrong for its own reason.
                (Kind::InvalidIr, Kind::InvalidIr) if is_same_rewrite && !self.is_leaf => false,
                _ => shares_form || is_same_rewrite && self.is_leaf && self.keys == other.keys,
            }
    }

    /// Its rewrite without the arguments of a C++ template.
    fn template(&self) -> Option<&str> {
        self.rewrite.as_ref()?.split('<').next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(kind: Kind, pass: &str, rewrite: Option<&str>, keys: &[&str]) -> Cause {
        Cause {
            kind,
            pass: pass.to_owned(),
            options: BTreeSet::new(),
            rewrite: rewrite.map(str::to_owned),
            is_rooted: rewrite.is_some(),
            is_leaf: false,
            is_debatable: false,
            has_keys: kind == Kind::WrongResult,
            detail: String::new(),
            keys: keys.iter().map(|&key| key.to_owned()).collect(),
        }
    }

    #[test]
    fn a_rewrite_is_one_cause_in_any_pass_and_several_with_other_keys() {
        let wrong = |pass, rewrite, keys| cause(Kind::WrongResult, pass, Some(rewrite), keys);
        let first = wrong("p", "A", &["x.y:negative"]);
        assert!(first.is_same_as(&wrong("q", "A", &["x.y:negative", "x.y:blocks"])));
        assert!(!first.is_same_as(&wrong("p", "B", &["x.y:negative"])));
        assert!(!first.is_same_as(&wrong("p", "A", &["x.y"])));
    }

    #[test]
    fn a_form_joins_the_loud_failures_of_a_pass_and_never_a_wrong_result() {
        let is_same =
            |kind, keys| cause(Kind::Crash, "p", None, keys).is_same_as(&cause(kind, "p", None, keys));
        assert!(is_same(Kind::Hang, &["x.y:repeated"]) && !is_same(Kind::Hang, &["x.y"]));
        assert!(!is_same(Kind::WrongResult, &["x.y:repeated"]));
    }
}
