//! The one context that a process has on the first GPU.

use std::ffi::{CStr, c_int};
use std::ptr::null_mut;
use std::sync::LazyLock;

use cudarc::driver::sys;
use cudarc::driver::sys::CUdevice_attribute::*;

use super::calls;
use crate::gpu::driver::{Checked, Failure};

/// A context that would leave the GPU less than this is given back, so that those before it can still work.
const RESERVE_BYTES: usize = 1 << 30;
/// Half of the local memory that a thread can have.
const MOST_STACK_BYTES: usize = 256 << 10;

pub struct Context {
    pub raw: usize,
    pub name: String,
    /// As in `sm_90`.
    pub capability: i32,
    /// That can run at once. The driver gives each a whole stack.
    threads: usize,
    reaches_any_host_memory: bool,
}

/// The name of the GPU, or why there is none.
pub fn open_cuda() -> Result<&'static str, String> {
    context().map(|context| context.name.as_str())
}

/// Whether kernels can use what `malloc` returns, though nobody has registered it.
pub fn reaches_any_host_memory() -> bool {
    context().is_ok_and(|context| context.reaches_any_host_memory)
}

pub fn context() -> Result<&'static Context, String> {
    static CONTEXT: LazyLock<Result<Context, String>> = LazyLock::new(|| {
        // SAFETY: the library's initialisers are NVIDIA's. Without it, any other call would panic.
        if !unsafe { sys::is_culib_present() } {
            return Err("NVIDIA's driver, libcuda.so.1, is not installed".to_owned());
        }
        Context::create().map_err(|why| why.message().to_owned())
    });
    CONTEXT.as_ref().map_err(Clone::clone)
}

fn free_bytes() -> Checked<usize> {
    let (mut free, mut total) = (0, 0);
    cu!(cuMemGetInfo_v2(&mut free, &mut total)).and(Ok(free))
}

pub fn reset_stack() -> Checked {
    const DEFAULT_BYTES: usize = 1 << 10;
    cu!(cuCtxSetLimit(sys::CUlimit::CU_LIMIT_STACK_SIZE, DEFAULT_BYTES))
}

impl Context {
    fn create() -> Checked<Self> {
        let (mut device, mut raw, mut name) = (0, null_mut(), [0u8; 256]);
        cu!(cuInit(0))?;
        cu!(cuDeviceGet(&mut device, 0))?;
        cu!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int - 1, device))?;
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned();
        // Waiting then takes CPU time, whose limit ends a worker whose kernel hangs.
        cu!(cuDevicePrimaryCtxSetFlags_v2(device, sys::CUctx_flags::CU_CTX_SCHED_SPIN as u32))?;
        cu!(cuDevicePrimaryCtxRetain(&mut raw, device))?;
        cu!(cuCtxSetCurrent(raw))?;
        if free_bytes()? < RESERVE_BYTES {
            cu!(cuDevicePrimaryCtxRelease_v2(device))?;
            return Err(Failure::Unsupported(format!(
                "the {name} has too little free memory for one more job"
            )));
        }
        let attribute = |which| {
            let mut value = 0;
            cu!(cuDeviceGetAttribute(&mut value, which, device)).and(Ok(value))
        };
        let processors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        Ok(Self {
            raw: raw as usize,
            name,
            capability: 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
                + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            threads: (processors * attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?).max(1)
                as usize,
            reaches_any_host_memory: attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)? != 0,
        })
    }

    /// For kernels whose stack the driver cannot size. It takes a quarter of the free memory at most, until it is reset.
    pub fn grow_stack(&self) -> Checked {
        let bytes = (free_bytes()? / 4 / self.threads).min(MOST_STACK_BYTES);
        cu!(cuCtxSetLimit(sys::CUlimit::CU_LIMIT_STACK_SIZE, bytes))
    }
}
