//! The part of the CUDA driver API that mlir-hunt calls, on the simulator. The tests load it as `libcuda.so`.
//!
//! It is strict where the driver is: nothing works without a current context, and a kernel's fault poisons that.
//! `STAND_IN_TROUBLE` makes it misbehave in a launch of exactly 13 threads: `hang`, `poison` or `skip`. With `full` it
//! has no free memory.

#![allow(unsafe_code, non_snake_case)]

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::slice::from_raw_parts;
use std::sync::{LazyLock, Mutex};

use cudarc::driver::sys::CUresult::*;
use cudarc::driver::sys::{CUdevice_attribute, CUlaunchAttributeID, CUlaunchConfig, CUresult};
use mlir_hunt_runtime::Subject;
use mlir_hunt_runtime::for_stand_in::{Driver, Failure, Launch, Simulator, TensorMap};

const CONTEXT: usize = 0xC0;
const UNLUCKY_BLOCK: [u32; 3] = [13, 1, 1];

/// Or the error that poisoned it.
static DEVICE: LazyLock<Mutex<Result<Simulator, CUresult>>> =
    LazyLock::new(|| Mutex::new(Ok(Simulator::new(2, false, false))));

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

fn in_context(act: impl FnOnce(&mut Simulator) -> Result<(), Failure>) -> CUresult {
    let mut device = DEVICE.lock().expect("no call panics");
    let simulator = match &mut *device {
        _ if CURRENT.get() != CONTEXT => return CUDA_ERROR_INVALID_CONTEXT,
        Err(poison) => return *poison,
        Ok(simulator) => simulator,
    };
    let (result, printed) = (act(simulator), simulator.take_output());
    // SAFETY: the format takes a length and that many bytes.
    unsafe { libc::printf(c"%.*s".as_ptr(), printed.len() as c_int, printed.as_ptr()) };
    match result {
        Ok(()) => CUDA_SUCCESS,
        Err(Failure::Unsupported(_) | Failure::DriverError(_)) => CUDA_ERROR_NOT_SUPPORTED,
        Err(Failure::Fault(Subject::GpuCalls, _)) => CUDA_ERROR_INVALID_VALUE,
        Err(Failure::Deadlock(_)) => hang(),
        Err(Failure::Fault(..)) => {
            *device = Err(CUDA_ERROR_ILLEGAL_ADDRESS);
            CUDA_ERROR_ILLEGAL_ADDRESS
        }
    }
}

fn hang() -> ! {
    loop {
        std::hint::spin_loop();
    }
}

unsafe fn launch(
    device: &mut Simulator,
    function: usize,
    launch: Launch,
    stream: usize,
    parameters: *mut *mut c_void,
) -> Result<(), Failure> {
    match std::env::var("STAND_IN_TROUBLE").ok().filter(|_| launch.block == UNLUCKY_BLOCK).as_deref() {
        Some("hang") => hang(),
        Some("poison") => Err(Failure::Fault(Subject::Kernel, String::new())),
        Some("skip") => Ok(()),
        // SAFETY: the caller passes the function's parameters.
        _ => unsafe { device.launch(function, launch, stream, parameters) },
    }
}

/// Exports functions whose bodies may follow the pointers that the API gives them. With `$device`, they need the context.
macro_rules! export {
    ($($name:ident($($parameter:ident: $ty:ty),*) $(with $device:ident)? => $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe)]
        unsafe extern "C" fn $name($($parameter: $ty),*) -> CUresult {
            // SAFETY: the caller keeps to the driver API.
            unsafe { export!(@body $($device)? => $body) }
        }
    )*};
    (@body => $body:expr) => {{ $body; CUDA_SUCCESS }};
    (@body $device:ident => $body:expr) => { in_context(|$device| $body) };
}

