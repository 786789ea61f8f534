//! State spaces, and the windows through which generic addresses reach them.
//!
//! Bounds are those of a space's storage, as on a device: one shared or local variable may be overrun into the next.
//! Storage is padded, because LLVM widens an access where alignment makes that harmless.

use crate::thread::Machine;
use crate::{Error, thread};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Generic,
    /// Also `.const`.
    Global,
    Shared,
    /// Also `.param`, which is kept in the frame.
    Local,
}

/// The bytes of the widest access, to a multiple of which storage is padded.
pub const WIDEST_ACCESS: usize = 32;
const WINDOW_BITS: u32 = 32;
const SHARED_WINDOW: u64 = 0x7e01 << 48;
const LOCAL_WINDOW: u64 = 0x7e02 << 48;
/// Where a module's own variables lie in global memory.
pub const DATA_WINDOW: u64 = 0x7e03 << 48;

impl Space {
    /// What turns an address in this space into a generic one.
    pub fn window(self) -> u64 {
        match self {
            Self::Generic | Self::Global => 0,
            Self::Shared => SHARED_WINDOW,
            Self::Local => LOCAL_WINDOW,
        }
    }

    /// The space that an address really names, and the address in it.
    pub fn resolve(self, address: u64) -> (Self, u64) {
        match (self, address >> WINDOW_BITS << WINDOW_BITS) {
            (Self::Generic, SHARED_WINDOW) => (Self::Shared, address - SHARED_WINDOW),
            (Self::Generic, LOCAL_WINDOW) => (Self::Local, address - LOCAL_WINDOW),
            (Self::Generic, _) => (Self::Global, address),
            _ => (self, address),
        }
    }
}

impl Machine<'_> {
    /// `size` is a power of two.
    pub fn bytes(&mut self, space: Space, address: u64, size: usize) -> thread::Checked<&mut [u8]> {
        if !address.is_multiple_of(size as u64) {
            return thread::fault("a kernel makes a misaligned access");
        }
        let (storage, offset, message) = match space.resolve(address) {
            (Space::Shared, offset) => {
                (&mut *self.shared, offset, "a kernel accesses shared memory out of bounds")
            }
            (Space::Local, offset) => {
                (&mut self.thread.stack[..], offset, "a kernel accesses local memory out of bounds")
            }
            _ if address >> WINDOW_BITS == DATA_WINDOW >> WINDOW_BITS => {
                (&mut self.data[..], address - DATA_WINDOW, "a kernel accesses a global out of bounds")
            }
            _ => return self.host.memory(address, size).map_err(|why| Error::Fault(why.into()).into()),
        };
        let bytes = storage.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..size));
        bytes.ok_or_else(|| Error::Fault(message.into()).into())
    }

    pub fn load(&mut self, space: Space, address: u64, size: usize) -> thread::Checked<u64> {
        self.bytes(space, address, size).map(|bytes| from_bytes(bytes))
    }

    pub fn store(&mut self, space: Space, address: u64, size: usize, bits: u64) -> thread::Checked<()> {
        self.bytes(space, address, size).map(|bytes| bytes.copy_from_slice(&bits.to_le_bytes()[..size]))
    }
}

/// Of at most eight bytes.
pub fn from_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// Where the byte at a shared address goes if rows of `span` bytes are swizzled: pieces of 16 bytes change places.
pub fn swizzled(address: u64, span: u64) -> u64 {
    address ^ ((address >> 7) % (span / 16)) << 4
}
