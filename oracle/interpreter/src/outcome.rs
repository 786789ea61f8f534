//! What a run comes to.

use std::fmt;

use mlir_hunt_ir::Position;

use crate::dialects::Facts;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What was printed, up to the fault if there is one.
    pub output: String,
    pub ending: Result<Ending, Fault>,
    pub fuel_used: u64,
    /// The fuel, with a whole unit for each element of an op on tensors. A lowered program takes time in proportion to it.
    pub work: u64,
    pub wide_indices: WideIndices,
    pub facts: Facts,
}

/// Who has computed an `index` that is negative or needs more than 31 bits. A target with 32 may make another number of it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WideIndices {
    pub on_host: bool,
    pub in_kernel: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// `@main` returned, with the bits of its result if it has one.
    Returned(Option<u64>),
    /// An assertion failed, with this message.
    Aborted(String),
}

/// Why a program has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Names no value or position, so that the same mistake always reads the same.
    pub message: String,
    pub position: Option<Position>,
    /// The other party: the earlier access of a race, or the op that released what is used.
    pub other_position: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// Undefined behaviour that no other kind names.
    Undefined,
    /// Conflicting accesses, to memory or to the output, with no order between them.
    Race,
    /// An object whose references are counted is used after the last is dropped, or is leaked.
    Lifetime,
    Deadlock,
    /// The result may depend on the schedule. This is a cautious answer, not a proof.
    Schedule,
    /// The program relies on something that the documentation leaves open.
    Unspecified,
    /// A loop's counter overflows after the last iteration. The lowering wraps it, and so goes on.
    Overflow,
    Unsupported,
    Limit,
    /// A kernel is launched with sizes that make no sense.
    Launch,
    /// A kernel is too large for a device, or accesses memory that a device cannot reach.
    Device,
    /// A kernel does what only the host can, though the documentation does not forbid it.
    HostOnly,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), position: None, other_position: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = &self.position {
            write!(f, "{position}: ")?;
        }
        f.write_str(&self.message)?;
        self.other_position.iter().try_for_each(|other| write!(f, " (see also {other})"))
    }
}

impl std::error::Error for Fault {}

/// Boxed, so that the common case stays small.
pub(crate) type Checked<T> = Result<T, Box<Fault>>;

pub(crate) fn fault<T>(kind: FaultKind, message: impl Into<String>) -> Checked<T> {
    Err(Box::new(Fault::new(kind, message)))
}

pub(crate) fn undefined<T>(message: impl Into<String>) -> Checked<T> {
    fault(FaultKind::Undefined, message)
}

pub(crate) fn unspecified<T>(message: impl Into<String>) -> Checked<T> {
    fault(FaultKind::Unspecified, message)
}

pub(crate) fn counter_overflows<T>() -> Checked<T> {
    fault(FaultKind::Overflow, "an induction variable overflows after the last iteration")
}

pub(crate) fn unsupported<T>(what: impl fmt::Display) -> Checked<T> {
    fault(FaultKind::Unsupported, format!("the interpreter does not support {what}"))
}

pub(crate) fn host_only<T>(action: impl fmt::Display) -> Checked<T> {
    fault(FaultKind::HostOnly, format!("a kernel {action}, which only the host can do"))
}

/// For what MLIR's verifier guarantees, and for forms of an op that have no semantics here.
pub(crate) trait OrUnsupported<T> {
    fn or_unsupported(self) -> Checked<T>;
}

impl<T> OrUnsupported<T> for Option<T> {
    fn or_unsupported(self) -> Checked<T> {
        self.map_or_else(|| unsupported("this form of the op"), Ok)
    }
}
