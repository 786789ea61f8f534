//! Findings whose signatures differ, though they most likely have one cause: a fault fails in whichever way its program
//! leads to, and in whichever pass runs its code.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::deduplication::{family, is_form, is_made, is_special};
use crate::dialects::Dialect;
use crate::expected::RESULT_CHANGES;
use crate::signature::normalised;
use crate::{Case, Evidence, Finding, Kind, PASS_FACTS, Role};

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
    /// What goes wrong in a wrong result, such as a read of uninitialised memory.
    #[serde(default)]
    manner: String,
    /// The op that the verifier complains of, unless the rewrite is written for it.
    #[serde(default)]
    bystander: Option<String>,
    /// The op that the verifier complains of.
    #[serde(default)]
    invalid_op: Option<String>,
    /// Whether the interpreter finds that the pass's output does not end.
    #[serde(default)]
    never_ends: bool,
    /// Whether a later stage fails on what the pass has made.
    #[serde(default)]
    fails_below: bool,
    /// Whether it is a crash that says why, and where.
    #[serde(default)]
    is_explained: bool,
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
        let complained_of = self.message.strip_prefix('\'').and_then(|it| Some(it.split_once("' op ")?.0));
        let bystander = complained_of.filter(|&name| root.is_some_and(|root| root != name));
        let detail = self.portable_detail();
        Cause {
            manner: if self.kind == Kind::WrongResult { normalised(&self.message) } else { String::new() },
            bystander: bystander.map(str::to_owned),
            invalid_op: complained_of.map(|name| family(name).to_owned()),
            never_ends: self.kind == Kind::Hang && self.evidence == Evidence::Interpreter,
            fails_below: self.evidence == Evidence::Backend && self.failed_stage.is_some(),
            is_explained: self.crash_message.is_some() && detail.contains(" in mlir::"),
            kind: self.kind,
            pass: if is_llvm { "llvm" } else { &self.pass }.to_owned(),
            options: self.option_keys(reduced).collect(),
            rewrite: rewrite.map(|it| it.key.clone()),
            is_rooted: root.is_some(),
            is_leaf: reduced.program.ops().any(|op| Some(&*op.name) == root && op.regions.is_empty()),
            has_keys: self.has_keys() || has_script,
            is_debatable: self.open_contract(reduced).is_some(),
            detail,
            keys,
        }
    }
}

impl Cause {
    pub fn is_same_as(&self, other: &Self) -> bool {
        !self.differs_in_standing_from(other)
            && (self.is_told_by_same_symptom(other)
                || self.spoils_same_op(other)
                || self.runs_same_code(other) && self.fails_alike(other))
    }

    /// A debatable finding must hide none that nobody would dispute.
    fn differs_in_standing_from(&self, other: &Self) -> bool {
        let is_one_named = self.rewrite.is_some() != other.rewrite.is_some();
        self.is_debatable != other.is_debatable
            && (self.has_keys || is_one_named || self.contained_keys(other).is_none())
    }

    fn is_told_by_same_symptom(&self, other: &Self) -> bool {
        let is_same_pass = self.pass == other.pass;
        let is_same_failure = (self.kind, &self.detail) == (other.kind, &other.detail) && !self.has_keys;
        let has_same_bystander = self.bystander.is_some() && self.bystander == other.bystander;
        is_same_failure
            && (self.is_explained || is_same_pass && (self.may_share_rewrite(other) || has_same_bystander))
            || is_same_pass && self.fails_below && other.fails_below
    }

    /// A verifier has a message for each operand and attribute of an op, and a fold may be the first to meet what a pattern made.
    fn spoils_same_op(&self, other: &Self) -> bool {
        self.invalid_op.is_some()
            && (&self.pass, &self.invalid_op, &self.keys) == (&other.pass, &other.invalid_op, &other.keys)
            && (self.detail == other.detail || self.may_share_rewrite(other))
    }

    fn runs_same_code(&self, other: &Self) -> bool {
        let has_same_frames =
            self.kind == Kind::Crash && !self.detail.is_empty() && self.detail == other.detail;
        if self.pass == other.pass {
            self.options == other.options && (has_same_frames || self.may_share_rewrite(other))
        } else {
            has_same_frames || self.has_same_rewrite(other)
        }
    }

    fn fails_alike(&self, other: &Self) -> bool {
        match (self.kind, other.kind) {
            (Kind::WrongResult, Kind::WrongResult) => self.is_about_the_same_as(other),
            // A loop that goes wrong ends too early in one program, and never in another.
            _ if self.is_silent() && other.is_silent() => self.keys == other.keys && !self.has_no_forms(),
            // Nothing louder may hide it.
            (Kind::WrongResult, _) | (_, Kind::WrongResult) => false,
            (a, b) if a == b && self.detail == other.detail => {
                self.has_same_rewrite(other) || self.is_about_the_same_as(other)
            }
            // After damage to memory, the frames vary from run to run.
            (Kind::Crash, Kind::Crash) => self.is_about_the_same_as(other),
            // A step of a script runs much code, so its name alone joins only failures of one kind.
            (a, b) if a != b && self.has_only_steps() => false,
            // The rewrite of an op with regions makes many ops, and each may be wrong for its own reason.
            kinds if self.has_same_rewrite(other) && !self.is_leaf => {
                kinds != (Kind::InvalidIr, Kind::InvalidIr) && self.shares(other, is_form)
            }
            _ => {
                self.shares_a_form_or_an_op(other) || self.has_same_rewrite(other) && self.keys == other.keys
            }
        }
    }

