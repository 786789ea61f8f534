//! What our lowering of `acc` calls: OpenACC's present table, with a stream for each queue.

#![allow(non_snake_case)]

use std::collections::BTreeMap;
use std::ops::Range;

use super::gpu::driver::{Checked, Failure, misuse};
use super::gpu::handles::{Handle, Kind};
use super::gpu::{Gpu, entry_points, with_gpu};
use crate::Symbol;

/// The numbers that the lowering gives the two queues that have none.
const DEFAULT_QUEUE: i64 = -1;
const SYNCHRONOUS: i64 = -2;
const INITIAL_DEFAULT: i64 = -3;

#[derive(Default)]
pub struct Acc {
    clauses: Vec<Clause>,
    mappings: Vec<Mapping>,
    streams: BTreeMap<i64, Handle>,
    default_queue: Option<i64>,
    /// Freeing would wait for the queues and so hide a missing wait. These are kept until the end.
    allocations: Vec<u64>,
    staged: Vec<Vec<u8>>,
}

#[derive(Clone)]
struct Clause {
    variable: u64,
    section: Range<u64>,
    /// What stands for the variable in a kernel.
    on_device: u64,
    /// Once its construct has begun.
    queue: Option<i64>,
    is_final: bool,
}

struct Mapping {
    host: Range<u64>,
    device: u64,
    /// The dynamic and the structured count.
    counts: [u32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum IfAbsent {
    Copy,
    Create,
    Zero,
    Fail,
    Skip,
}

entry_points! {
    gpu;

    fn mlirHuntAccDescribe(variable: u64, offset: u64, span: u64, size: u64) -> usize {
        if size != 0 && size != span {
            return Err(Failure::Unsupported("a section of `acc` data is not contiguous".to_owned()));
        }
        let start = variable.wrapping_add(offset);
        let section = start..start + size;
        gpu.acc.clauses.push(Clause { variable, section, on_device: variable, queue: None, is_final: false });
        Ok(gpu.acc.clauses.len() - 1)
    }

    fn mlirHuntAccCopyIn(clause: usize, queue: i64, count: usize) { gpu.acquire(clause, queue, count, IfAbsent::Copy) }
    fn mlirHuntAccCreate(clause: usize, queue: i64, count: usize) { gpu.acquire(clause, queue, count, IfAbsent::Create) }
    fn mlirHuntAccCreateZero(clause: usize, queue: i64, count: usize) { gpu.acquire(clause, queue, count, IfAbsent::Zero) }
    fn mlirHuntAccPresent(clause: usize, queue: i64, count: usize) { gpu.acquire(clause, queue, count, IfAbsent::Fail) }
    fn mlirHuntAccNoCreate(clause: usize, queue: i64, count: usize) { gpu.acquire(clause, queue, count, IfAbsent::Skip) }

    fn mlirHuntAccLookUp(clause: usize, queue: i64, _count: usize) {
        gpu.acc.begin(clause, queue);
        Ok(())
    }

    fn mlirHuntAccSnapshot(clause: usize, queue: i64, _count: usize) {
        let Clause { variable, section, .. } = gpu.acc.clauses[clause].clone();
        if !section.is_empty() {
            // SAFETY: lowered code has described a live memref.
            let bytes = unsafe { std::slice::from_raw_parts(section.start as *const u8, length(&section)) };
            let device = gpu.allocate_for(&section)?;
            gpu.upload(device, bytes.to_vec(), queue)?;
            gpu.acc.clauses[clause].on_device = device.wrapping_sub(section.start - variable);
        }
        Ok(())
    }

    fn mlirHuntAccFinalize(clause: usize) {
        gpu.acc.clauses[clause].is_final = true;
        Ok(())
    }

    fn mlirHuntAccUpdateDevice(clause: usize) { gpu.update(clause, true) }
    fn mlirHuntAccUpdateHost(clause: usize) { gpu.update(clause, false) }

    fn mlirHuntAccRelease(clause: usize, count: usize, copies: usize) {
        let Clause { ref section, queue, is_final, .. } = gpu.acc.clauses[clause];
        if let Some(position) = gpu.acc.find(section).filter(|_| queue.is_some()) {
            let counts = &mut gpu.acc.mappings[position].counts;
            counts[count] = if is_final && count == 0 { 0 } else { counts[count].saturating_sub(1) };
            if *counts == [0, 0] {
                if copies == 1 {
                    gpu.update(clause, false)?;
                }
                gpu.acc.mappings.swap_remove(position);
            }
        }
        gpu.acc.clauses[clause].queue = None;
        Ok(())
    }

    // A `memref<?xi8>` at the variable's address on the device. Only views of it are used.
    fn _mlir_ciface_mlirHuntAccBuffer(descriptor: *mut [u64; 5], clause: usize) {
        let address = gpu.acc.clauses[clause].on_device;
        // SAFETY: lowered code passes room for the descriptor.
        unsafe { descriptor.write([address, address, 0, i64::MAX as u64, 1]) };
        Ok(())
    }

    fn mlirHuntAccStream(queue: i64) -> Handle { gpu.stream(queue) }
    fn mlirHuntAccLaunched(queue: i64) { gpu.settle(queue) }
    fn mlirHuntAccWait(waited: i64, queue: i64) { gpu.wait(waited, queue) }

    fn mlirHuntAccWaitAll(queue: i64) {
        let all: Vec<i64> = gpu.acc.streams.keys().copied().collect();
        all.into_iter().try_for_each(|waited| gpu.wait(waited, queue))
    }

    fn mlirHuntAccSetDefaultQueue(queue: i64) {
        gpu.acc.default_queue = Some(queue);
        Ok(())
    }

    fn mlirHuntAccShutdown() {
        let Acc { streams, allocations, staged: _until_the_streams_are_done, .. } = std::mem::take(&mut gpu.acc);
        for stream in streams.into_values() {
            let raw = gpu.handles.destroy(stream, Kind::Stream)?.raw;
            gpu.driver.synchronise_stream(raw)?;
            gpu.driver.destroy_stream(raw)?;
        }
        allocations.into_iter().try_for_each(|address| gpu.driver.free(address))
    }
}

fn length(section: &Range<u64>) -> usize {
    (section.end - section.start) as usize
}

impl Acc {
    fn find(&self, section: &Range<u64>) -> Option<usize> {
        let overlaps = |host: &Range<u64>| host.start.max(section.start) < host.end.min(section.end);
        self.mappings.iter().position(|mapping| overlaps(&mapping.host))
    }

    fn resolve(&self, queue: i64) -> i64 {
        if queue == DEFAULT_QUEUE { self.default_queue.unwrap_or(INITIAL_DEFAULT) } else { queue }
    }

    /// Returns the position of the clause's mapping.
    fn begin(&mut self, clause: usize, queue: i64) -> Option<usize> {
        let (position, queue) = (self.find(&self.clauses[clause].section), self.resolve(queue));
        let clause = &mut self.clauses[clause];
        clause.queue = Some(queue);
        let mapping = &self.mappings[position?];
        clause.on_device = mapping.device.wrapping_add(clause.variable).wrapping_sub(mapping.host.start);
        position
    }
}

impl Gpu {
    fn stream(&mut self, queue: i64) -> Checked<Handle> {
        let queue = self.acc.resolve(queue);
        if !self.acc.streams.contains_key(&queue) {
            let stream = self.handles.add(Kind::Stream, self.driver.create_stream()?);
            self.acc.streams.insert(queue, stream);
        }
        Ok(self.acc.streams[&queue])
    }

    fn raw_stream(&mut self, queue: i64) -> Checked<usize> {
        self.stream(queue).and_then(|stream| self.handles.raw(stream, Kind::Stream))
    }

    /// Finishes the work that was just given to a queue, if that is the synchronous one.
    fn settle(&mut self, queue: i64) -> Checked {
        if queue == SYNCHRONOUS { self.wait(queue, queue) } else { Ok(()) }
    }

    fn wait(&mut self, waited: i64, queue: i64) -> Checked {
        let waited = self.raw_stream(waited)?;
        if queue == SYNCHRONOUS {
            return self.driver.synchronise_stream(waited);
        }
        let (stream, event) = (self.raw_stream(queue)?, self.driver.create_event()?);
        self.driver.record_event(event, waited)?;
        self.driver.wait_for_event(stream, event)?;
        self.driver.destroy_event(event)
    }

    fn allocate_for(&mut self, section: &Range<u64>) -> Checked<u64> {
        self.driver.allocate(length(section), false).inspect(|&address| self.acc.allocations.push(address))
    }

    fn transfer(&mut self, target: u64, source: u64, size: usize, queue: i64) -> Checked {
        let stream = self.raw_stream(queue)?;
        // SAFETY: a defined program keeps its variables alive until it has waited for their queues.
        unsafe { self.driver.copy(target, source, size, stream) }?;
        self.settle(queue)
    }

    fn upload(&mut self, device: u64, bytes: Vec<u8>, queue: i64) -> Checked {
        let (source, size) = (bytes.as_ptr() as u64, bytes.len());
        self.acc.staged.push(bytes);
        self.transfer(device, source, size, queue)
    }

    /// Copies the section of a clause that has begun, if that is present.
    fn update(&mut self, clause: usize, is_to_device: bool) -> Checked {
        let Clause { section, queue, .. } = self.acc.clauses[clause].clone();
        let (Some(queue), Some(position)) = (queue, self.acc.find(&section)) else { return Ok(()) };
        let Mapping { host, device, .. } = &self.acc.mappings[position];
        if section.start < host.start || section.end > host.end {
            return misuse("`acc` data is only partly present");
        }
        let (host, device) = (section.start, device + (section.start - host.start));
        let (target, source) = if is_to_device { (device, host) } else { (host, device) };
        self.transfer(target, source, length(&section), queue)
    }

    fn acquire(&mut self, clause: usize, queue: i64, count: usize, if_absent: IfAbsent) -> Checked {
        let section = self.acc.clauses[clause].section.clone();
        if let Some(position) = self.acc.begin(clause, queue) {
            self.acc.mappings[position].counts[count] += 1;
            return Ok(());
        } else if if_absent == IfAbsent::Skip || section.is_empty() {
            self.acc.clauses[clause].queue = None;
            return Ok(());
        } else if if_absent == IfAbsent::Fail {
            return misuse("`acc` data is not present");
        }
        let device = self.allocate_for(&section)?;
        self.acc.mappings.push(Mapping { host: section.clone(), device, counts: [0; 2] });
        self.acquire(clause, queue, count, IfAbsent::Fail)?;
        match if_absent {
            IfAbsent::Copy => self.update(clause, true),
            IfAbsent::Zero => self.upload(device, vec![0; length(&section)], queue),
            _ => Ok(()),
        }
    }
}
