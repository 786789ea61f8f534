//! What the oracle answers.

use std::sync::Arc;

use mlir_hunt_compiler::{Device, Failure, Subject};
use mlir_hunt_interpreter::{Fault, FaultKind};
use mlir_hunt_ir::{Module, Position};
use serde::{Deserialize, Serialize};

use crate::{Case, FaultyRewrite};

#[derive(Clone, Debug)]
pub enum Verdict {
    Ok,
    Finding(Box<Finding>),
    /// The program has no one result, so there is nothing to compare.
    Undefined(Reason),
    Unsupported(Reason),
    Limit(Reason),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reason {
    pub message: String,
    /// Where in the program, and for a race where else.
    pub positions: Vec<Position>,
    /// The name of the [suppression](crate::Suppression) that took a finding's place.
    pub suppression: Option<&'static str>,
    /// Whether it is that the subject's version differs from the reference's.
    pub is_drift: bool,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    WrongResult,
    RuntimeFault,
    Hang,
    Crash,
    InvalidIr,
    Rejected,
    Leak,
}

/// What showed the fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Evidence {
    /// The pass itself failed.
    Pass,
    /// Translating or compiling the lowered program failed.
    Backend,
    /// The interpreter, on the pass's output.
    Interpreter,
    /// The compiled program, on the checking runtime.
    Execution,
    /// The compiled program, on MLIR's own runtime alone.
    #[serde(rename = "stock-runtime")]
    UpstreamRuntime,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub kind: Kind,
    /// A pass's name, or one of the stages below the passes.
    pub pass: String,
    /// The pass's position in the pipeline.
    pub step: Option<usize>,
    pub evidence: Evidence,
    pub message: String,
    /// How the pass was singled out, if it was not caught in the act.
    pub elimination: Option<String>,
    /// The pattern or fold of the pass that is at fault, if one is confirmed.
    pub rewrite: Option<Arc<FaultyRewrite>>,
    /// Of a crash, innermost first.
    pub frames: Vec<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// What the pass was given, if the interpreter found the fault in its output.
    pub input: Option<Arc<Module>>,
    /// What the pass made, if the interpreter found the fault there. A pass that uses freed memory may not make it again.
    pub output: Option<Arc<Module>>,
    /// The seed of a schedule that shows it.
    pub schedule: Option<u64>,
    /// On which it showed, if a GPU took part.
    pub device: Option<Device>,
    /// The case that it is about, if that is not the one that was judged: the same kernels without our own lowering,
    /// or the same program with the rest of its route.
    pub restated: Option<Arc<Case>>,
    /// The lines of PTX that show it.
    pub ptx: Option<String>,
    /// The stage below the passes that failed, if a pass is blamed for that.
    pub failed_stage: Option<String>,
    /// Whether it is told apart from a known finding only in that the reference does not have it.
    pub is_regression: bool,
    /// Whether it goes if this processor's extensions are left unused.
    pub needs_host_cpu: bool,
    /// An op that the pass should have lowered, if it succeeded and left that.
    pub unlowered_op: Option<String>,
    /// What a crash said of itself.
    pub crash_message: Option<String>,
    pub symptoms: Symptoms,
    /// What the runtime's failed check was about.
    pub(crate) subject: Option<Subject>,
}

/// How a fault shows in a run of the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptoms {
    /// The run comes to its end, with another result.
    pub changes_result: bool,
    /// A failed check or a signal takes the place of its ending.
    pub ends_in_fault: bool,
    pub is_race: bool,
}

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A program, a pipeline or a route is malformed.
    #[error("{}", .0.message)]
    Input(Reason),
    /// The toolchain's version differs from the linked MLIR's in something that is needed.
    #[error("{0}")]
    Drift(String),
    /// A fault of ours or of the machine. It is never a finding.
    #[error("{0}")]
    Internal(String),
}

impl Verdict {
    pub fn unsupported(why: impl Into<String>) -> Self {
        Self::Unsupported(why.into().into())
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Finding(_) => "finding",
            Self::Undefined(_) => "undefined",
            Self::Unsupported(_) => "unsupported",
            Self::Limit(_) => "limit",
        }
    }

    /// Whether there is no judgement because the toolchain's version differs.
    pub fn is_drift(&self) -> bool {
        matches!(self, Self::Unsupported(reason) if reason.is_drift)
    }

    /// Why there is no judgement.
    pub fn reason(&self) -> Option<&Reason> {
        match self {
            Self::Undefined(reason) | Self::Unsupported(reason) | Self::Limit(reason) => Some(reason),
            Self::Ok | Self::Finding(_) => None,
        }
    }

    pub fn into_finding(self) -> Option<Finding> {
        if let Self::Finding(finding) = self { Some(*finding) } else { None }
    }
}

