//! The first GPU of this machine, through NVIDIA's driver, which is loaded when it is first needed.

#[macro_use]
mod calls;
mod context;

use std::collections::BTreeSet;
use std::ffi::{CStr, c_int, c_void};
use std::fs::File;
use std::io::{Read, Seek};
use std::os::fd::AsRawFd;
use std::ptr::null_mut;

use cudarc::driver::sys::{self, CUjit_option};
use mlir_hunt_ptx::{Error, Launch, Module, TensorMap};

use self::context::{Context, context, reset_stack};
pub use self::context::{open_cuda, reaches_any_host_memory};
use super::driver::{Checked, Driver, Failure};
use crate::Subject;

/// What must be given back at the end of a run, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Resource {
    Event(usize),
    Stream(usize),
    Allocation(u64),
    Registration(u64),
    Module(usize),
    Stack,
}

pub struct Cuda {
    context: &'static Context,
    resources: BTreeSet<Resource>,
    /// Takes the place of standard output, to which the driver writes what kernels print.
    captured: Option<File>,
}

/// The number in `.target sm_90a`.
fn target_of(ptx: &str) -> Option<i32> {
    ptx.split_once(".target sm_")?.1.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
}

impl Cuda {
    pub fn new(captures_output: bool) -> Checked<Self> {
        let context = context().map_err(Failure::Unsupported)?;
        let captured = captures_output.then(tempfile::tempfile).transpose();
        let captured =
            captured.map_err(|error| Failure::Unsupported(format!("cannot capture output: {error}")))?;
        if let Some(file) = &captured {
            // SAFETY: both descriptors are open.
            unsafe { libc::dup2(file.as_raw_fd(), libc::STDOUT_FILENO) };
        }
        Ok(Self { context, resources: BTreeSet::new(), captured })
    }

    fn keep(&mut self, resource: Resource) {
        self.resources.insert(resource);
    }

    /// MLIR relies on the driver to wait, which that does without promising to.
    fn release_when_idle(&mut self, resource: Resource) -> Checked {
        cu!(cuCtxSynchronize()).and_then(|()| self.release(resource))
    }

    fn release(&mut self, resource: Resource) -> Checked {
        self.resources.remove(&resource);
        match resource {
            Resource::Event(event) => cu!(cuEventDestroy_v2(event as _)),
            Resource::Stream(stream) => cu!(cuStreamDestroy_v2(stream as _)),
            Resource::Allocation(address) => cu!(cuMemFree_v2(address)),
            Resource::Registration(address) => cu!(cuMemHostUnregister(address as _)),
            Resource::Module(module) => cu!(cuModuleUnload(module as _)),
            Resource::Stack => reset_stack(),
        }
    }
}

impl Drop for Cuda {
    /// A failure here means that the context is poisoned, which the run has shown or the next one will.
    fn drop(&mut self) {
        let _ = cu!(cuCtxSynchronize());
        self.resources.clone().into_iter().for_each(|resource| _ = self.release(resource));
        self.take_output();
    }
}

impl Driver for Cuda {
    fn attach_thread(&mut self) -> Checked {
        cu!(cuCtxSetCurrent(self.context.raw as _))
    }

    fn load_ptx(&mut self, ptx: &CStr, opt_level: i32) -> Checked<usize> {
        let text = ptx.to_string_lossy();
        if let Some(target) = target_of(&text).filter(|&target| target > self.context.capability) {
            return Err(Failure::Unsupported(format!(
                "the {} cannot run code for sm_{target}",
                self.context.name
            )));
        } else if let Err(error @ (Error::Unlinkable(_) | Error::Invalid(_))) = text.parse::<Module>() {
            return Err(error.into());
        }
        // That is what a `memref.alloca` outside a kernel's first block becomes.
        if text.contains("alloca.") && self.resources.insert(Resource::Stack) {
            self.context.grow_stack()?;
        }
        let (mut module, mut log) = (null_mut(), [0u8; 4096]);
        let mut options = [
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER,
            CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
            CUjit_option::CU_JIT_OPTIMIZATION_LEVEL,
        ];
        let mut values = [log.as_mut_ptr().cast(), (log.len() - 1) as *mut c_void, opt_level as *mut c_void];
        let loaded = cu!(cuModuleLoadDataEx(
            &mut module,
            ptx.as_ptr().cast(),
            3,
            options.as_mut_ptr(),
            values.as_mut_ptr()
        ));
        let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
        match (loaded, log.lines().next()) {
            (Err(_), Some(line)) if line.contains("uses too much") => {
                Err(Failure::Unsupported(line.to_owned()))
            }
            (Err(Failure::Fault(subject, why)), Some(line)) => {
                Err(Failure::Fault(subject, format!("{why}: {line}")))
            }
            (loaded, _) => {
                loaded.map(|()| self.keep(Resource::Module(module as usize))).and(Ok(module as usize))
            }
        }
    }

