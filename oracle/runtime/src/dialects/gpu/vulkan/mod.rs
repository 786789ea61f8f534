//! Runs SPIR-V on this machine's Vulkan driver, which is loaded when it is first needed.
//!
//! Argument N of a kernel is the storage buffer at set 0 and binding N, also if it is a scalar. A memref comes as a bare
//! pointer. Buffers are copied in before a dispatch and out after it, so the driver sees no other memory of the program.

mod device;
mod dispatch;
mod reflection;

use std::ffi::CStr;
use std::io::Write;
use std::process::Command;

pub use self::device::open_vulkan;
use self::dispatch::Binding;
use self::reflection::{Interface, Parameter};
use super::driver::{Checked, Failure};
use crate::Subject;

const VALIDATOR: &str = "spirv-val";

/// A module that is valid.
pub struct Shader {
    words: Vec<u32>,
    interface: Interface,
}

/// A driver may do anything with a module that is not valid.
fn validate(bytes: &[u8]) -> Checked {
    let run = || {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(bytes)?;
        Command::new(VALIDATOR).args(["--target-env", "vulkan1.2"]).arg(file.path()).output()
    };
    let output = run().map_err(|error| Failure::Unsupported(format!("cannot run {VALIDATOR}: {error}")))?;
    let said = String::from_utf8_lossy(&output.stderr);
    // It begins with `error: line N:`.
    match said.trim().splitn(3, ": ").collect::<Vec<_>>()[..] {
        _ if output.status.success() => Ok(()),
        ["error", _, why] => Err(Failure::Fault(
            Subject::Spirv,
            format!("{VALIDATOR} refuses the SPIR-V: {}", without_opcode(why)),
        )),
        _ => Err(Failure::Unsupported(format!("{VALIDATOR} fails: {said}"))),
    }
}

/// Some complaints begin with an opcode, which would make a finding of each. The next line has the whole instruction.
fn without_opcode(complaint: &str) -> &str {
    let is_opcode =
        |head: &str| head.rsplit("] ").next().is_some_and(|word| word.chars().all(char::is_alphanumeric));
    complaint.split_once(": ").filter(|(head, _)| is_opcode(head)).map_or(complaint, |(_, rest)| rest)
}

impl Shader {
    pub const MAGIC_NUMBER: u32 = 0x0723_0203;

    pub fn load(bytes: &[u8]) -> Checked<Self> {
        validate(bytes)?;
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        let interface = Interface::of(&words);
        if interface.entry_points.len() > 1 {
            return Err(Failure::Unsupported("a module of SPIR-V has several kernels".to_owned()));
        }
        Ok(Self { words, interface })
    }

    pub fn has_entry_point(&self, name: &CStr) -> bool {
        self.interface.entry_points.iter().any(|own| **own == *name)
    }

    /// A parameter that the kernel does not use has none.
    pub fn parameter_sizes(&self) -> Vec<usize> {
        let parameters = &self.interface.parameters;
        let size = |binding| match parameters.get(&binding) {
            Some(Parameter::Pointer) => size_of::<u64>(),
            Some(&Parameter::Value { bytes }) => bytes,
            None => 0,
        };
        (0..parameters.last_key_value().map_or(0, |(last, _)| last + 1)).map(size).collect()
    }

    /// `locate` gives the bytes from an address to the end of its allocation.
    pub fn dispatch(
        &self,
        name: &CStr,
        grid: [u32; 3],
        arguments: &[Vec<u8>],
        locate: impl Fn(u64) -> Option<*mut [u8]>,
    ) -> Checked {
        let device = device::device()?;
        device.check(&self.interface, grid)?;
        let mut values = arguments.to_vec();
        let bind = |(&number, parameter): (&u32, &Parameter)| {
            let argument = &mut values[number as usize];
            let bytes = match (parameter, argument.first_chunk()) {
                (Parameter::Pointer, Some(&address)) => locate(u64::from_le_bytes(address)),
                _ => Some(std::ptr::from_mut(&mut argument[..])),
            };
            bytes
                .map(|bytes| Binding { number, bytes })
                .ok_or_else(|| Failure::Fault(Subject::Kernel, super::IS_GIVEN_HOST_MEMORY.to_owned()))
        };
        let bindings: Vec<Binding> = self.interface.parameters.iter().map(bind).collect::<Checked<_>>()?;
        // SAFETY: each binding is of a live allocation or of `values`, and nothing else runs meanwhile.
        unsafe { dispatch::run(device, &self.words, name, grid, &bindings) }
    }
}
