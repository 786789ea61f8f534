//! How a command ends.

use std::process::ExitCode;

use mlir_hunt_oracle::{Error, Reason, Verdict};

use crate::files::Input;
use crate::terminal;

/// In the order in which one outweighs another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine,
    NoJudgement,
    Finding,
    BadInput,
    Internal,
}

/// An error, ready to be shown.
pub struct Problem {
    pub status: Status,
    pub reason: Reason,
    rendered: String,
}

pub type Outcome = Result<Status, Problem>;

impl Status {
    /// `git bisect run` takes most statuses for a bad commit, and skips one only for 125.
    pub fn for_bisection(self) -> ExitCode {
        if matches!(self, Self::Fine | Self::Finding) { self.into() } else { ExitCode::from(125) }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Fine => 0,
            Status::Finding => 1,
            Status::BadInput => 2,
            Status::NoJudgement => 3,
            Status::Internal => 4,
        })
    }
}

impl From<&Verdict> for Status {
    fn from(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Ok => Self::Fine,
            Verdict::Finding(_) => Self::Finding,
            _ => Self::NoJudgement,
        }
    }
}

impl Problem {
    fn new(status: Status, reason: Reason, input: Option<&Input>) -> Self {
        Self { status, rendered: terminal::diagnostic("error", &reason, input), reason }
    }

    pub fn bad_input(message: impl ToString) -> Self {
        Self::new(Status::BadInput, message.to_string().into(), None)
    }

    pub fn no_judgement(message: impl ToString) -> Self {
        Self::new(Status::NoJudgement, message.to_string().into(), None)
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::new(Status::Internal, message.to_string().into(), None)
    }

    /// An error of the oracle's, whose positions are in `input`.
    pub fn about(input: Option<&Input>, error: Error) -> Self {
        match error {
            Error::Input(reason) => Self::new(Status::BadInput, reason, input),
            Error::Drift(why) => Self::new(Status::NoJudgement, why.into(), input),
            other => Self::new(Status::Internal, other.to_string().into(), input),
        }
    }

    pub fn report(self) -> Status {
        terminal::note(&self.rendered);
        self.status
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::about(None, error)
    }
}

impl From<mlir_hunt_campaign::Error> for Problem {
    fn from(error: mlir_hunt_campaign::Error) -> Self {
        match error {
            mlir_hunt_campaign::Error::Oracle(error) => error.into(),
            mlir_hunt_campaign::Error::Unusable { .. } => Self::bad_input(error),
            other => Self::internal(other),
        }
    }
}
