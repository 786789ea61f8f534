//! What a toolchain makes of a program and its passes, worked out ahead of the questions and for many at once.

use super::batch::{self, Part, Snapshot};
use super::programs::Programs;
use super::spelling::{self, Native};
use crate::linked::Linked;
use crate::protocol::Failure;

/// What is about to be asked of a [`Compiler`](crate::Compiler).
#[derive(Clone, Default)]
pub struct Plan {
    pub source: Vec<u8>,
    /// Each as pipeline text.
    pub passes: Vec<String>,
    pub translates: bool,
}

pub struct Trace {
    pub plan: Plan,
    /// `None` if the linked MLIR cannot read the source.
    pub native: Option<Native>,
    /// What the toolchain is given.
    pub handed: Vec<u8>,
    /// Before the passes, and after each that is known to succeed.
    pub snapshots: Vec<Snapshot>,
    /// Of the last snapshot.
    pub llvm_ir: Option<String>,
}

impl Trace {
    pub fn begin(linked: &mut Linked, plan: Plan) -> Result<Self, Failure> {
        let native = spelling::native(linked, &plan.source)?;
        Ok(Self {
            handed: native.as_ref().map_or(&*plan.source, |it| it.custom.as_bytes()).to_vec(),
            native,
            ..Self::verbatim(plan)
        })
    }

    pub fn verbatim(plan: Plan) -> Self {
        Self { handed: plan.source.clone(), plan, native: None, snapshots: Vec::new(), llvm_ir: None }
    }

    pub fn is_complete(&self) -> bool {
        self.snapshots.len() > self.plan.passes.len()
    }

    pub fn serves(&self, plan: &Plan) -> bool {
        self.plan.source == plan.source && self.plan.passes.starts_with(&plan.passes)
    }

    /// The module after so many passes, for the toolchain to read.
    pub fn text_at(&self, step: usize) -> &[u8] {
        if step == 0 { &self.handed } else { self.snapshots[step].generic.as_bytes() }
    }
}

/// The traces that have not been asked for yet.
#[derive(Default)]
pub struct Forecast {
    /// These run together, as soon as one is needed.
    waiting: Vec<Trace>,
    pub ready: Vec<Trace>,
}

impl Forecast {
    pub fn of(linked: &mut Linked, plans: Vec<Plan>) -> Result<Self, Failure> {
        let waiting = plans.into_iter().map(|plan| Trace::begin(linked, plan)).collect::<Result<_, _>>()?;
        Ok(Self { waiting, ready: Vec::new() })
    }

    /// `None` if the plan was not foreseen.
    pub fn take(&mut self, programs: &Programs, plan: &Plan) -> Result<Option<Trace>, Failure> {
        loop {
            if let Some(position) = self.ready.iter().position(|trace| trace.serves(plan)) {
                return Ok(Some(self.ready.remove(position)));
            } else if !self.waiting.iter().any(|trace| trace.serves(plan)) {
                return Ok(None);
            }
            let parts: Vec<_> = self
                .waiting
                .iter()
                .map(|trace| Part { text: &trace.handed, passes: &trace.plan.passes })
                .collect();
            let answers = batch::run(programs, &parts)?;
            let traces = self.waiting.drain(..answers.len()).zip(answers);
            self.ready.extend(traces.map(|(trace, snapshots)| Trace { snapshots, ..trace }));
        }
    }
}
