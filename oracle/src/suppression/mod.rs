//! What looks like a fault and is none. Each suppression is a row of [`Suppression::ALL`], with its basis.
//!
//! A suppressed case is `unsupported`, and its [`Reason`] names the row, so that a campaign can count it. Some rows
//! only leave out one check, and the case's [`Judgement`](crate::Judgement) names those.

mod predicates;
mod table;

use mlir_hunt_compiler::{Driver, Form, OpNames};
use mlir_hunt_interpreter::{Facts, FaultKind};
use mlir_hunt_ir::Module;

pub(crate) use self::table::{
    BORROWED_PART, MAPPED_HOST_CODE, REFUSED_BY_ANOTHER_VERSION, STREAM_REUSE, UNLOWERED_BY_THE_REFERENCE,
};
use crate::expected::Expected;
use crate::lowering::first_failure;
use crate::{Case, Error, Evidence, Finding, Kind, Pass, Reason, Verdict};

pub struct Suppression {
    pub name: &'static str,
    /// What in MLIR's documentation or source, or in the route, makes it right.
    pub basis: &'static str,
    /// The versions of MLIR against which that was checked.
    pub versions: &'static str,
    test: Test,
}

/// Each function says why the case is not judged, if it is not.
#[derive(Clone, Copy)]
enum Test {
    /// Of a pass that refused its input, or made IR that does not verify.
    Refusal(fn(&Blamed) -> Option<String>),
    /// Of any finding against a pass that the route needs, with that pass's input.
    Input(fn(&Blamed, &Module) -> Option<String>),
    /// Of an output that the interpreter finds wrong.
    Output(fn(&WrongOutput) -> Option<&'static str>),
    /// Whether one check is left out. The case is still judged in all else.
    Check(fn(&Case, &Expected) -> bool),
    /// It takes more than one pass to tell, so the caller does that and asks the row for the [verdict](Suppression::verdict).
    ByCaller,
}

/// A finding against the pass at `step`.
pub(crate) struct Blamed<'a> {
    pub case: &'a Case,
    pub step: usize,
    pub input_ops: &'a OpNames,
    pub finding: &'a Finding,
}

pub(crate) struct WrongOutput<'a> {
    pub pass: &'a Pass,
    /// As it was before any pass.
    pub program: &'a Module,
    pub before: &'a Module,
    pub after: &'a Module,
    /// Of the output's run.
    pub facts: &'a Facts,
    /// `None` if it only gives another result.
    pub fault: Option<FaultKind>,
}

impl Suppression {
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|row| row.name == name)
    }

    pub fn verdict(&self, why: impl Into<Reason>) -> Verdict {
        Verdict::Unsupported(Reason { suppression: Some(self.name), ..why.into() })
    }

    /// The names of those that leave out a check of this case.
    pub(crate) fn of_checks(case: &Case, expected: &Expected) -> Vec<&'static str> {
        let holds = |row: &&Self| matches!(row.test, Test::Check(test) if test(case, expected));
        Self::ALL.iter().filter(holds).map(|row| row.name).collect()
    }

    /// The verdict of the first row whose test holds.
    fn first(pass: &str, test: impl Fn(Test) -> Option<String>) -> Option<Verdict> {
        Self::ALL
            .iter()
            .find_map(|row| Some(row.verdict(format!("`{pass}` is not judged: {}", test(row.test)?))))
    }
}

pub(crate) fn unmet_assumption(pass: &Pass, assumption: &str) -> Verdict {
    table::PASS_ASSUMPTION.verdict(format!("`{}` assumes that {assumption}", pass.name))
}

impl Blamed<'_> {
    pub fn pass(&self) -> &Pass {
        &self.case.pipeline.passes[self.step]
    }

    fn is_required(&self) -> bool {
        self.case.route.requires_like(self.pass())
    }

    fn has_refused(&self) -> bool {
        self.finding.evidence == Evidence::Pass
            && matches!(self.finding.kind, Kind::Rejected | Kind::InvalidIr)
    }

    /// The verdict that takes the finding's place, if one does. This uses up the module that the compiler holds.
    pub fn suppressed(&self, compiler: &mut Driver) -> Result<Option<Verdict>, Error> {
        let (Self { case, step, finding, .. }, pass) = (self, self.pass());
        let of_refusal = |test| if let Test::Refusal(test) = test { test(self) } else { None };
        let verdict = self.has_refused().then(|| Suppression::first(&finding.pass, of_refusal)).flatten();
        let has_limits = self.is_required() && (self.has_refused() || case.route.stage_limit(pass).is_some());
        let prohibition = case.route.prohibition(pass).filter(|_| *step > 0);
        if verdict.is_some() || !has_limits && prohibition.is_none() {
            return Ok(verdict);
        }
        // The pass has changed its input, so that is made again.
        // One before it that reads freed or uninitialised memory may fail only this time, and is then the first at fault.
        let earlier = first_failure(compiler, &case.program, &case.pipeline.passes[..*step])?;
        if !matches!(earlier, Verdict::Ok) {
            return Ok(Some(earlier));
        }
        let input = compiler.module(Form::Generic)?;
        if let Some(broken) = prohibition.filter(|it| !it.holds(&input)) {
            return Ok(Some(unmet_assumption(pass, broken.description())));
        } else if !has_limits {
            return Ok(None);
        }
        pass.check_targets(compiler, &input)?;
        let of_input = |test| if let Test::Input(test) = test { test(self, &input) } else { None };
        Ok(Suppression::first(&finding.pass, of_input))
    }
}

impl WrongOutput<'_> {
    pub fn suppressed(&self) -> Option<Verdict> {
        let of_output =
            |test| if let Test::Output(test) = test { test(self).map(str::to_owned) } else { None };
        Suppression::first(&self.pass.name, of_output)
    }
}
