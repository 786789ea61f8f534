//! Allocations, which hold one datum for each element, and strided views of them.

use mlir_hunt_ir::Op;

use crate::datum::{Datum, Taint};
use crate::outcome::{Checked, FaultKind, fault, host_only, undefined};
use crate::present::PresentTable;
use crate::race::{Actor, History, Mode, Side};

/// The most elements alive at once, counting each lane of a vector. With its history, each takes about 100 bytes.
const MAX_CELLS: usize = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Heap,
    Stack,
    Global,
    Constant,
    /// From `gpu.alloc`.
    Gpu,
    /// It lasts as long as a block of threads.
    Workgroup,
}

/// Who can access an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Host,
    Device,
    Both,
    /// The host's, and for now the device's too.
    Registered,
}

/// What kernels can reach of the host's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryModel {
    /// Only what is registered.
    #[default]
    Separate,
    /// Also all that comes from `memref.alloc`.
    Managed,
    /// As `Separate`, but OpenACC has no device: its code runs in sequence on the host's variables, with no copies.
    HostFallback,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub allocation: usize,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
    /// Whether it was cut or reshaped from another, and so must not be freed.
    pub is_derived: bool,
    /// Whether the stride of a dimension of size 1 is one of several that would do.
    pub has_open_stride: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub allocation: usize,
    pub cell: i64,
}

struct Allocation<'m> {
    storage: Storage,
    reach: Reach,
    lanes: usize,
    cells: Vec<Datum>,
    /// Empty until an access could race.
    histories: Vec<History<'m>>,
    freed_by: Option<&'m Op>,
}

#[derive(Default)]
pub struct Memory<'m> {
    pub model: MemoryModel,
    /// Whether memory was freed while it was registered. A driver then refuses whatever comes to lie there.
    pub has_stale_registration: bool,
    pub present: PresentTable,
    allocations: Vec<Allocation<'m>>,
    live_cells: usize,
}

pub fn row_major_strides(sizes: &[i64]) -> Vec<i64> {
    (1..=sizes.len()).map(|inner| sizes[inner..].iter().copied().fold(1, i64::wrapping_mul)).collect()
}

impl View {
    pub fn new(allocation: usize, offset: i64, sizes: Vec<i64>, strides: Vec<i64>) -> Self {
        Self { allocation, offset, sizes, strides, is_derived: true, has_open_stride: false }
    }

    pub fn element_count(&self) -> u64 {
        self.sizes.iter().map(|&size| size as u64).fold(1, u64::saturating_mul)
    }

    fn unchecked_address(&self, indices: &[i64]) -> Address {
        let terms = indices.iter().zip(&self.strides).map(|(index, stride)| index.saturating_mul(*stride));
        Address { allocation: self.allocation, cell: terms.fold(self.offset, i64::saturating_add) }
    }

    pub fn address(&self, indices: &[i64]) -> Checked<Address> {
        let is_inside = indices.len() == self.sizes.len()
            && indices.iter().zip(&self.sizes).all(|(index, &size)| (0..size).contains(index));
        if is_inside { Ok(self.unchecked_address(indices)) } else { undefined("an index is out of bounds") }
    }

    /// Every element, in row-major order.
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        (0..self.element_count()).map(|position| self.unchecked_address(&delinearise(position, &self.sizes)))
    }
}

/// The indices of the element at `position` in row-major order.
pub fn delinearise(mut position: u64, sizes: &[i64]) -> Vec<i64> {
    let mut indices = vec![0; sizes.len()];
    for (index, &size) in indices.iter_mut().zip(sizes).rev() {
        *index = (position % size as u64) as i64;
        position /= size as u64;
    }
    indices
}

impl<'m> Memory<'m> {
    /// `lanes` is the size of one element.
    pub fn allocate(
        &mut self,
        (storage, reach): (Storage, Reach),
        sizes: Vec<i64>,
        lanes: usize,
        cell: impl FnMut(usize) -> Datum,
    ) -> Checked<View> {
        if sizes.iter().any(|&size| size < 0) {
            return undefined("an allocation has a negative size");
        }
        let strides = row_major_strides(&sizes);
        let view = View { is_derived: false, ..View::new(self.allocations.len(), 0, sizes, strides) };
        if view.element_count() > ((MAX_CELLS - self.live_cells) / lanes) as u64 {
            return fault(FaultKind::Limit, format!("more than {MAX_CELLS} elements are allocated"));
        }
        let cells: Vec<Datum> = (0..view.element_count() as usize).map(cell).collect();
        self.live_cells += cells.len() * lanes;
        self.allocations.push(Allocation {
            storage,
            reach,
            lanes,
            cells,
            histories: Vec::new(),
            freed_by: None,
        });
        Ok(view)
    }

