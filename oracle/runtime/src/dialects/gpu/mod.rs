//! The GPU runtime: MLIR's `mgpu*` entry points, which check their handles and then call a [`Driver`].
//!
//! Under [`run`](crate::run) a failed check becomes part of the result. Called by anyone else, such as `mlir-runner`,
//! it acts as a [library].

mod cuda;
pub(super) mod driver;
mod entry;
pub(super) mod handles;
mod library;
mod simulator;
mod vulkan;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

pub use self::cuda::open_cuda;
use self::driver::{Driver, Failure};
pub use self::entry::SYMBOLS;
use self::handles::{Handles, Kind};
pub use self::vulkan::open_vulkan;
use super::acc;
use crate::{Ending, Subject, is_running, print, threads, with_state};

const ACCESSES_HOST_MEMORY: &str =
    "a kernel accesses an address that is neither on the device nor registered";
const IS_GIVEN_HOST_MEMORY: &str =
    "a kernel is given an address that is neither on the device nor registered";
/// What each device says of a kernel that needs memory which only the host can reach.
pub const HOST_MEMORY_FAULTS: [&str; 2] = [ACCESSES_HOST_MEMORY, IS_GIVEN_HOST_MEMORY];

/// What the tests' stand-in for NVIDIA's driver is made of.
pub mod for_stand_in {
    pub use mlir_hunt_ptx::{Launch, TensorMap};

    pub use super::driver::{Driver, Failure};
    pub use super::simulator::Simulator;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Device {
    /// The PTX simulator.
    #[default]
    Sim,
    Cuda,
    /// For SPIR-V. It has the simulator's streams and memory.
    Vulkan,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GpuSettings {
    pub device: Device,
    /// Whether kernels can reach all that `malloc` returns.
    pub is_heap_managed: bool,
    /// Whether the simulator does all work at once, in the order in which it is asked for.
    pub are_streams_eager: bool,
}

pub(super) struct Gpu {
    settings: GpuSettings,
    pub driver: Box<dyn Driver>,
    pub handles: Handles,
    /// The addresses that the driver has allocated.
    allocated: BTreeSet<u64>,
    /// Those that the program has registered.
    registered: BTreeSet<u64>,
    /// Those of the managed heap that we have, with their sizes.
    managed: BTreeMap<u64, usize>,
    pub acc: acc::Acc,
}

/// Opening a device waits for the first call, which most programs never make.
enum Slot {
    Unconfigured,
    Closed(GpuSettings, u64),
    Open(Box<Gpu>),
}

fn slot() -> MutexGuard<'static, Slot> {
    static SLOT: Mutex<Slot> = Mutex::new(Slot::Unconfigured);
    SLOT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn begin_run(settings: GpuSettings, seed: u64) {
    *slot() = Slot::Closed(settings, seed);
}

/// Closes the device, and says what was leaked.
pub fn end_run() -> Option<String> {
    let Slot::Open(gpu) = std::mem::replace(&mut *slot(), Slot::Unconfigured) else { return None };
    gpu.handles.leak(&[Kind::Stream, Kind::Event, Kind::Module])
}

impl Slot {
    fn open(&mut self) -> Result<&mut Gpu, Failure> {
        match *self {
            Self::Open(ref mut gpu) => return Ok(gpu),
            Self::Unconfigured => *self = library::configure()?,
            Self::Closed(settings, seed) => *self = Self::Open(Gpu::open(settings, seed)?.into()),
        }
        self.open()
    }
}

impl Gpu {
    fn open(settings: GpuSettings, seed: u64) -> Result<Self, Failure> {
        let driver: Box<dyn Driver> = match settings.device {
            Device::Cuda => Box::new(cuda::Cuda::new(is_running())?),
            Device::Sim | Device::Vulkan => {
                // Only under `run` is it known where the heap lies.
                let trusts_host_addresses = settings.is_heap_managed && !is_running();
                Box::new(simulator::Simulator::new(seed, settings.are_streams_eager, trusts_host_addresses))
            }
        };
        let (handles, allocated, registered, managed, acc) = Default::default();
        Ok(Self { settings, driver, handles, allocated, registered, managed, acc })
    }

    /// An aligned allocation begins inside its block.
    fn is_managed(&self, address: u64) -> bool {
        self.managed
            .range(..=address)
            .next_back()
            .is_some_and(|(&start, &size)| address - start < size as u64)
    }

    /// Lets the device reach the live blocks of a managed heap, and no others.
    fn map_heap(&mut self) -> Result<(), Failure> {
        if self.settings.is_heap_managed && is_running() {
            for (address, size, is_live) in with_state(|state| state.heap.take_changes()) {
                if is_live && size > 0 && self.managed.insert(address, size).is_none() {
                    self.driver.register(address, size)?;
                } else if !is_live && self.managed.remove(&address).is_some() {
                    self.driver.unregister(address)?;
                }
            }
        }
        Ok(())
    }
}

/// Notes a misuse after which the run can go on.
fn record(message: String) {
    if is_running() {
        with_state(|state| state.record_about(Subject::GpuCalls, message));
    } else {
        library::complain(&message);
    }
}

/// The body of an entry point. Another of the program's threads may run first.
pub(super) fn with_gpu<T>(act: impl FnOnce(&mut Gpu) -> Result<T, Failure>) -> T {
    if is_running() {
        threads::give_way();
    }
    let mut slot = slot();
    let (result, printed) = match slot.open() {
        Ok(gpu) => (gpu.driver.attach_thread().and_then(|()| act(gpu)), gpu.driver.take_output()),
        Err(failure) => (Err(failure), String::new()),
    };
    if !is_running() {
        library::print(&printed);
        return result.unwrap_or_else(|failure| library::give_up(&failure));
    }
    // What follows may end the run without returning.
    drop(slot);
    if !printed.is_empty() {
        print::print(&printed);
    }
    result.unwrap_or_else(|failure| match failure {
        Failure::Fault(subject, message) => threads::stop(subject, message),
        Failure::Deadlock(message) => threads::end_run(Ending::Deadlock(message)),
        Failure::Unsupported(message) => threads::end_run(Ending::Unsupported(message)),
        Failure::DriverError(message) => threads::end_run(Ending::DriverError(message)),
    })
}

/// Defines each as an exported function whose body has the GPU as `$gpu`, and lists them.
macro_rules! entry_points {
    ($gpu:ident; $(fn $name:ident($($parameter:ident: $ty:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {
        pub const SYMBOLS: &[Symbol] = &[$((stringify!($name), $name as *const ())),*];
        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($parameter: $ty),*) $(-> $result)? {
                with_gpu(|$gpu| $body)
            }
        )*
    };
}
pub(super) use entry_points;