    unsafe fn load_binary(&mut self, image: *const c_void, _: usize) -> Checked<usize> {
        let mut module = null_mut();
        cu!(cuModuleLoadData(&mut module, image))?;
        self.keep(Resource::Module(module as usize));
        Ok(module as usize)
    }

    fn unload(&mut self, module: usize) -> Checked {
        self.release_when_idle(Resource::Module(module))
    }

    fn function(&mut self, module: usize, name: &CStr) -> Checked<usize> {
        let mut function = null_mut();
        cu!(cuModuleGetFunction(&mut function, module as _, name.as_ptr())).and(Ok(function as usize))
    }

    unsafe fn launch(
        &mut self,
        function: usize,
        launch: Launch,
        stream: usize,
        parameters: *mut *mut c_void,
    ) -> Checked {
        let Launch { grid, cluster, block, dynamic_shared_bytes } = launch;
        if dynamic_shared_bytes > 0 {
            let limit = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            cu!(cuFuncSetAttribute(function as _, limit, dynamic_shared_bytes as c_int)).map_err(
                |failure| match failure {
                    Failure::Fault(Subject::GpuCalls, _) => {
                        Failure::Unsupported("this GPU has too little shared memory".to_owned())
                    }
                    earlier => earlier,
                },
            )?;
        }
        let Some([x, y, z]) = cluster else {
            let ([gx, gy, gz], [bx, by, bz], shared) = (grid, block, dynamic_shared_bytes);
            return cu!(cuLaunchKernel(
                function as _,
                gx,
                gy,
                gz,
                bx,
                by,
                bz,
                shared,
                stream as _,
                parameters,
                null_mut()
            ));
        };
        let mut attribute = sys::CUlaunchAttribute {
            id: sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            pad: [0; 4],
            value: sys::CUlaunchAttributeValue { pad: [0; 64] },
        };
        attribute.value.clusterDim = sys::CUlaunchAttributeValue_union__bindgen_ty_1 { x, y, z };
        let configuration = sys::CUlaunchConfig {
            gridDimX: grid[0],
            gridDimY: grid[1],
            gridDimZ: grid[2],
            blockDimX: block[0],
            blockDimY: block[1],
            blockDimZ: block[2],
            sharedMemBytes: dynamic_shared_bytes,
            hStream: stream as _,
            attrs: &mut attribute,
            numAttrs: 1,
        };
        cu!(cuLaunchKernelEx(&configuration, function as _, parameters, null_mut()))
    }

    fn create_stream(&mut self) -> Checked<usize> {
        let mut stream = null_mut();
        cu!(cuStreamCreate(&mut stream, sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32))?;
        self.keep(Resource::Stream(stream as usize));
        Ok(stream as usize)
    }

    fn destroy_stream(&mut self, stream: usize) -> Checked {
        self.release(Resource::Stream(stream))
    }

    fn synchronise_stream(&mut self, stream: usize) -> Checked {
        cu!(cuStreamSynchronize(stream as _))
    }

    fn create_event(&mut self) -> Checked<usize> {
        let mut event = null_mut();
        cu!(cuEventCreate(&mut event, sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as u32))?;
        self.keep(Resource::Event(event as usize));
        Ok(event as usize)
    }

    fn destroy_event(&mut self, event: usize) -> Checked {
        self.release(Resource::Event(event))
    }

    fn record_event(&mut self, event: usize, stream: usize) -> Checked {
        cu!(cuEventRecord(event as _, stream as _))
    }

