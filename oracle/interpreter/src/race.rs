//! The race detector: the history of one location.
//!
//! Two accesses conflict unless both read, or both are atomic updates of one commutative kind whose results go
//! unused. A conflict is a fault unless the earlier access happens before the later one. Atomics order nothing,
//! so a program that synchronises through them is refused rather than trusted. What no run reaches is not checked.

use mlir_hunt_ir::{Module, Op};

use crate::clock::{Moment, Strand, Timeline};
use crate::dialects::Combiner;
use crate::outcome::{Checked, Fault, FaultKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    /// `None` if its order among other updates matters.
    Atomic(Option<Combiner>),
}

#[derive(Clone, Copy)]
pub struct Access<'m> {
    pub moment: Moment,
    pub op: &'m Op,
    mode: Mode,
}

#[derive(Clone, Default)]
pub struct History<'m> {
    write: Option<Access<'m>>,
    /// Since the write.
    reads: Vec<Access<'m>>,
    atomics: Vec<Access<'m>>,
    atomics_differ: bool,
}

/// Who is making an access, and where.
#[derive(Clone, Copy)]
pub struct Actor<'a, 'm> {
    pub module: &'m Module,
    pub timeline: &'a Timeline,
    pub strand: &'a Strand,
    pub op: &'m Op,
}

impl<'m> Actor<'_, 'm> {
    /// A fault to which `other` is the second party.
    pub fn clash<T>(&self, kind: FaultKind, message: impl Into<String>, other: &Op) -> Checked<T> {
        Err(Box::new(Fault { other_position: self.module.position(other), ..Fault::new(kind, message) }))
    }

    /// Adds an access to a list, in place of the last one if that has become redundant.
    pub fn append(&self, accesses: &mut Vec<Access<'m>>, mode: Mode) {
        accesses.pop_if(|last| last.mode == mode && self.timeline.has_seen(self.strand, last.moment));
        /// A list can grow with each iteration of a parallel loop, so fuel must pay for its memory.
        const WORK: u64 = 16;
        self.timeline.work.update(|work| work + WORK);
        accesses.push(Access { moment: self.strand.now(), op: self.op, mode });
    }
}

impl<'m> History<'m> {
    /// `what` names the location in a report.
    pub fn record(&mut self, actor: Actor<'_, 'm>, mode: Mode, what: &str) -> Checked<()> {
        self.check(actor, mode, what)?;
        match mode {
            Mode::Write => {
                *self = Self {
                    write: Some(Access { moment: actor.strand.now(), op: actor.op, mode }),
                    ..Self::default()
                }
            }
            Mode::Read => actor.append(&mut self.reads, mode),
            Mode::Atomic(_) => {
                self.atomics_differ |= self.atomics.last().is_some_and(|last| last.mode != mode);
                actor.append(&mut self.atomics, mode);
            }
        }
        Ok(())
    }

    fn check(&self, actor: Actor<'_, 'm>, mode: Mode, what: &str) -> Checked<()> {
        let commutes = |other: &Access| matches!(mode, Mode::Atomic(Some(_))) && other.mode == mode;
        let all_commute = !self.atomics_differ && self.atomics.last().is_some_and(commutes);
        let reads = if mode == Mode::Read { &[][..] } else { &self.reads };
        let atomics = if all_commute { &[][..] } else { &self.atomics };
        let mut earlier = self.write.iter().chain(reads).chain(atomics);
        match earlier.find(|other| !commutes(other) && !actor.timeline.has_seen(actor.strand, other.moment)) {
            None => Ok(()),
            Some(other) if matches!((mode, other.mode), (Mode::Atomic(_), Mode::Atomic(_))) => {
                let message =
                    format!("the result depends on the schedule: unordered atomic updates of {what}");
                actor.clash(FaultKind::Schedule, message, other.op)
            }
            Some(other) => {
                let message =
                    format!("race on {what}: `{}` and `{}` are not ordered", actor.op.name, other.op.name);
                actor.clash(FaultKind::Race, message, other.op)
            }
        }
    }
}
