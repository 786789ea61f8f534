//! The runtime as a shared library. It is set up by the environment, and complains on standard error.

use std::env;
use std::sync::atomic::{AtomicBool, Ordering};

use super::driver::{Checked, Failure};
use super::handles::Kind;
use super::{Device, GpuSettings, Slot, cuda, open_cuda};

/// The exit statuses of `mlir-hunt` for a finding, and for no judgement.
const FAULT_STATUS: i32 = 1;
const UNSUPPORTED_STATUS: i32 = 3;

static HAS_COMPLAINED: AtomicBool = AtomicBool::new(false);

pub fn configure() -> Checked<Slot> {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let bad = |name: &str, allowed: &str| Failure::Unsupported(format!("{name} must be {allowed}"));
    let is_heap_managed = match variable("MLIR_HUNT_MEMORY").as_str() {
        "" | "separate" => false,
        "managed" => true,
        _ => return Err(bad("MLIR_HUNT_MEMORY", "separate or managed")),
    };
    // Here nobody knows where the heap lies, so it cannot be registered.
    let cuda_reaches_memory = || !is_heap_managed || cuda::reaches_any_host_memory();
    let device = match variable("MLIR_HUNT_DEVICE").as_str() {
        "" | "auto" if open_cuda().is_ok() && cuda_reaches_memory() => Device::Cuda,
        "" | "auto" | "sim" => Device::Sim,
        "vulkan" => Device::Vulkan,
        "cuda" if open_cuda().is_err() || cuda_reaches_memory() => Device::Cuda,
        "cuda" => {
            return Err(bad(
                "MLIR_HUNT_DEVICE",
                "sim for managed memory: this GPU cannot reach what `malloc` returns",
            ));
        }
        _ => return Err(bad("MLIR_HUNT_DEVICE", "auto, sim, cuda or vulkan")),
    };
    let seed = env::var("MLIR_HUNT_SCHEDULE").map_or(Ok(0), |seed| seed.parse());
    let seed = seed.map_err(|_| bad("MLIR_HUNT_SCHEDULE", "a number"))?;
    // SAFETY: the function lasts as long as this library, whose unloading also runs it.
    unsafe { libc::atexit(at_exit) };
    Ok(Slot::Closed(GpuSettings { device, is_heap_managed, are_streams_eager: false }, seed))
}

/// Through C's buffer, which the other print helpers use.
pub fn print(text: &str) {
    // SAFETY: the format takes a length and that many bytes.
    unsafe { libc::printf(c"%.*s".as_ptr(), text.len() as i32, text.as_ptr()) };
}

pub fn complain(message: &str) {
    if !HAS_COMPLAINED.swap(true, Ordering::Relaxed) {
        eprintln!("mlir-hunt: {message}");
    }
}

pub fn give_up(failure: &Failure) -> ! {
    eprintln!("mlir-hunt: {}", failure.message());
    exit(if matches!(failure, Failure::Unsupported(_)) { UNSUPPORTED_STATUS } else { FAULT_STATUS })
}

fn exit(status: i32) -> ! {
    // SAFETY: both may be called anywhere. No exit handler runs, so none waits for the lock that the caller holds.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status)
    }
}

/// A leak may be the program's own, so it does not change the exit status. Modules may be unloaded after this.
extern "C" fn at_exit() {
    if let Slot::Open(gpu) = &*super::slot()
        && let Some(leak) = gpu.handles.leak(&[Kind::Stream, Kind::Event])
    {
        eprintln!("mlir-hunt: {leak}");
    }
    if HAS_COMPLAINED.load(Ordering::Relaxed) {
        exit(FAULT_STATUS);
    }
}
