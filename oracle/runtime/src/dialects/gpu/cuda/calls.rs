//! Calls of NVIDIA's driver, and what its statuses mean.
//!
//! A newer driver has statuses that the bindings' enum lacks. So a function is called as one that returns a number.

use cudarc::driver::sys::CUresult::{self, *};

use crate::Subject;
use crate::gpu::driver::{Checked, Failure};

/// The type of a function of the bindings.
pub trait Declared {
    type Raw: Copy;
}

macro_rules! declared {
    ($(($($parameter:ident)*))*) => {$(
        impl<$($parameter),*> Declared for unsafe fn($($parameter),*) -> CUresult {
            type Raw = unsafe extern "C" fn($($parameter),*) -> u32;
        }
    )*};
}

declared!(() (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F G H I J K) (A B C D E F G H I J K L));

/// # Safety
///
/// The driver must be installed, and its function of this name must be declared so.
pub unsafe fn find<F: Declared>(_: F, name: &str) -> Checked<F::Raw> {
    // SAFETY: the caller's promise.
    let found = unsafe { cudarc::driver::sys::culib().get::<F::Raw>(name.as_bytes()) };
    found
        .map(|function| *function)
        .map_err(|_| Failure::Unsupported(format!("NVIDIA's driver has no {name}")))
}

/// Calls the driver.
macro_rules! cu {
    (@any $argument:expr) => { _ };
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let (declared, name): (unsafe fn($(cu!(@any $argument)),*) -> _, _) = (sys::$function, stringify!($function));
        // SAFETY: handles are live, by the contract of `Driver`, and each pointer is to a local or is the caller's.
        match unsafe { calls::find(declared, name) } {
            // SAFETY: as above.
            Ok(function) => calls::checked(name, unsafe { function($($argument),*) }),
            Err(missing) => Err(missing),
        }
    }};
}

/// Each with what is at fault. Whichever call comes next reports a kernel's.
const FAULTS: [(CUresult, Subject); 14] = [
    (CUDA_ERROR_INVALID_PTX, Subject::Ptx),
    (CUDA_ERROR_INVALID_VALUE, Subject::GpuCalls),
    (CUDA_ERROR_INVALID_HANDLE, Subject::GpuCalls),
    (CUDA_ERROR_NOT_FOUND, Subject::GpuCalls),
    (CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, Subject::GpuCalls),
    (CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, Subject::GpuCalls),
    (CUDA_ERROR_ILLEGAL_ADDRESS, Subject::Kernel),
    (CUDA_ERROR_ASSERT, Subject::Kernel),
    (CUDA_ERROR_HARDWARE_STACK_ERROR, Subject::Kernel),
    (CUDA_ERROR_ILLEGAL_INSTRUCTION, Subject::Kernel),
    (CUDA_ERROR_MISALIGNED_ADDRESS, Subject::Kernel),
    (CUDA_ERROR_INVALID_ADDRESS_SPACE, Subject::Kernel),
    (CUDA_ERROR_INVALID_PC, Subject::Kernel),
    (CUDA_ERROR_LAUNCH_FAILED, Subject::Kernel),
];

pub fn checked(function: &str, status: u32) -> Checked {
    // At the end of a process, the driver may go before the kernels are unloaded.
    if [CUDA_SUCCESS as u32, CUDA_ERROR_DEINITIALIZED as u32].contains(&status) {
        return Ok(());
    }
    let unknown = || format!("{function} fails with the status {status}");
    Err(match FAULTS.into_iter().find(|&(known, _)| known as u32 == status) {
        Some((known, Subject::Kernel)) => {
            Failure::Fault(Subject::Kernel, format!("a kernel fails with {known:?}"))
        }
        Some((known, subject)) => Failure::Fault(subject, format!("{function} fails with {known:?}")),
        // A module that is refused has not run.
        None if function.starts_with("cuModuleLoad") => Failure::Unsupported(unknown()),
        None => Failure::DriverError(unknown()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_of_a_newer_driver_is_no_fault_of_the_program_and_a_stack_error_is() {
        assert!(
            matches!(checked("cuStreamSynchronize", 913), Err(Failure::DriverError(why)) if why.ends_with("913"))
        );
        assert!(matches!(checked("cuStreamSynchronize", 714), Err(Failure::Fault(Subject::Kernel, _))));
    }
}