    /// Counts as a write to every element.
    pub fn free(&mut self, allocation: usize, storage: Storage, actor: Actor<'_, 'm>) -> Checked<()> {
        self.present.note_free(allocation, self.allocations.len());
        let allocation = &mut self.allocations[allocation];
        if let Some(earlier) = allocation.freed_by.replace(actor.op) {
            return actor.clash(FaultKind::Undefined, "memory is freed twice", earlier);
        } else if allocation.storage != storage {
            let source = if storage == Storage::Gpu { "gpu.alloc" } else { "memref.alloc" };
            return undefined(format!("memory that did not come from `{source}` is freed"));
        } else if storage == Storage::Heap
            && (allocation.reach == Reach::Device) != (actor.side == Side::Kernel)
        {
            return undefined("memory is freed on the host that a kernel allocated, or the other way round");
        }
        self.has_stale_registration |= allocation.reach == Reach::Registered;
        self.live_cells -= std::mem::take(&mut allocation.cells).len() * allocation.lanes;
        let histories = std::mem::take(&mut allocation.histories);
        histories
            .into_iter()
            .try_for_each(|mut history| history.record(actor, Mode::Write, "memory that is being freed"))
    }

    pub fn allocation_count(&self) -> usize {
        self.allocations.len()
    }

    pub fn is_managed(&self, allocation: usize) -> bool {
        self.model == MemoryModel::Managed && self.allocations[allocation].storage == Storage::Heap
    }

    pub fn is_constant(&self, allocation: usize) -> bool {
        self.allocations[allocation].storage == Storage::Constant
    }

    /// Whether it is on the stack of a device's thread.
    pub fn is_private(&self, allocation: usize) -> bool {
        matches!(
            self.allocations[allocation],
            Allocation { storage: Storage::Stack, reach: Reach::Device, .. }
        )
    }

    /// Takes all accesses to these allocations so far as done. Returns how much work that was.
    pub fn forget_accesses(&mut self, allocations: std::ops::Range<usize>) -> usize {
        let histories = self.allocations[allocations].iter_mut().map(|allocation| &mut allocation.histories);
        histories.map(|histories| 1 + std::mem::take(histories).len()).sum()
    }

    /// For a write to a cell that may have a copy in the other memory.
    pub fn outdate_other_copy(&mut self, address: Address) {
        let Some((other, mapping)) = self.present.note_write(address) else { return };
        let Some(cell) = self.allocations[other.allocation].cells.get_mut(other.cell as usize) else {
            return;
        };
        let stale = match cell {
            Datum::Vector(lanes) => Datum::Vector(lanes.iter().map(|_| Err(Taint::Stale)).collect()),
            _ => Datum::Scalar(Err(Taint::Stale)),
        };
        let old = std::mem::replace(cell, stale);
        if mapping.holds_on_host(other) {
            mapping.put_aside(other.cell, old);
        }
    }

    /// Checks that it is not freed.
    pub fn reach(&mut self, allocation: usize, actor: Actor<'_, 'm>) -> Checked<&mut Reach> {
        match &mut self.allocations[allocation] {
            Allocation { freed_by: Some(free), .. } => {
                actor.clash(FaultKind::Undefined, "memory is used after it is freed", free)
            }
            Allocation { reach, .. } => Ok(reach),
        }
    }

    /// How a kernel's store of this value counts.
    pub fn mode_of_store(&self, address: Address, datum: &Datum, actor: Actor) -> Mode {
        let is_same = |present: &Datum| matches!((present.lanes(), datum.lanes()), (Ok(a), Ok(b)) if a == b);
        let history = self.allocations[address.allocation].histories.get(address.cell as usize);
        let is_rewrite = self.peek(address).is_some_and(is_same)
            && history.is_some_and(|history| history.has_concurrent_write(actor));
        if is_rewrite { Mode::Rewrite } else { Mode::Write }
    }

    /// The element's present value, unchecked.
    pub fn peek(&self, address: Address) -> Option<&Datum> {
        self.allocations[address.allocation].cells.get(address.cell as usize)
    }

    /// Completes an update that [`Self::access`] has checked.
    pub fn poke(&mut self, address: Address, datum: Datum) {
        if let Some(cell) = self.allocations[address.allocation].cells.get_mut(address.cell as usize) {
            *cell = datum;
        }
    }

    pub fn access(&mut self, address: Address, mode: Mode, actor: Actor<'_, 'm>) -> Checked<&mut Datum> {
        let Allocation { storage, reach, cells, histories, freed_by, .. } =
            &mut self.allocations[address.allocation];
        let cell = address.cell as usize;
        if let Some(free) = freed_by {
            return actor.clash(FaultKind::Undefined, "memory is used after it is freed", free);
        } else if cell >= cells.len() {
            return undefined("an access lies outside its allocation");
        } else if *storage == Storage::Constant && !mode.only_reads() {
            return undefined("a constant global is written");
        }
        match (actor.side, *reach) {
            (Side::Host, Reach::Device) => return undefined("the host accesses device memory"),
            (Side::Kernel, Reach::Host) if self.model != MemoryModel::Managed => {
                return fault(FaultKind::Device, "a kernel accesses host memory that is not registered");
            }
            (Side::Kernel, Reach::Host) if *storage != Storage::Heap => {
                return host_only("accesses the host's stack or globals");
            }
            _ => {}
        }
        if !actor.timeline.is_sequential() {
            histories.resize_with(cells.len(), History::default);
            histories[cell].record(actor, mode, "memory")?;
        }
        Ok(&mut cells[cell])
    }
}
