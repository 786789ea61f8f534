//! A device made of the PTX simulator, [lazy streams](streams) and [checked memory](memory). It hands SPIR-V to [Vulkan](super::vulkan).

mod memory;
mod streams;

use std::ffi::{CStr, CString, c_void};
use std::sync::Arc;

use mlir_hunt_ptx::{Kernel, Launch, Module, TensorMap};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use self::memory::Memory;
use self::streams::{Mark, Stream, Work};
use super::driver::{Checked, Driver, Failure};
use super::vulkan::Shader;
use crate::Subject;

enum Code {
    /// Its position in `ptx`.
    Ptx(usize),
    Spirv(Arc<Shader>),
}

enum Function {
    /// With the position of its module.
    Ptx(usize, Kernel),
    Spirv(Arc<Shader>, CString),
}

pub struct Simulator {
    seed: u64,
    random: SplitMix64,
    is_eager: bool,
    memory: Memory,
    modules: Vec<Code>,
    ptx: Vec<Module>,
    functions: Vec<Function>,
    streams: Vec<Stream>,
    /// Those that have work.
    busy: Vec<usize>,
    /// What each event was last recorded after.
    events: Vec<Option<Mark>>,
}

impl Simulator {
    /// Under the seed 0 work is done as late as it can be, under 1 as soon, and otherwise at random.
    pub fn new(seed: u64, is_eager: bool, trusts_host_addresses: bool) -> Self {
        let (modules, ptx, functions, streams, busy, events) = Default::default();
        let (random, memory) = (SplitMix64::seed_from_u64(seed), Memory::new(trusts_host_addresses));
        Self {
            seed,
            random,
            is_eager: is_eager || seed == 1,
            memory,
            modules,
            ptx,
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
            Work::Launch { function, launch, arguments } => match &self.functions[function] {
                Function::Ptx(module, kernel) => {
                    Ok(self.ptx[*module].launch(*kernel, launch, &arguments, self.seed, &mut self.memory)?)
                }
                Function::Spirv(shader, name) => shader
                    .dispatch(name, launch.grid, &arguments, |address| self.memory.rest_of_region(address)),
            },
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
        push(&mut self.modules, Code::Ptx(push(&mut self.ptx, ptx.to_string_lossy().parse()?)?))
    }

    unsafe fn load_binary(&mut self, image: *const c_void, size: usize) -> Checked<usize> {
        // SAFETY: every kind of image begins with a magic number.
        if unsafe { image.cast::<u32>().read_unaligned() } != Shader::MAGIC_NUMBER {
            return Err(Failure::Unsupported(
                "the simulator runs only PTX: use `gpu-module-to-binary{format=isa}`".to_owned(),
            ));
        }
        // SAFETY: SPIR-V comes with its size.
        let shader = Shader::load(unsafe { std::slice::from_raw_parts(image.cast(), size) })?;
        push(&mut self.modules, Code::Spirv(shader.into()))
    }

    fn unload(&mut self, _: usize) -> Checked {
        self.finish_work(|_| true)
    }

    fn function(&mut self, module: usize, name: &CStr) -> Checked<usize> {
        let function = match &self.modules[module] {
            &Code::Ptx(module) => {
                self.ptx[module].kernel(&name.to_string_lossy()).map(|it| Function::Ptx(module, it))
            }
            Code::Spirv(shader) => {
                shader.has_entry_point(name).then(|| Function::Spirv(shader.clone(), name.to_owned()))
            }
        };
        let missing = || {
            Failure::Fault(Subject::Kernel, "the module does not have the kernel that is launched".to_owned())
        };
        push(&mut self.functions, function.ok_or_else(missing)?)
    }

    unsafe fn launch(
        &mut self,
        function: usize,
        launch: Launch,
        stream: usize,
        parameters: *mut *mut c_void,
    ) -> Checked {
        let sizes: Vec<usize> = match &self.functions[function] {
            Function::Ptx(module, kernel) => self.ptx[*module].parameter_sizes(*kernel).collect(),
            Function::Spirv(shader, _) => shader.parameter_sizes(),
        };
        // SAFETY: the caller passes a pointer to each parameter's value.
        let read = |(position, size)| unsafe {
            std::slice::from_raw_parts(parameters.add(position).read().cast::<u8>(), size).to_vec()
        };
        let arguments = sizes.into_iter().enumerate().map(read).collect();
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

    fn encode_tensor_map(&mut self, map: &TensorMap, _: u32) -> Checked<[u8; TensorMap::BYTES]> {
        Ok(map.encode())
    }

    fn take_output(&mut self) -> String {
        std::mem::take(&mut self.memory.output)
    }
}