    fn wait_for_event(&mut self, stream: usize, event: usize) -> Checked {
        cu!(cuStreamWaitEvent(stream as _, event as _, 0))
    }

    fn synchronise_event(&mut self, event: usize) -> Checked {
        cu!(cuEventSynchronize(event as _))
    }

    fn allocate(&mut self, size: usize, is_managed: bool) -> Checked<u64> {
        let mut address = 0;
        if is_managed {
            cu!(cuMemAllocManaged(&mut address, size, sys::CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL as u32))?;
        } else {
            cu!(cuMemAlloc_v2(&mut address, size))?;
        }
        self.keep(Resource::Allocation(address));
        Ok(address)
    }

    fn free(&mut self, address: u64) -> Checked {
        self.release_when_idle(Resource::Allocation(address))
    }

    fn register(&mut self, address: u64, size: usize) -> Checked {
        cu!(cuMemHostRegister_v2(address as _, size, 0)).map(|()| self.keep(Resource::Registration(address)))
    }

    fn unregister(&mut self, address: u64) -> Checked {
        self.release_when_idle(Resource::Registration(address))
    }

    unsafe fn copy(&mut self, target: u64, source: u64, size: usize, stream: usize) -> Checked {
        cu!(cuMemcpyAsync(target, source, size, stream as _))
    }

    fn fill(&mut self, target: u64, pattern: &[u8], count: usize, stream: usize) -> Checked {
        match *pattern {
            [a, b] => cu!(cuMemsetD16Async(target, u16::from_le_bytes([a, b]), count, stream as _)),
            [a, b, c, d] => {
                cu!(cuMemsetD32Async(target, u32::from_le_bytes([a, b, c, d]), count, stream as _))
            }
            _ => unreachable!("a pattern has two or four bytes"),
        }
    }

    fn encode_tensor_map(&mut self, map: &TensorMap, element: u32) -> Checked<[u8; TensorMap::BYTES]> {
        use sys::CUtensorMapDataType::*;
        use sys::CUtensorMapFloatOOBfill::*;
        use sys::CUtensorMapSwizzle::*;
        // A copy needs only the size of an element, and for a NaN its format.
        let floats = [
            CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
            CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
            CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
            CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
        ];
        let integers = [
            CU_TENSOR_MAP_DATA_TYPE_UINT8,
            CU_TENSOR_MAP_DATA_TYPE_UINT16,
            CU_TENSOR_MAP_DATA_TYPE_UINT32,
            CU_TENSOR_MAP_DATA_TYPE_UINT64,
        ];
        let element = floats
            .into_iter()
            .find(|&it| it as u32 == element)
            .unwrap_or(integers[map.element_bytes().ilog2() as usize]);
        let swizzles = [
            CU_TENSOR_MAP_SWIZZLE_NONE,
            CU_TENSOR_MAP_SWIZZLE_32B,
            CU_TENSOR_MAP_SWIZZLE_64B,
            CU_TENSOR_MAP_SWIZZLE_128B,
        ];
        let fills = [CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA];
        let (tile, steps) =
            (Vec::from_iter(map.tile.iter().map(|&size| size as u32)), vec![1; map.tile.len()]);
        let mut encoded = sys::CUtensorMap { opaque: [0; 16] };
        cu!(cuTensorMapEncodeTiled(
            &mut encoded,
            element,
            tile.len() as u32,
            map.address as _,
            map.sizes.as_ptr(),
            map.strides[1..].as_ptr(),
            tile.as_ptr(),
            steps.as_ptr(),
            sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            swizzles[(map.span / 16).ilog2() as usize],
            sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_NONE,
            fills[usize::from(map.fills_with_nan)],
        ))?;
        Ok(std::array::from_fn(|nth| encoded.opaque[nth / 8].to_le_bytes()[nth % 8]))
    }

    fn take_output(&mut self) -> String {
        let Some(file) = &mut self.captured else { return String::new() };
        // SAFETY: a null stream means all of them.
        unsafe { libc::fflush(null_mut()) };
        let mut bytes = Vec::new();
        // What cannot be read is missed from the output, and the simulator's run then shows the difference.
        let _ =
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).and(file.set_len(0)).and(file.rewind());
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
