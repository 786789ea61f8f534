//! The race detector: the history of one location.
//!
//! Two accesses conflict unless both read, or both are atomic updates of one commutative kind whose results go
//! unused, or a kernel writes what the other wrote. A conflict is a fault unless the earlier access happens before the later one. Atomics order nothing,
//! so a program that synchronises through them is refused rather than trusted. What no run reaches is not checked.

use mlir_hunt_ir::{Module, Op};

use crate::clock::{Epoch, Strand, Timeline};
use crate::combiner::Combiner;
use crate::outcome::{Checked, Fault, FaultKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    /// A kernel writes the value that a concurrent write has put there, so their order does not matter.
    Rewrite,
    /// `None` if its order among other updates matters.
    Atomic(Option<Commuting>),
}

/// Atomic accesses of one of these kinds give the same result in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commuting {
    Read,
    /// Of these bits.
    Write(u64),
    Update(Combiner),
}

impl Mode {
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Read | Self::Atomic(Some(Commuting::Read)))
    }
}

#[derive(Clone, Copy)]
pub struct Access<'m> {
    pub epoch: Epoch,
    pub op: &'m Op,
    mode: Mode,
}

#[derive(Clone, Default)]
pub struct History<'m> {
    write: Option<Access<'m>>,
    /// The reads and atomics before a kernel's write, with which a rewrite could still race.
    displaced: Vec<Access<'m>>,
    /// Since the write, with its rewrites.
    reads: Vec<Access<'m>>,
    atomics: Vec<Access<'m>>,
    atomics_differ: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Kernel,
    /// A copy or a fill by a device.
    Transfer,
}

/// Who is making an access, and where.
#[derive(Clone, Copy)]
pub struct Actor<'a, 'm> {
    pub module: &'m Module,
    pub timeline: &'a Timeline,
    pub strand: &'a Strand,
    pub side: Side,
    pub op: &'m Op,
}

impl<'m> Actor<'_, 'm> {
    /// A fault to which `other` is the second party.
    pub fn fault_with<T>(&self, kind: FaultKind, message: impl Into<String>, other: &Op) -> Checked<T> {
        Err(Box::new(Fault { other_position: self.module.position(other), ..Fault::new(kind, message) }))
    }

    /// Adds an access to a list, in place of the last one if that has become redundant.
    pub fn append(&self, accesses: &mut Vec<Access<'m>>, mode: Mode) {
        accesses.pop_if(|last| last.mode == mode && self.timeline.has_seen(self.strand, last.epoch));
        /// A list can grow with each iteration of a parallel loop, so fuel must pay for its memory.
        const WORK: u64 = 16;
        self.timeline.work.update(|work| work + WORK);
        accesses.push(Access { epoch: self.strand.now(), op: self.op, mode });
    }
}

impl<'m> History<'m> {
    /// `what` names the location in a report.
    pub fn record(&mut self, actor: Actor<'_, 'm>, mode: Mode, what: &str) -> Checked<()> {
        self.check(actor, mode, what)?;
        match mode {
            Mode::Write => {
                let Self { mut displaced, mut reads, mut atomics, .. } = std::mem::take(self);
                if actor.side == Side::Kernel {
                    reads.append(&mut atomics);
                    reads.retain(|access| access.mode != Mode::Rewrite);
                    self.displaced =
                        std::mem::take(if reads.is_empty() { &mut displaced } else { &mut reads });
                }
                self.write = Some(Access { epoch: actor.strand.now(), op: actor.op, mode });
            }
            Mode::Read | Mode::Rewrite => actor.append(&mut self.reads, mode),
            Mode::Atomic(_) => {
                self.atomics_differ |= self.atomics.last().is_some_and(|last| last.mode != mode);
                actor.append(&mut self.atomics, mode);
            }
        }
        Ok(())
    }

    /// Whether some write of the present value is not ordered before the actor.
    pub fn has_concurrent_write(&self, actor: Actor) -> bool {
        let rewrite = self.reads.last().filter(|access| access.mode == Mode::Rewrite);
        self.write.iter().chain(rewrite).any(|write| !actor.timeline.has_seen(actor.strand, write.epoch))
    }

    fn check(&self, actor: Actor<'_, 'm>, mode: Mode, what: &str) -> Checked<()> {
        let commutes = |other: &Access| {
            matches!(mode, Mode::Atomic(Some(_)) | Mode::Rewrite) && other.mode == mode
                || mode.only_reads() && other.mode.only_reads()
        };
        let all_commute = !self.atomics_differ && self.atomics.last().is_some_and(commutes);
        let reads = if mode == Mode::Read { &[][..] } else { &self.reads };
        let atomics = if all_commute { &[][..] } else { &self.atomics };
        let before = if mode == Mode::Rewrite { &self.displaced } else { self.write.as_slice() };
        let mut earlier = before.iter().chain(reads).chain(atomics);
        match earlier.find(|other| !commutes(other) && !actor.timeline.has_seen(actor.strand, other.epoch)) {
            None => Ok(()),
            Some(other) if matches!((mode, other.mode), (Mode::Atomic(_), Mode::Atomic(_))) => {
                let message =
                    format!("the result depends on the schedule: unordered atomic updates of {what}");
                actor.fault_with(FaultKind::Schedule, message, other.op)
            }
            Some(other) => {
                let message =
                    format!("race on {what}: `{}` and `{}` are not ordered", actor.op.name, other.op.name);
                actor.fault_with(FaultKind::Race, message, other.op)
            }
        }
    }
}