export! {
    cuInit(_flags: u32) => LazyLock::force(&DEVICE);
    cuDeviceGet(device: *mut c_int, ordinal: c_int) => *device = ordinal;
    cuDeviceGetName(name: *mut c_char, _room: c_int, _device: c_int) => libc::strcpy(name, c"stand-in".as_ptr());
    cuDeviceGetAttribute(value: *mut c_int, attribute: CUdevice_attribute, _device: c_int) =>
        *value = if attribute == CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR { 9 } else { 0 };
    cuDevicePrimaryCtxSetFlags_v2(_device: c_int, _flags: u32) => CURRENT.get();
    cuDevicePrimaryCtxRetain(context: *mut usize, _device: c_int) => *context = CONTEXT;
    cuCtxSetCurrent(context: usize) => CURRENT.set(context);
    cuDevicePrimaryCtxRelease_v2(_device: c_int) => CURRENT.set(0);
    cuMemGetInfo_v2(free: *mut usize, _total: *mut usize) =>
        *free = if std::env::var("STAND_IN_TROUBLE").is_ok_and(|it| it == "full") { 0 } else { 8 << 30 };
    cuTensorMapEncodeTiled(
        encoded: *mut [u8; TensorMap::BYTES], element: u32, rank: u32, address: u64, sizes: *const u64, strides: *const u64,
        tile: *const u32, _steps: *const u32, _interleave: u32, swizzle: u32, _promotion: u32, fill: u32
    ) => {
        let (rank, element_bytes) = (rank as usize, [1, 2, 4, 4, 8, 8, 2, 4, 8, 2][element as usize]);
        *encoded = TensorMap {
            address,
            sizes: from_raw_parts(sizes, rank).to_vec(),
            strides: [&[element_bytes], from_raw_parts(strides, rank - 1)].concat(),
            tile: from_raw_parts(tile, rank).iter().map(|&size| size.into()).collect(),
            span: 16 << swizzle,
            fills_with_nan: fill != 0,
        }
        .encode()
    };
    cuCtxSetLimit(_limit: u32, _value: usize) with _device => Ok(());
    cuCtxSynchronize() with device => device.unload(0);

    cuModuleLoadDataEx(module: *mut usize, ptx: *const c_char) with device =>
        device.load_ptx(CStr::from_ptr(ptx), 0).map(|loaded| *module = loaded);
    cuModuleUnload(module: usize) with device => device.unload(module);
    cuModuleGetFunction(function: *mut usize, module: usize, name: *const c_char) with device =>
        device.function(module, CStr::from_ptr(name)).map(|found| *function = found);
    cuFuncSetAttribute(_function: usize, _attribute: u32, _value: c_int) with _device => Ok(());
    cuLaunchKernel(
        function: usize, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32,
        dynamic_shared_bytes: u32, stream: usize, parameters: *mut *mut c_void
    ) with device => {
        let sizes = Launch { grid: [gx, gy, gz], cluster: None, block: [bx, by, bz], dynamic_shared_bytes };
        launch(device, function, sizes, stream, parameters)
    };
    cuLaunchKernelEx(given: &CUlaunchConfig, function: usize, parameters: *mut *mut c_void) with device => {
        let attributes = from_raw_parts(given.attrs, given.numAttrs as usize);
        let cluster = attributes.iter().find(|it| it.id == CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
        let sizes = Launch {
            grid: [given.gridDimX, given.gridDimY, given.gridDimZ],
            cluster: cluster.map(|it| it.value.clusterDim).map(|sizes| [sizes.x, sizes.y, sizes.z]),
            block: [given.blockDimX, given.blockDimY, given.blockDimZ],
            dynamic_shared_bytes: given.sharedMemBytes,
        };
        launch(device, function, sizes, given.hStream as usize, parameters)
    };

    cuStreamCreate(stream: *mut usize, _flags: u32) with device => device.create_stream().map(|made| *stream = made);
    cuStreamDestroy_v2(stream: usize) with device => device.destroy_stream(stream);
    cuStreamSynchronize(stream: usize) with device => device.synchronise_stream(stream);
    cuStreamWaitEvent(stream: usize, event: usize, _flags: u32) with device => device.wait_for_event(stream, event);
    cuEventCreate(event: *mut usize, _flags: u32) with device => device.create_event().map(|made| *event = made);
    cuEventDestroy_v2(event: usize) with device => device.destroy_event(event);
    cuEventRecord(event: usize, stream: usize) with device => device.record_event(event, stream);
    cuEventSynchronize(event: usize) with device => device.synchronise_event(event);

    cuMemAlloc_v2(address: *mut u64, size: usize) with device => device.allocate(size, false).map(|made| *address = made);
    cuMemAllocManaged(address: *mut u64, size: usize, _flags: u32) with device =>
        device.allocate(size, true).map(|made| *address = made);
    cuMemFree_v2(address: u64) with device => device.free(address);
    cuMemHostRegister_v2(address: u64, size: usize, _flags: u32) with device => device.register(address, size);
    cuMemHostUnregister(address: u64) with device => device.unregister(address);
    cuMemcpyAsync(target: u64, source: u64, size: usize, stream: usize) with device =>
        device.copy(target, source, size, stream);
    cuMemsetD16Async(target: u64, value: u16, count: usize, stream: usize) with device =>
        device.fill(target, &value.to_le_bytes(), count, stream);
    cuMemsetD32Async(target: u64, value: u32, count: usize, stream: usize) with device =>
        device.fill(target, &value.to_le_bytes(), count, stream);
}
