//! Happens-before, by sparse vector clocks.
//!
//! A strand is anything that runs in sequence: a task, or one iteration of a parallel loop. A loop may have very
//! many iterations, and each would stay in every later clock. So an iteration is instead *absorbed* by the epoch
//! at which its loop ends: whoever has seen that epoch has seen all of the iteration.

use std::cell::Cell;

use itertools::{EitherOrBoth, Itertools};

#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    strand: u32,
    time: u32,
}

/// The latest epoch seen of each strand, sorted by strand.
#[derive(Clone, Debug, Default)]
pub struct Clock(Vec<Epoch>);

#[derive(Clone, Debug, Default)]
pub struct Strand {
    id: u32,
    time: u32,
    seen: Clock,
}

/// All the strands there have been. The first is [`Strand::default`].
pub struct Timeline {
    absorbed_by: Vec<Option<Epoch>>,
    /// Entries looked at since the machine last charged fuel for them.
    pub work: Cell<u64>,
    pub ignores_races: bool,
}

impl Strand {
    pub fn now(&self) -> Epoch {
        Epoch { strand: self.id, time: self.time }
    }
}

impl Clock {
    fn time_of(&self, strand: u32) -> Option<u32> {
        self.0.binary_search_by_key(&strand, |epoch| epoch.strand).ok().map(|position| self.0[position].time)
    }
}

impl Timeline {
    pub fn new() -> Self {
        Self { absorbed_by: vec![None], work: Cell::new(0), ignores_races: false }
    }

    /// Until a second strand exists, nothing can race.
    pub fn is_sequential(&self) -> bool {
        self.absorbed_by.len() == 1 || self.ignores_races
    }

    fn merge(&self, into: &mut Clock, other: &[Epoch]) {
        let later = |pair: EitherOrBoth<&Epoch>| *pair.reduce(|a, b| if a.time > b.time { a } else { b });
        into.0 = into.0.iter().merge_join_by(other, |a, b| a.strand.cmp(&b.strand)).map(later).collect();
        self.work.update(|work| work + into.0.len() as u64);
    }

    pub fn join(&self, into: &mut Clock, other: &Clock) {
        self.merge(into, &other.0);
    }

    /// Orders all that `strand` has done so far before whoever acquires `into`.
    pub fn release(&self, strand: &mut Strand, into: &mut Clock) {
        self.join(into, &strand.seen);
        self.merge(into, &[strand.now()]);
        strand.time += 1;
    }

    pub fn acquire(&self, strand: &mut Strand, clock: &Clock) {
        self.join(&mut strand.seen, clock);
    }

    /// A new strand that comes after all that `parent` has done so far.
    pub fn fork(&mut self, parent: &mut Strand) -> Strand {
        let mut seen = Clock::default();
        self.release(parent, &mut seen);
        self.start(seen)
    }

    pub fn start(&mut self, seen: Clock) -> Strand {
        self.absorbed_by.push(None);
        Strand { id: self.absorbed_by.len() as u32 - 1, time: 0, seen }
    }

    /// Orders the finished `child` before the present of `parent`, which must not have been released yet.
    pub fn absorb(&mut self, child: &Strand, parent: &mut Strand) {
        self.absorbed_by[child.id as usize] = Some(parent.now());
        self.acquire(parent, &child.seen);
    }

    fn reaches(&self, epoch: Epoch, has_seen: impl Fn(Epoch) -> bool) -> bool {
        self.work.update(|work| work + 1);
        std::iter::successors(Some(epoch), |epoch| self.absorbed_by[epoch.strand as usize]).any(has_seen)
    }

    pub fn clock_includes(&self, clock: &Clock, epoch: Epoch) -> bool {
        self.reaches(epoch, |epoch| clock.time_of(epoch.strand) >= Some(epoch.time))
    }

    /// Whether `epoch` happens before what `strand` does next.
    pub fn has_seen(&self, strand: &Strand, epoch: Epoch) -> bool {
        self.reaches(epoch, |epoch| {
            epoch.strand == strand.id || strand.seen.time_of(epoch.strand) >= Some(epoch.time)
        })
    }

    pub fn has_seen_all(&self, strand: &Strand, clock: &Clock) -> bool {
        clock.0.iter().all(|&epoch| self.has_seen(strand, epoch))
    }
}
