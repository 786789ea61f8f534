//! What makes two findings the same fault.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::pipeline::SERIALISATION;
use crate::{Case, Evidence, Finding, Kind, PASS_FACTS, Rewrite};

const FRAMES_IN_SIGNATURE: usize = 2;
/// Among the keys in a signature's text.
const REWRITE: &str = "rewrite=";
const DEBATABLE: &str = "debatable";
/// Frames that any crash may have.
const PLUMBING: [&str; 3] = ["std::", "mlir::detail::", "llvm::report_"];

/// The identity of a fault. Its text is what users store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub kind: Kind,
    pub pass: String,
    /// With the kind and the pass.
    pub symptom: String,
    /// The [key](Finding::rewrite_key) of the pattern or fold at fault.
    pub rewrite: Option<String>,
    pub keys: Vec<String>,
}

impl Signature {
    /// Reads a line of a known list, or the signature in a `finding.json`.
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, rest) = text.split_once(": ")?;
        let pass = rest.split(' ').next()?.trim_end_matches(':').to_owned();
        let with_keys = text.strip_suffix(']').and_then(|text| text.rsplit_once(" ["));
        let (symptom, mut keys): (_, Vec<String>) = with_keys
            .map_or((text, Vec::new()), |(symptom, keys)| {
                (symptom, keys.split(' ').map(str::to_owned).collect())
            });
        let rewrite = keys.iter().find_map(|key| key.strip_prefix(REWRITE)).map(str::to_owned);
        keys.retain(|key| !key.starts_with(REWRITE));
        Some(Self { kind: kind.parse().ok()?, pass, symptom: symptom.to_owned(), rewrite, keys })
    }

    pub fn is_regression(&self) -> bool {
        self.keys.iter().any(|key| key == Finding::REGRESSION)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.symptom)?;
        let keys =
            self.rewrite.iter().map(|key| format!("{REWRITE}{key}")).chain(self.keys.clone()).join(" ");
        if keys.is_empty() { Ok(()) } else { write!(f, " [{keys}]") }
    }
}

impl Finding {
    /// Among the [keys](Self::keys) of a fault that the reference does not have.
    pub const REGRESSION: &str = "regression";

    /// What can be said of the fault from any program that shows it.
    pub fn symptom(&self) -> String {
        [self.kind.to_string(), self.pass.clone(), self.portable_detail()]
            .into_iter()
            .filter(|part| !part.is_empty())
            .join(": ")
    }

    /// Addresses tell crashes apart only until the next build.
    pub(crate) fn portable_detail(&self) -> String {
        self.detail_from(&self.frames.iter().filter(|frame| !frame.contains(" 0x")).cloned().collect_vec())
    }

    fn detail(&self) -> String {
        self.detail_from(&self.frames)
    }

    /// That happens at whichever op uses what the pass has freed.
    fn has_crashed_verifier(&self) -> bool {
        self.step.is_some()
            && self.crash_message.is_none()
            && self.frames.iter().any(|frame| frame.starts_with("OperationVerifier::"))
    }

    fn detail_from(&self, frames: &[String]) -> String {
        match self.kind {
            Kind::WrongResult => String::new(),
            Kind::Crash if self.has_crashed_verifier() => "its output crashes the verifier".to_owned(),
            Kind::Crash => {
                let is_specific = |frame: &&String| {
                    !PLUMBING.iter().any(|prefix| frame.starts_with(prefix))
                        && (self.evidence == Evidence::Backend
                            || self.pass == SERIALISATION
                            || !frame.starts_with("llvm::"))
                };
                let frames = frames.iter().filter(is_specific).cloned();
                // A crash that explains itself needs only the place that it came from.
                match self.crash_message.as_deref() {
                    Some(explanation) => {
                        let is_source_text =
                            explanation.starts_with("Assertion ") || self.has_reached_unreachable();
                        let explanation =
                            if is_source_text { explanation.to_owned() } else { normalised(explanation) };
                        [explanation].into_iter().chain(frames.take(1)).join(" in ")
                    }
                    None => frames.take(FRAMES_IN_SIGNATURE).join(" < "),
                }
            }
            _ => normalised(&self.message),
        }
    }

