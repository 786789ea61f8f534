//! Allocations, which hold one datum for each element.

use std::rc::Rc;

use mlir_hunt_ir::Op;
use rustc_hash::FxHashMap;

use crate::datum::{Datum, Taint};
use crate::descriptor::{Address, MemRef, row_major_strides};
use crate::outcome::{Checked, FaultKind, fault, host_only, undefined, unspecified};
use crate::race::{Actor, History, Mode, Side};
use crate::recast::Recast;

/// The most elements alive at once, counting each lane of a vector. With its history, each takes about 100 bytes.
const MAX_CELLS: usize = 1 << 22;
/// The same for those that cannot be written, such as weights. They have no history, and take 24 bytes.
const MAX_READ_ONLY_CELLS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Heap,
    Stack,
    Global,
    Constant,
    /// The host allocated it on a device.
    Device,
    /// It lasts as long as a block of threads.
    Workgroup,
    /// It stands for the buffer that bufferization will give a tensor, which other tensors may share.
    Tensor,
}

impl Storage {
    fn is_read_only(self) -> bool {
        matches!(self, Self::Constant | Self::Tensor)
    }
}

/// Who can access an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessibleFrom {
    Host,
    Device,
    Both,
}

/// What kernels can reach of the host's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryModel {
    /// Only what is registered.
    #[default]
    Separate,
    /// Also the heap.
    Managed,
    /// As `Separate`, but offloading directives have no device: their code runs in sequence on the host's variables, with no copies.
    HostFallback,
}

struct Allocation<'m> {
    storage: Storage,
    accessible_from: AccessibleFrom,
    lanes: usize,
    cells: Vec<Datum>,
    /// Empty until an access could race.
    histories: Vec<History<'m>>,
    freed_by: Option<&'m Op>,
}

#[derive(Default)]
pub struct Memory<'m> {
    pub model: MemoryModel,
    /// By the allocation that stands for each.
    pub recasts: FxHashMap<usize, Rc<Recast>>,

    allocations: Vec<Allocation<'m>>,
    live_cells: usize,
    read_only_cells: usize,
}

impl<'m> Memory<'m> {
    /// `lanes` is the size of one element.
    pub fn allocate(
        &mut self,
        (storage, accessible_from): (Storage, AccessibleFrom),
        sizes: Vec<i64>,
        lanes: usize,
        cell: impl FnMut(usize) -> Datum,
    ) -> Checked<MemRef> {
        if sizes.iter().any(|&size| size < 0) {
            return undefined("an allocation has a negative size");
        }
        let strides = row_major_strides(&sizes);
        let view = MemRef { is_derived: false, ..MemRef::new(self.allocations.len(), 0, sizes, strides) };
        let (live, limit) = match storage.is_read_only() {
            true => (&mut self.read_only_cells, MAX_READ_ONLY_CELLS),
            false => (&mut self.live_cells, MAX_CELLS),
        };
        if view.element_count() > ((limit - *live) / lanes) as u64 {
            return fault(FaultKind::Limit, format!("more than {limit} elements are allocated"));
        }
        let cells: Vec<Datum> = (0..view.element_count() as usize).map(cell).collect();
        *live += cells.len() * lanes;
        self.allocations.push(Allocation {
            storage,
            accessible_from,
            lanes,
            cells,
            histories: Vec::new(),
            freed_by: None,
        });
        Ok(view)
    }

    /// Counts as a write to every element.
    pub fn free(&mut self, allocation: usize, actor: Actor<'_, 'm>) -> Checked<()> {
        let allocation = &mut self.allocations[allocation];
        if let Some(earlier) = allocation.freed_by.replace(actor.op) {
            return actor.fault_with(FaultKind::Undefined, "memory is freed twice", earlier);
        } else if allocation.storage == Storage::Heap
            && (allocation.accessible_from == AccessibleFrom::Device) != (actor.side == Side::Kernel)
        {
            return undefined("memory is freed on the host that a kernel allocated, or the other way round");
        }

        let live =
            if allocation.storage.is_read_only() { &mut self.read_only_cells } else { &mut self.live_cells };
        *live -= std::mem::take(&mut allocation.cells).len() * allocation.lanes;
        let histories = std::mem::take(&mut allocation.histories);
        histories
            .into_iter()
            .try_for_each(|mut history| history.record(actor, Mode::Write, "memory that is being freed"))
    }

    pub fn allocation_count(&self) -> usize {
        self.allocations.len()
    }

    /// `None` once it is freed.
    pub fn storage(&self, allocation: usize) -> Option<Storage> {
        let allocation = &self.allocations[allocation];
        allocation.freed_by.is_none().then_some(allocation.storage)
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
            Allocation { storage: Storage::Stack, accessible_from: AccessibleFrom::Device, .. }
        )
    }

    /// Takes all accesses to these allocations so far as done. Returns how much work that was.
    pub fn forget_accesses(&mut self, allocations: std::ops::Range<usize>) -> usize {
        let histories = self.allocations[allocations].iter_mut().map(|allocation| &mut allocation.histories);
        histories.map(|histories| 1 + std::mem::take(histories).len()).sum()
    }

    /// Checks that it is not freed.
    pub fn accessibility(&mut self, allocation: usize, actor: Actor<'_, 'm>) -> Checked<&mut AccessibleFrom> {
        match &mut self.allocations[allocation] {
            Allocation { freed_by: Some(free), .. } => {
                actor.fault_with(FaultKind::Undefined, "memory is used after it is freed", free)
            }
            Allocation { accessible_from, .. } => Ok(accessible_from),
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

    /// Replaces the element, unchecked, and returns what it was.
    pub fn poke(&mut self, address: Address, datum: Datum) -> Option<Datum> {
        let cell = self.allocations[address.allocation].cells.get_mut(address.cell as usize)?;
        Some(std::mem::replace(cell, datum))
    }

    /// Replaces all the scalars of an allocation, unchecked.
    pub fn taint(&mut self, allocation: usize, taint: Taint) {
        self.allocations[allocation].cells.fill(Datum::Scalar(Err(taint)));
    }

    pub fn access(&mut self, address: Address, mode: Mode, actor: Actor<'_, 'm>) -> Checked<&mut Datum> {
        let Allocation { storage, accessible_from, cells, histories, freed_by, .. } =
            &mut self.allocations[address.allocation];
        let cell = address.cell as usize;
        if let Some(free) = freed_by {
            return actor.fault_with(FaultKind::Undefined, "memory is used after it is freed", free);
        } else if cell >= cells.len() {
            return undefined("an access lies outside its allocation");
        } else if *storage == Storage::Constant && !mode.only_reads() {
            return undefined("a constant global is written");
        } else if *storage == Storage::Tensor && !mode.only_reads() {
            return unspecified("the buffer of a tensor is written");
        }
        match (actor.side, *accessible_from) {
            (Side::Host, AccessibleFrom::Device) => return undefined("the host accesses device memory"),
            (Side::Kernel, AccessibleFrom::Host) if self.model != MemoryModel::Managed => {
                return fault(FaultKind::Device, "a kernel accesses host memory that is not registered");
            }
            (Side::Kernel, AccessibleFrom::Host) if *storage != Storage::Heap => {
                return host_only("accesses the host's stack or globals");
            }
            _ => {}
        }
        if !actor.timeline.is_sequential() && !storage.is_read_only() {
            histories.resize_with(cells.len(), History::default);
            histories[cell].record(actor, mode, "memory")?;
        }
        Ok(&mut cells[cell])
    }
}
