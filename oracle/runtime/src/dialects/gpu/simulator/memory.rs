//! The simulated device's global memory, and its output.
//!
//! Device memory has addresses that fault on the host. Managed and registered memory has its real ones.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::ops::Range;

use mlir_hunt_ptx::{Host, Printed};

use crate::gpu::driver::{Checked, Failure, misuse};

const DEVICE_WINDOW: u64 = 0x7d00 << 48;
/// Between allocations, so that no stray index reaches the next.
const DEVICE_STRIDE: u64 = 1 << 32;
/// Freed memory counts too.
const MAX_BYTES: usize = 512 << 20;
/// What CUDA gives every allocation.
const ALIGNMENT: usize = 256;
const UNINITIALISED: u8 = 0xAB;

struct Region {
    /// The host address of its first byte.
    bytes: u64,
    size: usize,
}

pub struct Memory {
    regions: BTreeMap<u64, Region>,
    /// Kept to the end, so that a host that uses freed managed memory damages nothing.
    storage: Vec<Vec<u8>>,
    bytes_taken: usize,
    trusts_host_addresses: bool,
    pub output: String,
}

fn is_on_device(address: u64) -> bool {
    address >= DEVICE_WINDOW
}

pub fn points_into(bytes: &[u8], extent: &Range<u64>) -> bool {
    bytes.as_chunks().0.iter().any(|&word| extent.contains(&u64::from_le_bytes(word)))
}

impl Memory {
    pub fn new(trusts_host_addresses: bool) -> Self {
        let (regions, storage, bytes_taken, output) = Default::default();
        Self { regions, storage, bytes_taken, trusts_host_addresses, output }
    }

    pub fn allocate(&mut self, size: usize, is_managed: bool) -> Checked<u64> {
        self.bytes_taken = self.bytes_taken.saturating_add(size).saturating_add(2 * ALIGNMENT);
        if self.bytes_taken > MAX_BYTES {
            return Err(Failure::Unsupported(format!(
                "the simulator has only {} MiB of memory",
                MAX_BYTES >> 20
            )));
        }
        let mut storage = vec![UNINITIALISED; size + 2 * ALIGNMENT];
        let bytes = (storage.as_mut_ptr() as u64).next_multiple_of(ALIGNMENT as u64);
        self.storage.push(storage);
        let address =
            if is_managed { bytes } else { DEVICE_WINDOW + self.storage.len() as u64 * DEVICE_STRIDE };
        self.regions.insert(address, Region { bytes, size });
        Ok(address)
    }

    pub fn register(&mut self, address: u64, size: usize) -> Checked {
        let last_before_end = self.regions.range(..address.saturating_add(size as u64)).next_back();
        if is_on_device(address)
            || last_before_end.is_some_and(|(&start, _)| self.extent(start).end > address)
        {
            return misuse("memory that the device can reach already is registered");
        }
        self.regions.insert(address, Region { bytes: address, size });
        Ok(())
    }

    /// Of the region that starts here.
    pub fn extent(&self, address: u64) -> Range<u64> {
        address..address + self.regions.get(&address).map_or(0, |region| region.size as u64)
    }

    /// From this address to the end of its allocation.
    pub fn rest_of_region(&self, address: u64) -> Option<*mut [u8]> {
        let (&start, region) = self.regions.range(..=address).next_back()?;
        let size = (region.size as u64).checked_sub(address - start)?;
        Some(std::ptr::slice_from_raw_parts_mut((region.bytes + (address - start)) as *mut u8, size as usize))
    }

    /// Only our own allocations are searched: the host may have freed what it registered.
    pub fn holds_address_in(&self, extent: &Range<u64>) -> bool {
        self.storage.iter().any(|storage| points_into(storage, extent))
    }

    pub fn release(&mut self, address: u64) {
        self.regions.remove(&address);
    }

    /// Where these bytes really are, if the device can reach them. Its accesses may fill up the last `word`.
    fn locate(&self, address: u64, size: usize, word: u64) -> Option<*mut u8> {
        let end = address.checked_add(size as u64)?;
        match self.regions.range(..end).next_back() {
            Some((&start, region))
                if address >= start / word * word
                    && end <= (start + region.size as u64).next_multiple_of(word) =>
            {
                Some(region.bytes.wrapping_add(address.wrapping_sub(start)) as *mut u8)
            }
            _ => (self.trusts_host_addresses && !is_on_device(address)).then_some(address as *mut u8),
        }
    }

    /// # Safety
    ///
    /// A side that is host memory must be valid.
    pub unsafe fn copy(&mut self, target: u64, source: u64, size: usize) -> Checked {
        let locate =
            |address| if is_on_device(address) { self.locate(address, size, 1) } else { Some(address as _) };
        match (locate(target), locate(source)) {
            _ if size == 0 => {}
            // SAFETY: both sides have `size` bytes.
            (Some(target), Some(source)) => unsafe { target.copy_from(source, size) },
            _ => return misuse("a copy reaches outside the device's allocations"),
        }
        Ok(())
    }

    pub fn fill(&mut self, target: u64, pattern: &[u8], count: usize) -> Checked {
        let size = count.saturating_mul(pattern.len());
        match self.locate(target, size, 1).filter(|_| target.is_multiple_of(pattern.len() as u64)) {
            _ if size == 0 => {}
            // SAFETY: the region has these bytes.
            Some(bytes) => unsafe { std::slice::from_raw_parts_mut(bytes, size) }
                .chunks_mut(pattern.len())
                .for_each(|element| element.copy_from_slice(pattern)),
            None => return misuse("a memset is misaligned, or reaches outside the device's allocations"),
        }
        Ok(())
    }
}

impl Host for Memory {
    fn memory(&mut self, address: u64, size: usize) -> Result<&mut [u8], &'static str> {
        // LLVM does a narrow atomic on the whole word around it, and widens a load within its alignment.
        match self.locate(address, size, size.max(4) as u64) {
            // SAFETY: the bytes are a region's, or share an aligned word with one.
            Some(bytes) => Ok(unsafe { std::slice::from_raw_parts_mut(bytes, size) }),
            None if is_on_device(address) => {
                Err("a kernel accesses device memory out of bounds, or after it is freed")
            }
            None => Err(crate::dialects::gpu::ACCESSES_HOST_MEMORY),
        }
    }

    fn print(&mut self, text: &str) {
        /// More than any run may print.
        const MAX_OUTPUT_BYTES: usize = 4 << 20;
        if self.output.len() < MAX_OUTPUT_BYTES {
            self.output.push_str(text);
        }
    }

    /// A device leaves the formatting to the host's C library too.
    fn print_number(&mut self, conversion: &str, number: Printed) {
        let (format, mut text) = (CString::new(conversion).unwrap_or_default(), [0u8; 4096]);
        let (buffer, room) = (text.as_mut_ptr().cast(), text.len());
        // SAFETY: the conversion takes one number of this kind, and `snprintf` stays within the buffer.
        let length = unsafe {
            match number {
                Printed::Integer(bits) => libc::snprintf(buffer, room, format.as_ptr(), bits),
                Printed::Float(number) => libc::snprintf(buffer, room, format.as_ptr(), number),
            }
        };
        self.print(&String::from_utf8_lossy(&text[..length.clamp(0, room as i32 - 1) as usize]));
    }
}