impl From<Finding> for Verdict {
    fn from(finding: Finding) -> Self {
        Self::Finding(Box::new(finding))
    }
}

impl From<Fault> for Verdict {
    fn from(fault: Fault) -> Self {
        let reason = Reason {
            message: fault.message,
            positions: fault.position.into_iter().chain(fault.other_position).collect(),
            ..Reason::default()
        };
        match fault.kind {
            FaultKind::Unsupported | FaultKind::HostOnly => Self::Unsupported(reason),
            FaultKind::Limit => Self::Limit(reason),
            _ => Self::Undefined(reason),
        }
    }
}

impl Reason {
    pub(crate) fn drift(why: String) -> Self {
        Self { is_drift: true, ..Failure::Drift(why).to_string().into() }
    }
}

impl From<String> for Reason {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl Finding {
    pub(crate) fn new(kind: Kind, evidence: Evidence, pass: &str, message: impl Into<String>) -> Self {
        Self {
            kind,
            pass: pass.to_owned(),
            step: None,
            evidence,
            message: message.into(),
            elimination: None,
            rewrite: None,
            frames: Vec::new(),
            expected: None,
            actual: None,
            schedule: None,
            device: None,
            restated: None,
            input: None,
            output: None,
            ptx: None,
            failed_stage: None,
            is_regression: false,
            needs_host_cpu: false,
            unlowered_op: None,
            crash_message: None,
            symptoms: Symptoms::default(),
            subject: None,
        }
    }

    /// Whether it showed in a pass or in that pass's output, so that nothing after the pass has a part in it.
    pub fn is_caught(&self) -> bool {
        matches!(self.evidence, Evidence::Pass | Evidence::Interpreter)
    }

    /// Whether it is a crash at an `llvm_unreachable`, which marks a case that nobody has written.
    pub fn has_reached_unreachable(&self) -> bool {
        self.crash_message.as_ref().is_some_and(|it| it.starts_with("UNREACHABLE"))
    }

    /// Whether it takes all the time that a pass or a run is given to see it.
    pub fn has_timed_out(&self) -> bool {
        self.kind == Kind::Hang
            && self.schedule.is_none()
            && !matches!(self.evidence, Evidence::Interpreter | Evidence::UpstreamRuntime)
    }

    /// The same fault, in another pass.
    pub fn in_pass(&self, pass: &str) -> Self {
        Self { pass: pass.to_owned(), ..self.clone() }
    }

    /// The verdict on a step of compilation that failed.
    pub(crate) fn from_failure(
        failure: Failure,
        evidence: Evidence,
        pass: &str,
        step: Option<usize>,
    ) -> Result<Verdict, Error> {
        let message = failure.to_string();
        let (kind, crash) = match failure {
            Failure::Refused(_) => (Kind::Rejected, None),
            Failure::InvalidIr(_) => (Kind::InvalidIr, None),
            Failure::Crash(crash) => (Kind::Crash, Some(crash)),
            Failure::Hang => (Kind::Hang, None),
            Failure::Limit(_) => return Ok(Verdict::Limit(message.into())),
            Failure::Unlinkable(_) => return Ok(Verdict::unsupported(message)),
            Failure::Drift(why) => return Ok(Verdict::Unsupported(Reason::drift(why))),
            other => return Err(other.into()),
        };
        let (frames, crash_message) = crash.map(|it| (it.frames, it.message)).unwrap_or_default();
        let crash_message = Some(crash_message).filter(|it| !it.is_empty());
        Ok(Self { step, frames, crash_message, ..Self::new(kind, evidence, pass, message) }.into())
    }
}

impl Error {
    /// Where in its file a malformed program is so.
    pub fn line(&self) -> Option<usize> {
        let Self::Input(reason) = self else { return None };
        reason.positions.first().map(|position| position.line as usize)
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into().into())
    }
}

/// For steps whose failure is no finding: MLIR's refusal of a program means that the program is malformed.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(diagnostic) => Self::Input(Reason {
                positions: Vec::from_iter(Position::in_location(&diagnostic.location)),
                ..diagnostic.message.into()
            }),
            Failure::BadPipeline(message) => Self::input(message),
            Failure::Drift(_) => Self::Drift(failure.to_string()),
            other => Self::Internal(other.to_string()),
        }
    }
}