    /// The symptom, the rewrite and, where those say too little, the deduplication keys of the reduced case.
    pub fn signature(&self, reduced: &Case) -> Signature {
        let keys = self.keys(reduced).into_iter().collect();
        let rewrite = self.rewrite_key().map(str::to_owned);
        Signature { kind: self.kind, pass: self.pass.clone(), symptom: self.symptom(), rewrite, keys }
    }

    /// What its rewrite is known by on every build. A crash is known by its frames, which say more, and a fault of compiled
    /// code costs too much to name at every hit.
    pub fn rewrite_key(&self) -> Option<&str> {
        self.rewrite
            .as_ref()
            .filter(|_| self.kind != Kind::Crash && self.is_caught())
            .map(|it| &*it.rewrite.key)
    }

    /// Its rewrite, if that has no analysis behind it and is written for one op, so that the fault is in its own few lines.
    pub fn self_contained_rewrite(&self) -> Option<&Rewrite> {
        let rewrite = &*self.rewrite.as_ref()?.rewrite;
        (rewrite.op.is_some() && (!rewrite.is_pattern() || self.pass == PASS_FACTS.folding.name))
            .then_some(rewrite)
    }

    pub fn without_rewrite(&self) -> Self {
        Self { rewrite: None, ..self.clone() }
    }

    /// Whether this still shows the fault of `earlier`, as far as a reduction cares. A pass that is named by
    /// elimination is no part of that: it may change as the case gets smaller. A wrong result that could be seen in the
    /// output must stay so.
    pub fn still_shows(&self, earlier: &Self) -> bool {
        let is_same_pass = self.pass == earlier.pass;
        let is_same_place = match (earlier.evidence, self.evidence) {
            (Evidence::Execution, Evidence::Execution) | (Evidence::Backend, Evidence::Backend) => true,
            // The suspect is now caught in the act.
            (Evidence::Execution, Evidence::Interpreter) => is_same_pass,
            (before, now) => before == now && is_same_pass,
        };
        is_same_place
            && self.rewrite_key().zip(earlier.rewrite_key()).is_none_or(|(now, before)| now == before)
            && (self.kind, self.detail()) == (earlier.kind, earlier.detail())
            && (!earlier.symptoms.changes_result || self.symptoms.changes_result)
    }

    /// Whether the symptom says too little to tell faults apart.
    pub fn has_keys(&self) -> bool {
        self.kind == Kind::WrongResult || self.evidence == Evidence::Interpreter && self.subject.is_none()
    }

    /// The ops and the blamed pass's options that tell this fault from others of its symptom.
    pub fn keys(&self, reduced: &Case) -> BTreeSet<String> {
        let mut keys = BTreeSet::new();
        if self.has_keys() {
            keys.extend(self.program_keys(reduced).into_iter().chain(self.option_keys(reduced)));
        }
        keys.extend(self.script_keys(reduced).filter(|_| self.kind != Kind::Crash));
        // Lest a fault that nobody would dispute hide behind it.
        keys.extend(self.open_contract(reduced).filter(|_| !self.has_keys()).map(|_| DEBATABLE.to_owned()));
        keys.extend(self.is_regression.then(|| Self::REGRESSION.to_owned()));
        keys
    }

    /// All keys that a reduction of this case might have.
    pub fn possible_keys(&self, case: &Case) -> BTreeSet<String> {
        let debatable = self.open_contract(case).map(|_| DEBATABLE.to_owned());
        self.possible_program_keys(case).into_iter().chain(self.option_keys(case)).chain(debatable).collect()
    }

