//! The first GPU of this machine, through NVIDIA's driver, which is loaded when it is first needed.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_int, c_void};
use std::fs::File;
use std::io::{Read, Seek};
use std::os::fd::AsRawFd;
use std::ptr::null_mut;
use std::sync::LazyLock;

use cudarc::driver::sys::{self, CUdevice_attribute, CUjit_option, CUresult};
use mlir_hunt_ptx::{Error, Launch, Module};

use super::driver::{Checked, Driver, Failure};
use crate::Subject;

/// Enough for the `memref.alloca`s outside a kernel's first block, which the driver cannot size for itself.
const STACK_BYTES: usize = 4 << 10;

struct Context {
    raw: usize,
    name: String,
    /// As in `sm_90`.
    capability: i32,
}

/// What must be given back at the end of a run, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Resource {
    Event(usize),
    Stream(usize),
    Allocation(u64),
    Registration(u64),
    Module(usize),
}

pub struct Cuda {
    context: &'static Context,
    resources: BTreeSet<Resource>,
    /// Takes the place of standard output, to which the driver writes what kernels print.
    captured: Option<File>,
}

/// Calls the driver.
macro_rules! cu {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: handles are live, by the contract of `Driver`, and each pointer is to a local or is the caller's.
        checked(stringify!($function), unsafe { sys::$function($($argument),*) })
    };
}

fn checked(function: &str, status: CUresult) -> Checked {
    use CUresult::*;
    let subject = match status {
        // At the end of a process, the driver may go before the kernels are unloaded.
        CUDA_SUCCESS | CUDA_ERROR_DEINITIALIZED => return Ok(()),
        CUDA_ERROR_INVALID_PTX => Subject::Ptx,
        CUDA_ERROR_INVALID_VALUE
        | CUDA_ERROR_INVALID_HANDLE
        | CUDA_ERROR_NOT_FOUND
        | CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
        | CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED => Subject::GpuCalls,
        // Whichever call comes next reports these.
        CUDA_ERROR_ILLEGAL_ADDRESS
        | CUDA_ERROR_ASSERT
        | CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUDA_ERROR_MISALIGNED_ADDRESS
        | CUDA_ERROR_INVALID_ADDRESS_SPACE
        | CUDA_ERROR_INVALID_PC
        | CUDA_ERROR_LAUNCH_FAILED => {
            return Err(Failure::Fault(Subject::Kernel, format!("a kernel fails with {status:?}")));
        }
        // A module that is refused has not run.
        _ if function.starts_with("cuModuleLoad") => {
            return Err(Failure::Unsupported(format!("{function} fails with {status:?}")));
        }
        _ => return Err(Failure::DriverError(format!("{function} fails with {status:?}"))),
    };
    Err(Failure::Fault(subject, format!("{function} fails with {status:?}")))
}

/// The name of the GPU, or why there is none.
pub fn open_cuda() -> Result<&'static str, String> {
    context().map(|context| context.name.as_str())
}

fn context() -> Result<&'static Context, String> {
    static CONTEXT: LazyLock<Result<Context, String>> = LazyLock::new(|| {
        // SAFETY: the library's initialisers are NVIDIA's. Without it, any other call would panic.
        if !unsafe { sys::is_culib_present() } {
            return Err("NVIDIA's driver, libcuda.so.1, is not installed".to_owned());
        }
        create_context().map_err(
            |(Failure::Fault(_, why)
             | Failure::Deadlock(why)
             | Failure::Unsupported(why)
             | Failure::DriverError(why))| why,
        )
    });
    CONTEXT.as_ref().map_err(Clone::clone)
}

fn create_context() -> Checked<Context> {
    use CUdevice_attribute::*;
    let (mut device, mut raw, mut name, mut major, mut minor) = (0, null_mut(), [0u8; 256], 0, 0);
    cu!(cuInit(0))?;
    cu!(cuDeviceGet(&mut device, 0))?;
    cu!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int - 1, device))?;
    cu!(cuDeviceGetAttribute(&mut major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device))?;
    cu!(cuDeviceGetAttribute(&mut minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device))?;
    // Waiting then takes CPU time, whose limit ends a worker whose kernel hangs.
    cu!(cuDevicePrimaryCtxSetFlags_v2(device, sys::CUctx_flags::CU_CTX_SCHED_SPIN as u32))?;
    cu!(cuDevicePrimaryCtxRetain(&mut raw, device))?;
    cu!(cuCtxSetCurrent(raw))?;
    cu!(cuCtxSetLimit(sys::CUlimit::CU_LIMIT_STACK_SIZE, STACK_BYTES))?;
    let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned();
    Ok(Context { raw: raw as usize, name, capability: 10 * major + minor })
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

    unsafe fn load_binary(&mut self, image: *const c_void) -> Checked<usize> {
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
