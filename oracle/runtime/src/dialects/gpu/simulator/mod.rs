//! A device made of the PTX simulator, [lazy streams](streams) and [checked memory](memory).

mod memory;
mod streams;

use std::ffi::{CStr, c_void};

use mlir_hunt_ptx::{Kernel, Launch, Module};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use self::memory::Memory;
use self::streams::{Mark, Stream, Work};
use super::driver::{Checked, Driver, Failure};
use crate::Subject;

pub struct Simulator {
    seed: u64,
    random: SplitMix64,
    is_eager: bool,
    memory: Memory,
    modules: Vec<Module>,
    /// Each with its module.
    functions: Vec<(usize, Kernel)>,
    streams: Vec<Stream>,
    /// Those that have work.
    busy: Vec<usize>,
    /// What each event was last recorded after.
    events: Vec<Option<Mark>>,
}

impl Simulator {
    /// Under the seed 0 work is done as late as it can be, under 1 as soon, and otherwise at random.
    pub fn new(seed: u64, is_eager: bool, trusts_host_addresses: bool) -> Self {
        let (modules, functions, streams, busy, events) = Default::default();
        let (random, memory) = (SplitMix64::seed_from_u64(seed), Memory::new(trusts_host_addresses));
        Self {
            seed,
            random,
            is_eager: is_eager || seed == 1,
            memory,
            modules,
            functions,
            streams,
            busy,
            events,
        }
    }

    fn perform(&mut self, work: Work) -> Checked {
        match work {
            Work::Wait(_) => Ok(()),
            // SAFETY: whoever asked for the copy promised that its host memory stays valid.
            Work::Copy { target, source, size } => unsafe { self.memory.copy(target, source, size) },
            Work::Fill { target, pattern, count } => self.memory.fill(target, &pattern, count),
            Work::Launch { function, launch, arguments } => {
                let (module, kernel) = self.functions[function];
                Ok(self.modules[module].launch(kernel, launch, &arguments, self.seed, &mut self.memory)?)
            }
        }
    }

    /// Never so under the two plain seeds.
    fn one_in(&mut self, count: u32) -> bool {
        self.seed > 1 && self.random.next_u32().is_multiple_of(count)
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> Checked<usize> {
    list.push(item);
    Ok(list.len() - 1)
}

impl Driver for Simulator {
    fn load_ptx(&mut self, ptx: &CStr, _: i32) -> Checked<usize> {
        push(&mut self.modules, ptx.to_string_lossy().parse()?)
    }

    unsafe fn load_binary(&mut self, _: *const c_void) -> Checked<usize> {
        Err(Failure::Unsupported(
            "the simulator runs only PTX: use `gpu-module-to-binary{format=isa}`".to_owned(),
        ))
    }

    fn unload(&mut self, _: usize) -> Checked {
        self.finish_work(|_| true)
    }

    fn function(&mut self, module: usize, name: &CStr) -> Checked<usize> {
        match self.modules[module].kernel(&name.to_string_lossy()) {
            Some(kernel) => push(&mut self.functions, (module, kernel)),
            None => Err(Failure::Fault(
                Subject::Kernel,
                "the PTX does not have the kernel that is launched".to_owned(),
            )),
        }
    }

    unsafe fn launch(
        &mut self,
        function: usize,
        launch: Launch,
        stream: usize,
        parameters: *mut *mut c_void,
    ) -> Checked {
        let (module, kernel) = self.functions[function];
        // SAFETY: the caller passes a pointer to each parameter's value.
        let read = |(position, size)| unsafe {
            std::slice::from_raw_parts(parameters.add(position).read().cast::<u8>(), size).to_vec()
        };
        let arguments = self.modules[module].parameter_sizes(kernel).enumerate().map(read).collect();
        self.enqueue(stream, Work::Launch { function, launch, arguments })
    }

    fn create_stream(&mut self) -> Checked<usize> {
        push(&mut self.streams, Stream::default())
    }

    fn destroy_stream(&mut self, _: usize) -> Checked {
        Ok(())
    }

    fn synchronise_stream(&mut self, stream: usize) -> Checked {
        self.advance_to(self.end_of(stream))
    }

    fn create_event(&mut self) -> Checked<usize> {
        push(&mut self.events, None)
    }

    fn destroy_event(&mut self, _: usize) -> Checked {
        Ok(())
    }

    fn record_event(&mut self, event: usize, stream: usize) -> Checked {
        self.events[event] = Some(self.end_of(stream));
        Ok(())
    }

    fn wait_for_event(&mut self, stream: usize, event: usize) -> Checked {
        self.events[event].map_or(Ok(()), |mark| self.enqueue(stream, Work::Wait(mark)))
    }

    fn synchronise_event(&mut self, event: usize) -> Checked {
        self.events[event].map_or(Ok(()), |mark| self.advance_to(mark))
    }

    fn allocate(&mut self, size: usize, is_managed: bool) -> Checked<u64> {
        self.memory.allocate(size, is_managed)
    }

    fn free(&mut self, address: u64) -> Checked {
        let extent = self.memory.extent(address);
        let is_stored = !self.busy.is_empty() && self.memory.holds_address_in(&extent);
        self.finish_work(|work| work.may_touch(&extent, is_stored)).map(|()| self.memory.release(address))
    }

    fn register(&mut self, address: u64, size: usize) -> Checked {
        self.memory.register(address, size)
    }

    fn unregister(&mut self, address: u64) -> Checked {
        self.free(address)
    }

    unsafe fn copy(&mut self, target: u64, source: u64, size: usize, stream: usize) -> Checked {
        self.enqueue(stream, Work::Copy { target, source, size })
    }

    fn fill(&mut self, target: u64, pattern: &[u8], count: usize, stream: usize) -> Checked {
        self.enqueue(stream, Work::Fill { target, pattern: pattern.to_vec(), count })
    }

    fn take_output(&mut self) -> String {
        std::mem::take(&mut self.memory.output)
    }
}
