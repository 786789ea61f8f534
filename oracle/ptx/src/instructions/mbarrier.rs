//! `mbarrier`. An object is opaque, so its state is kept beside the shared memory, by its address.
//!
//! `try_wait` has no time limit here: it blocks until its phase is complete.

use super::copies::TileLoad;
use super::movement::Place;
use super::{Action, Syntax, Table, action};
use crate::memory::Space;
use crate::thread::{Checked, Machine, State, fault};

pub const INSTRUCTIONS: Table = &[("mbarrier", initialise), ("mbarrier", arrive), ("mbarrier", test)];

const MOST_COUNT: u64 = (1 << 20) - 1;

#[derive(Default)]
pub struct Barrier {
    /// How many are complete.
    pub phase: u64,
    expected: u64,
    pending: u64,
    /// The bytes that are expected and have not come.
    transactions: i64,
    pub loads: Vec<TileLoad>,
}

impl Barrier {
    fn advance_if_complete(&mut self) {
        if (self.pending, self.transactions) == (0, 0) {
            (self.phase, self.pending) = (self.phase + 1, self.expected);
        }
    }
}

impl Machine<'_> {
    pub fn barrier(&mut self, address: u64) -> Checked<&mut Barrier> {
        self.barriers
            .get_mut(&address)
            .map_or_else(|| fault("a kernel uses an mbarrier that is not initialised"), Ok)
    }

    pub fn finish_loads(&mut self, address: u64) -> Checked<()> {
        for load in std::mem::take(&mut self.barrier(address)?.loads) {
            let bytes = load.perform(self)?;
            let barrier = self.barrier(address)?;
            barrier.transactions -= bytes as i64;
            barrier.advance_if_complete();
        }
        Ok(())
    }
}

pub fn address_of(machine: &mut Machine, place: Place) -> Checked<u64> {
    match place.resolve(machine.thread) {
        (Space::Shared, address) => machine.bytes(Space::Shared, address, size_of::<u64>()).and(Ok(address)),
        _ => fault("an mbarrier is not in shared memory"),
    }
}

fn object(syntax: &mut Syntax, position: usize) -> Option<Place> {
    Place::at(syntax, position).filter(|_| syntax.flag("b64"))
}

fn initialise(syntax: &mut Syntax) -> Option<Action> {
    let (place, [count]) = (syntax.flag("init").then(|| object(syntax, 0))??, syntax.slots_from(1)?);
    action(move |machine| {
        let (address, expected) = (address_of(machine, place)?, u64::from(machine.get(count) as u32));
        if !(1..=MOST_COUNT).contains(&expected) {
            return fault("an mbarrier is initialised with an invalid count");
        }
        machine.barriers.insert(address, Barrier { expected, pending: expected, ..Barrier::default() });
        Ok(())
    })
}

/// The state that it returns is the number of the phase.
fn arrive(syntax: &mut Syntax) -> Option<Action> {
    let (place, state) = (syntax.flag("arrive").then(|| object(syntax, 1))??, syntax.target()?);
    let (expects, must_not_complete) = (syntax.flag("expect_tx"), syntax.flag("noComplete"));
    let operand = syntax.slots_from(2).map(|[slot]| Some(slot)).or(syntax.slots_from(2).map(|[]| None))?;
    action(move |machine| {
        let (address, number) = (address_of(machine, place)?, operand.map(|slot| machine.get(slot) as u32));
        let (count, bytes) = if expects { (1, number.unwrap_or(0)) } else { (number.unwrap_or(1), 0) };
        // Its arrivals are all there, so only copies can keep the phase before from being complete.
        if machine.barrier(address)?.pending == 0 {
            machine.finish_loads(address)?;
        }
        let barrier = machine.barrier(address)?;
        let (phase, Some(pending)) = (barrier.phase, barrier.pending.checked_sub(count.into())) else {
            return fault("more threads arrive at an mbarrier than it expects");
        };
        (barrier.pending, barrier.transactions) = (pending, barrier.transactions + i64::from(bytes));
        barrier.advance_if_complete();
        if must_not_complete && barrier.phase != phase {
            return fault("an arrival completes an mbarrier's phase, and has promised not to");
        }
        machine.set(state, phase);
        Ok(())
    })
}

fn test(syntax: &mut Syntax) -> Option<Action> {
    let (blocks, is_by_parity) =
        (syntax.choice(&[("try_wait", true), ("test_wait", false)])?, syntax.flag("parity"));
    let (place, target) = (object(syntax, 1)?, syntax.target()?);
    let [awaited] = syntax.slots_from(2).or(syntax.slots_from(2).map(|[awaited, _time_limit]| [awaited]))?;
    action(move |machine| {
        let (address, awaited) = (address_of(machine, place)?, machine.get(awaited));
        let is_complete =
            |phase: u64| if is_by_parity { (phase ^ awaited) & 1 == 1 } else { phase != awaited };
        if !is_complete(machine.barrier(address)?.phase) {
            machine.finish_loads(address)?;
        }
        let phase = machine.barrier(address)?.phase;
        if blocks && !is_complete(phase) {
            machine.thread.frame.next -= 1;
            machine.thread.state = State::AtPhase { barrier: address, phase };
        }
        machine.set(target, is_complete(phase).into());
        Ok(())
    })
}
