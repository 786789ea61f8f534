//! What the entry points need of a device. The meanings are those of the CUDA driver API.

use std::ffi::{CStr, c_void};

use mlir_hunt_ptx::{Error, Launch, TensorMap};

use crate::Subject;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Fault(Subject, String),
    Deadlock(String),
    Unsupported(String),
    /// One that we do not know, and that may be a lasting one.
    DriverError(String),
}

pub type Checked<T = ()> = Result<T, Failure>;

/// Handles are the driver's own, live and of the right kind.
pub trait Driver: Send {
    /// Comes before each call, which may be from any thread.
    fn attach_thread(&mut self) -> Checked {
        Ok(())
    }

    fn load_ptx(&mut self, ptx: &CStr, opt_level: i32) -> Checked<usize>;
    /// # Safety
    ///
    /// `image` must be a cubin, a fat binary, or SPIR-V of this size.
    unsafe fn load_binary(&mut self, image: *const c_void, size: usize) -> Checked<usize>;
    fn unload(&mut self, module: usize) -> Checked;
    fn function(&mut self, module: usize, name: &CStr) -> Checked<usize>;
    /// # Safety
    ///
    /// `parameters` must hold a pointer to the value of each of the function's parameters.
    unsafe fn launch(
        &mut self,
        function: usize,
        launch: Launch,
        stream: usize,
        parameters: *mut *mut c_void,
    ) -> Checked;

    fn create_stream(&mut self) -> Checked<usize>;
    /// Its work goes on.
    fn destroy_stream(&mut self, stream: usize) -> Checked;
    fn synchronise_stream(&mut self, stream: usize) -> Checked;
    fn create_event(&mut self) -> Checked<usize>;
    fn destroy_event(&mut self, event: usize) -> Checked;
    fn record_event(&mut self, event: usize, stream: usize) -> Checked;
    fn wait_for_event(&mut self, stream: usize, event: usize) -> Checked;
    fn synchronise_event(&mut self, event: usize) -> Checked;

    /// `size` is not zero.
    fn allocate(&mut self, size: usize, is_managed: bool) -> Checked<u64>;
    /// It waits for the work that uses the memory.
    fn free(&mut self, address: u64) -> Checked;
    fn register(&mut self, address: u64, size: usize) -> Checked;
    fn unregister(&mut self, address: u64) -> Checked;
    /// # Safety
    ///
    /// A side that is host memory must stay valid until the copy is done.
    unsafe fn copy(&mut self, target: u64, source: u64, size: usize, stream: usize) -> Checked;
    /// Repeats a pattern of two or four bytes.
    fn fill(&mut self, target: u64, pattern: &[u8], count: usize, stream: usize) -> Checked;

    /// `element` is its `CUtensorMapDataType`.
    fn encode_tensor_map(&mut self, map: &TensorMap, element: u32) -> Checked<[u8; TensorMap::BYTES]>;

    /// What kernels have printed since this was last asked.
    fn take_output(&mut self) -> String;
}

impl Failure {
    pub fn message(&self) -> &str {
        let (Self::Fault(_, message)
        | Self::Deadlock(message)
        | Self::Unsupported(message)
        | Self::DriverError(message)) = self;
        message
    }
}

/// A fault in how the host calls the runtime.
pub fn misuse<T>(message: impl Into<String>) -> Checked<T> {
    Err(Failure::Fault(Subject::GpuCalls, message.into()))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Fault(message) => Self::Fault(Subject::Kernel, message),
            Error::Invalid(_) => Self::Fault(Subject::Ptx, error.to_string()),
            Error::Deadlock => Self::Deadlock(error.to_string()),
            Error::Unsupported(_) | Error::Unlinkable(_) => Self::Unsupported(error.to_string()),
        }
    }
}