    pub(crate) fn option_keys(&self, case: &Case) -> impl Iterator<Item = String> {
        let options = self.step.into_iter().flat_map(move |step| {
            let options = case.pipeline.passes[step].options.iter().enumerate();
            options.filter(move |&(position, _)| {
                case.route.without_option(&case.pipeline, step, position).is_some()
            })
        });
        // A size, a threshold or the order of a walk seldom leads to other code. A negative size stands for a mode.
        let switches = options.filter(|(_, option)| {
            (!option.ends_with(|last: char| last.is_ascii_digit()) || option.contains("=-"))
                && !option.starts_with("top-down")
                && !option.starts_with("disable-patterns")
        });
        switches.map(|(_, option)| option.split('=').next().unwrap_or_default().to_owned())
    }
}

/// A message without what varies from one program to the next.
pub fn normalised(message: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let rules = [
            // The op itself, printed after the complaint.
            (r#"(?s)(: ["%]|\n).*"#, ""),
            (r"^'[\w.]+' op ", ""),
            (r"'([a-z_]+)\.[a-z_.]+'", "${1}.*"),
            (r"\B'[^']*'|@.*|!\w.*", "_"),
            (r"-?\b\d+\b", "N"),
            (r"async (token|value|group)", "async object"),
        ];
        rules
            .into_iter()
            .map(|(pattern, to)| (Regex::new(pattern).expect("the patterns are tested"), to))
            .collect()
    });
    RULES.iter().fold(message.to_owned(), |text, (pattern, to)| pattern.replace_all(&text, *to).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symptom(kind: Kind, message: &str, frames: &[&str]) -> String {
        let frames = frames.iter().map(|&frame| frame.to_owned()).collect();
        let crash_message = message.split_once(": ").map(|(_, said)| said.to_owned());
        Finding { frames, crash_message, ..Finding::new(kind, Evidence::Pass, "p", message) }.symptom()
    }

    #[test]
    fn a_symptom_keeps_the_complaint_and_loses_the_particulars() {
        let invalid = |message| symptom(Kind::InvalidIr, message, &[]);
        assert_eq!(
            invalid("'scf.if' op operand #12 must be index, but got 'i8'"),
            "invalid-ir: p: operand #N must be index, but got _"
        );
        assert_eq!(
            invalid("can't legalize 'scf.for': %0 = \"scf.for\"()"),
            "invalid-ir: p: can't legalize scf.*"
        );
        assert_ne!(invalid("`math.sin` is left unlowered"), invalid("`math.cos` is left unlowered"));
    }

    #[test]
    fn a_signature_reads_back_with_its_rewrite() {
        let text = "wrong-result: p [rewrite=Narrow<A,B> scf.for]";
        let signature = Signature::parse(text).unwrap();
        assert_eq!(
            (signature.rewrite.as_deref(), &signature.keys[..]),
            (Some("Narrow<A,B>"), &["scf.for".to_owned()][..])
        );
        assert_eq!(signature.to_string(), text);
    }

    #[test]
    fn a_crash_is_known_by_its_first_specific_frames() {
        let frames = ["llvm::SmallVectorBase::grow", "mlir::A", "mlir::detail::walk", "mlir::B", "mlir::C"];
        assert_eq!(symptom(Kind::Crash, "SIGSEGV", &frames), "crash: p: mlir::A < mlir::B");
        assert_eq!(
            symptom(Kind::Crash, "SIGABRT: no constant for !async.value<i8>", &frames),
            "crash: p: no constant for _ in mlir::A"
        );
        assert_eq!(
            symptom(Kind::Crash, "SIGABRT: Assertion `!empty() && \"2 ops\"' failed", &frames),
            "crash: p: Assertion `!empty() && \"2 ops\"' failed in mlir::A"
        );
        assert_eq!(symptom(Kind::Crash, "SIGSEGV", &["my-opt 0x4010"]), "crash: p");
    }

    #[test]
    fn a_crash_of_the_verifier_is_one_fault_at_whichever_op() {
        let frames =
            ["mlir::AddIOp::verify", "OperationVerifier::verifyOpAndDominance"].map(str::to_owned).into();
        let finding =
            Finding { frames, step: Some(0), ..Finding::new(Kind::Crash, Evidence::Pass, "p", "SIGSEGV") };
        assert_eq!(finding.symptom(), "crash: p: its output crashes the verifier");
    }
}
