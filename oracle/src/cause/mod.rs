//! Findings whose signatures differ, though they most likely have one cause: a fault fails in whichever way its program
//! leads to, and in whichever pass runs its code.

use std::collections::BTreeSet;

use itertools::EitherOrBoth::Both;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::deduplication::{family, is_control_flow, is_form, is_made, is_special, op_of};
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
    manner: String,
    /// The op that the verifier complains of.
    invalid_op: Option<String>,
    /// Whether the rewrite is written for another op than that.
    spoils_bystander: bool,
    /// Whether the interpreter finds that the pass's output does not end.
    never_ends: bool,
    /// Whether a later stage fails on what the pass has made.
    fails_below: bool,
    /// Whether it is a crash that says why, and where.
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
        let detail = self.portable_detail();
        Cause {
            manner: if self.kind == Kind::WrongResult { normalised(&self.message) } else { String::new() },
            spoils_bystander: complained_of.zip(root).is_some_and(|(name, root)| name != root),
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
    /// Whether a finding with this cause stands for a `later` one too.
    pub fn stands_for(&self, later: &Self) -> bool {
        self.is_same_as(later)
            || !self.differs_in_standing_from(later)
                && (self.is_silent_form_of(later) || self.is_interpreted_form_of(later))
    }

    fn is_same_as(&self, other: &Self) -> bool {
        !self.differs_in_standing_from(other)
            && (self.is_told_by_same_symptom(other)
                || self.spoils_same_op(other)
                || self.breaks_same_ir(other)
                || self.draws_same_complaint(other)
                || self.is_same_pattern_in_another_pass(other)
                || self.is_same_generic_pattern(other)
                || self.trusts_same_op(other)
                || self.crashes_on_same_op(other)
                || self.raises_same_question(other)
                || self.runs_same_code(other) && self.fails_alike(other))
    }

    /// One rewrite gets one unusual form of a simple op wrong, and the verifier notices only for some shapes.
    fn is_silent_form_of(&self, loud: &Self) -> bool {
        (self.kind, loud.kind) == (Kind::WrongResult, Kind::InvalidIr)
            && self.has_same_rewrite(loud)
            && self.is_leaf
            && self.keys == loud.keys
            && !self.has_no_forms()
    }

    /// An option selects little code. Where the interpreter cannot follow its output, the run shows the fault.
    fn is_interpreted_form_of(&self, run: &Self) -> bool {
        (self.kind, run.kind) == (Kind::WrongResult, Kind::RuntimeFault)
            && !self.options.is_empty()
            && (&self.pass, &self.options) == (&run.pass, &run.options)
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
        is_same_failure
            && (self.is_explained
                || is_same_pass && (self.may_share_rewrite(other) || self.spoils_like_bystander(other)))
            || is_same_pass && self.fails_below && other.fails_below
    }

    /// Any loop or branch will do as the op around a fault.
    fn spoils_like_bystander(&self, other: &Self) -> bool {
        let is_around = |it: &Self| it.invalid_op.as_deref().is_some_and(is_control_flow);
        self.spoils_bystander
            && other.spoils_bystander
            && (self.invalid_op == other.invalid_op || is_around(self) && is_around(other))
    }

    /// A verifier has a message for each operand and attribute of an op. A fold may be the first to meet what a pattern made,
    /// and it has no name where a conversion runs it.
    fn spoils_same_op(&self, other: &Self) -> bool {
        let is_same_pass = self.pass == other.pass;
        let is_same_complaint = self.detail == other.detail && self.contained_keys(other).is_some();
        self.invalid_op.is_some()
            && self.invalid_op == other.invalid_op
            && (is_same_pass && self.keys == other.keys && self.may_share_rewrite(other)
                || is_same_complaint && (is_same_pass || self.rewrite.is_some() != other.rewrite.is_some()))
    }

    /// Whether broken IR trips an assertion or the verifier, and which, is chance.
    fn breaks_same_ir(&self, other: &Self) -> bool {
        let is_same_work = match (&self.rewrite, &other.rewrite) {
            (None, None) => {
                (&self.pass, &self.keys) == (&other.pass, &other.keys)
                    && !self.keys.is_empty()
                    && !self.has_only_steps()
            }
            _ => self.has_same_rewrite(other) && (self.is_leaf || other.is_leaf),
        };
        is_same_work && [self, other].iter().all(|it| matches!(it.kind, Kind::Crash | Kind::InvalidIr))
    }

    /// Passes share the driver that simplifies regions, and one check has a message for each clause or capability.
    fn draws_same_complaint(&self, other: &Self) -> bool {
        (self.kind, other.kind) == (Kind::InvalidIr, Kind::InvalidIr)
            && if self.pass == other.pass {
                self.may_share_rewrite(other) && differ_in_one_word(&self.detail, &other.detail)
            } else {
                (&self.detail, &self.keys) == (&other.detail, &other.keys)
                    && self.rewrite.is_none()
                    && other.rewrite.is_none()
            }
    }

    /// A pass that only offers another's pattern under a new name adds no fault, whatever forms its reduction kept.
    fn is_same_pattern_in_another_pass(&self, other: &Self) -> bool {
        self.pass != other.pass
            && self.rewrite.is_some()
            && self.goes_wrong_like(other)
            && (&self.rewrite, self.ops()) == (&other.rewrite, other.ops())
    }

    /// A template is the same code for each op, and a pattern for a trait is for an op and its twin of the other signedness.
    fn is_same_generic_pattern(&self, other: &Self) -> bool {
        let is_same_code = match self.rewrite == other.rewrite {
            true => self.has_telling_manner() && self.signless_ops() == other.signless_ops(),
            false => self.template() == other.template(),
        };
        self.rewrite.is_some()
            && is_same_code
            && self.goes_wrong_like(other)
            && self.has_no_forms()
            && other.has_no_forms()
    }

    /// An op that misstates its effects misleads every pass that goes by them.
    fn trusts_same_op(&self, other: &Self) -> bool {
        [self, other].iter().all(|it| PASS_FACTS.has_role(&it.pass, Role::GoesByEffects))
            && self.goes_wrong_like(other)
            && self.has_telling_manner()
            && self.shares(other, is_special)
    }

    /// The patterns of a pass for one simple op share their helpers.
    fn crashes_on_same_op(&self, other: &Self) -> bool {
        (self.kind, other.kind) == (Kind::Crash, Kind::Crash)
            && self.is_leaf
            && other.is_leaf
            && (&self.pass, self.ops()) == (&other.pass, other.ops())
    }

    /// Which pass is blamed for it depends on who first sees the consequence.
    fn raises_same_question(&self, other: &Self) -> bool {
        self.is_debatable && other.is_debatable && self.kind == other.kind && self.shares(other, is_form)
    }

    fn goes_wrong_like(&self, other: &Self) -> bool {
        (self.kind, other.kind) == (Kind::WrongResult, Kind::WrongResult) && self.manner == other.manner
    }

    fn has_telling_manner(&self) -> bool {
        self.manner != RESULT_CHANGES
    }

    /// Those that its keys say the faulty code was given.
    fn ops(&self) -> BTreeSet<&str> {
        self.keys.iter().filter(|key| !is_made(key)).map(|key| op_of(key)).collect()
    }

    fn signless_ops(&self) -> BTreeSet<&str> {
        let signless = |op| str::strip_suffix(op, "ui").or_else(|| op.strip_suffix("si")).unwrap_or(op);
        self.ops().into_iter().map(signless).collect()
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
            _ if self.changes_meaning() && other.changes_meaning() => {
                self.keys == other.keys && !self.has_no_forms()
            }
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

    fn changes_meaning(&self) -> bool {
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
        self.goes_wrong_like(other)
            && self.has_telling_manner()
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

/// By one that is replaced, or added at the end, among enough that the rest still says something.
fn differ_in_one_word(a: &str, b: &str) -> bool {
    const MIN_WORDS: usize = 4;
    let words = Vec::from_iter(a.split_whitespace().zip_longest(b.split_whitespace()));
    let differing = words.iter().filter(|pair| !matches!(pair, Both(a, b) if a == b));
    words.len() > MIN_WORDS && differing.count() == 1
}

#[cfg(test)]
mod tests;
