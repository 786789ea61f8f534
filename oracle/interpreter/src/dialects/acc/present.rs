//! OpenACC's present table: which of the host's cells have a copy on the device.
//!
//! While a cell has two copies, a write to one makes the other stale, because a device that shares the host's memory
//! would change both. The host's old value comes back if the device's copy is deleted without being copied out.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::datum::{Datum, Taint};
use crate::descriptor::{Address, MemRef};
use crate::memory::Memory;
use crate::outcome::{Checked, FaultKind, undefined, unspecified};
use crate::race::{Actor, Mode, Side};
use crate::step::{Step, actor};

const STALE: Taint = Taint(&(
    FaultKind::Undefined,
    "a stale copy is observed: its other copy was written, and no update or last exit op has copied it",
));

pub struct Mapping {
    host: usize,
    cells: Range<i64>,
    pub device: usize,
    pub structured_count: u32,
    pub dynamic_count: u32,
    /// The values of the host's stale cells.
    outdated: FxHashMap<i64, Datum>,
}

#[derive(Default)]
pub struct PresentTable {
    pub mappings: Vec<Mapping>,
    /// The first allocation since memory was freed while it was present. From there on any may have its address.
    first_suspect: Option<usize>,
}

impl Mapping {
    pub fn new(host: usize, cells: Range<i64>, device: usize) -> Self {
        Self { host, cells, device, structured_count: 0, dynamic_count: 0, outdated: FxHashMap::default() }
    }

    /// The same elements in the device's copy.
    pub fn translate(&self, view: &MemRef) -> MemRef {
        MemRef {
            allocation: self.device,
            offset: view.offset.wrapping_sub(self.cells.start),
            is_derived: true,
            ..view.clone()
        }
    }

    /// What the host's stale cells hold once they are the only copy.
    pub fn into_restored(self) -> impl Iterator<Item = (Address, Datum)> {
        self.outdated.into_iter().map(move |(cell, datum)| (Address { allocation: self.host, cell }, datum))
    }

    fn holds_on_host(&self, address: Address) -> bool {
        address.allocation == self.host && self.cells.contains(&address.cell)
    }
}

impl PresentTable {
    /// The position of a mapping that has some of these cells.
    pub fn overlapping(&self, host: usize, cells: &Range<i64>) -> Checked<Option<usize>> {
        if self.first_suspect.is_some_and(|first| host >= first) {
            return unspecified(
                "new memory is looked up on the device after other memory was freed while present",
            );
        }
        let overlaps = |other: &Range<i64>| other.start.max(cells.start) < other.end.min(cells.end);
        Ok(self.mappings.iter().position(|mapping| mapping.host == host && overlaps(&mapping.cells)))
    }

    /// The position of the mapping that has all of these cells, or `None` if none has any.
    pub fn find(&self, host: usize, cells: &Range<i64>) -> Checked<Option<usize>> {
        let position = self.overlapping(host, cells)?;
        match position.map(|position| &self.mappings[position].cells) {
            Some(mapped) if cells.start < mapped.start || cells.end > mapped.end => {
                undefined("data is only partly present on the device")
            }
            _ => Ok(position),
        }
    }

    /// Notes a write, and returns the cell's other copy with their mapping.
    fn note_write(&mut self, address: Address) -> Option<(Address, &mut Mapping)> {
        self.mappings.iter_mut().find_map(|mapping| {
            let (allocation, cell) = if mapping.holds_on_host(address) {
                mapping.outdated.remove(&address.cell);
                (mapping.device, address.cell - mapping.cells.start)
            } else if address.allocation == mapping.device {
                (mapping.host, address.cell.wrapping_add(mapping.cells.start))
            } else {
                return None;
            };
            Some((Address { allocation, cell }, mapping))
        })
    }

    /// For a write to a cell that may have a copy in the other memory. The host's cell keeps the first value that it loses.
    pub fn outdate_other_copy(&mut self, memory: &mut Memory, address: Address) {
        let Some((other, mapping)) = self.note_write(address) else { return };
        let stale = match memory.peek(other) {
            Some(Datum::Vector(lanes)) => Datum::Vector(lanes.iter().map(|_| Err(STALE)).collect()),
            _ => Datum::Scalar(Err(STALE)),
        };
        if let Some(old) = memory.poke(other, stale).filter(|_| mapping.holds_on_host(other)) {
            mapping.outdated.entry(other.cell).or_insert(old);
        }
    }

    pub fn note_free(&mut self, host: usize, next_allocation: usize) {
        if self.mappings.iter().any(|mapping| mapping.host == host) {
            self.first_suspect.get_or_insert(next_allocation);
        }
    }
}

/// An access that keeps the two copies of a cell alike, and so makes neither stale.
pub fn transfer<'a>(step: &'a mut Step, address: Address, mode: Mode) -> Checked<&'a mut Datum> {
    step.world.consume_fuel(1)?;
    if mode == Mode::Write {
        step.world.state.acc.present.note_write(address);
    }
    step.world.memory.access(address, mode, Actor { side: Side::Transfer, ..actor!(step) })
}