    fn is_about_the_same_as(&self, other: &Self) -> bool {
        self.shares_a_form_or_an_op(other)
            || self.keys == other.keys
            || self.has_same_step(other)
            || self.is_same_branch_of_pattern(other)
    }

    /// One pattern goes wrong on the same ops, and for only one of the two it is known what they become.
    fn is_same_branch_of_pattern(&self, other: &Self) -> bool {
        let given = |it: &'_ Self| Vec::from_iter(it.keys.iter().filter(|key| !is_made(key)).cloned());
        self.rewrite.is_some()
            && self.rewrite == other.rewrite
            && self.contained_keys(other).is_some()
            && given(self) == given(other)
    }

    fn is_silent(&self) -> bool {
        self.kind == Kind::WrongResult || self.never_ends
    }

    /// What one has beyond the other's unusual op mostly makes that op's input, or shows its result.
    fn shares_a_form_or_an_op(&self, other: &Self) -> bool {
        let has_no_forms = self.has_no_forms() && other.has_no_forms();
        self.shares(other, is_form)
            || self.shares(other, is_special) && self.manner == other.manner && has_no_forms
    }

    fn shares(&self, other: &Self, is_distinctive: fn(&str) -> bool) -> bool {
        self.contained_keys(other).is_some_and(|keys| keys.iter().any(|key| is_distinctive(key)))
    }

    fn has_only_steps(&self) -> bool {
        !self.keys.is_empty() && self.keys.iter().all(|key| Dialect::is_of_script(key))
    }

    /// Those of one of the two, if the other has them all.
    fn contained_keys<'a>(&'a self, other: &'a Self) -> Option<&'a BTreeSet<String>> {
        let pairs = [(&self.keys, &other.keys), (&other.keys, &self.keys)];
        pairs.into_iter().find(|(fewer, more)| fewer.is_subset(more)).map(|(fewer, _)| fewer)
    }

    /// One step of a script goes wrong in one manner, on whichever op.
    fn has_same_step(&self, other: &Self) -> bool {
        let steps =
            |it: &'_ Self| Vec::from_iter(it.keys.iter().filter(|key| Dialect::is_of_script(key)).cloned());
        self.manner == other.manner
            && self.kind == Kind::WrongResult
            && self.manner != RESULT_CHANGES
            && !steps(self).is_empty()
            && steps(self) == steps(other)
    }

    fn has_no_forms(&self) -> bool {
        !self.keys.iter().any(|key| is_form(key))
    }

    fn has_same_rewrite(&self, other: &Self) -> bool {
        self.is_rooted && self.rewrite == other.rewrite
    }

    fn may_share_rewrite(&self, other: &Self) -> bool {
        self.template().zip(other.template()).is_none_or(|(own, other)| own == other)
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
            manner: String::new(),
            bystander: None,
            invalid_op: None,
            never_ends: false,
            fails_below: false,
            is_explained: false,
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
    fn further_ops_beside_an_unusual_one_make_no_new_cause_unless_it_goes_wrong_otherwise() {
        let wrong = |keys| cause(Kind::WrongResult, "p", None, keys);
        let (plain, longer) = (wrong(&["x.y"]), wrong(&["x.y", "x.z"]));
        assert!(plain.is_same_as(&longer));
        assert!(
            !plain.is_same_as(&Cause { manner: "memory is used after it is freed".to_owned(), ..longer })
        );
        assert!(!wrong(&["scf.for"]).is_same_as(&wrong(&["scf.for", "x.z"])));
    }

    #[test]
    fn complaints_of_one_op_are_one_cause_unless_both_the_words_and_the_rewrites_differ() {
        let invalid = |rewrite, op: &str, detail: &str| Cause {
            invalid_op: Some(op.to_owned()),
            detail: detail.to_owned(),
            ..cause(Kind::InvalidIr, "p", Some(rewrite), &["scf.for"])
        };
        let first = invalid("A", "x.y", "too few");
        assert!(first.is_same_as(&invalid("A", "x.y", "too many")));
        assert!(first.is_same_as(&invalid("B", "x.y", "too few")));
        assert!(!first.is_same_as(&invalid("B", "x.y", "too many")));
        assert!(!first.is_same_as(&invalid("A", "x.z", "too many")));
    }

    #[test]
    fn a_pattern_that_makes_other_ops_has_another_cause() {
        let wrong = |keys| cause(Kind::WrongResult, "p", Some("A"), keys);
        let first = wrong(&["scf.if", "makes=x.y"]);
        assert!(first.is_same_as(&wrong(&["scf.if"])));
        assert!(!first.is_same_as(&wrong(&["scf.if", "makes=x.z"])));
    }

    #[test]
    fn a_loop_that_never_ends_is_the_wrong_result_with_the_same_forms() {
        let is_same = |keys| {
            let endless = Cause { never_ends: true, ..cause(Kind::Hang, "p", None, keys) };
            endless.is_same_as(&cause(Kind::WrongResult, "p", None, keys))
        };
        assert!(is_same(&["scf.for:negative"]) && !is_same(&["scf.for"]));
    }

    #[test]
    fn a_form_joins_the_loud_failures_of_a_pass_and_never_a_wrong_result() {
        let is_same =
            |kind, keys| cause(Kind::Crash, "p", None, keys).is_same_as(&cause(kind, "p", None, keys));
        assert!(is_same(Kind::Hang, &["x.y:repeated"]) && !is_same(Kind::Hang, &["scf.for"]));
        assert!(!is_same(Kind::WrongResult, &["x.y:repeated"]));
    }
}
