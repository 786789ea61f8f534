//! A simulator for the PTX that LLVM emits, after NVIDIA's PTX ISA.
//!
//! Each instruction is decoded once, into a closure over slots of a register file. A modifier or an opcode that is
//! not known makes the instruction [`Error::Unsupported`] when a thread reaches it. Blocks run one after another.
//! The threads of a block run in a seeded order, each until it must wait, so a missing barrier shows as a wrong value.
//!
//! Memory is sequentially consistent, so a missing fence is never seen. Nothing is timed.

mod block;
mod instructions;
mod launch;
mod memory;
mod number;
mod parse;
mod system_calls;
mod tensor_map;
mod thread;
mod types;

use crate::instructions::Instruction;
pub use crate::launch::Launch;
pub use crate::tensor_map::TensorMap;
use crate::thread::SlotInit;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the simulator does not support {0}")]
    Unsupported(String),
    /// No device could load the module.
    #[error("a kernel calls `{0}`, which nothing defines{hint}", hint = if .0.starts_with("__nv_") { " without libdevice" } else { "" })]
    Unlinkable(String),
    /// No assembler would take the text. The second line of the message quotes it.
    #[error("invalid PTX: {0}")]
    Invalid(String),
    /// The code does what the ISA forbids. Any further lines of the message quote the PTX.
    #[error("{0}")]
    Fault(String),
    #[error("deadlock: threads of a block wait for each other at different places")]
    Deadlock,
}

/// An argument of `printf`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Printed {
    Integer(u64),
    Float(f64),
}

/// What lies outside the processor.
pub trait Host {
    /// Global memory, or why a kernel may not touch it.
    fn memory(&mut self, address: u64, size: usize) -> Result<&mut [u8], &'static str>;
    fn print(&mut self, text: &str);
    /// `conversion` is one of C's, such as `%08llx`, that takes this kind of number.
    fn print_number(&mut self, conversion: &str, number: Printed);
}

/// A loaded module, with the present contents of its variables.
#[derive(Default)]
pub struct Module {
    functions: Vec<Function>,
    shared: Vec<SharedVariable>,
    /// The `.global` and `.const` variables, and after them the heap of the device's `malloc`.
    data: Vec<u8>,
}

/// A kernel of some module.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(usize);

#[derive(Default)]
struct Function {
    name: String,
    is_kernel: bool,
    /// Empty for a declaration.
    code: Vec<Instruction>,
    /// What each slot holds at first. Constants and labels have slots too.
    slots: Vec<u64>,
    /// The slots whose first value depends on the thread or the call.
    slot_inits: Vec<(usize, SlotInit)>,
    parameters: Vec<Extent>,
    results: Vec<Extent>,
    frame_bytes: usize,
    max_threads: Option<u64>,
    required_block: Option<[u32; 3]>,
    required_cluster: Option<[u32; 3]>,
}

/// Where a `.param` variable lies in its function's frame.
#[derive(Clone, Copy)]
struct Extent {
    offset: usize,
    size: usize,
}

struct SharedVariable {
    /// `None` for the dynamic shared memory.
    size: Option<usize>,
    alignment: usize,
    /// The kernel in which it is declared.
    kernel: Option<usize>,
}

impl Module {
    pub fn kernel(&self, name: &str) -> Option<Kernel> {
        let is_it = |function: &Function| function.is_kernel && function.name == name;
        self.functions.iter().position(is_it).map(Kernel)
    }

    /// The bytes that each of its parameters takes.
    pub fn parameter_sizes(&self, kernel: Kernel) -> impl Iterator<Item = usize> {
        self.functions[kernel.0].parameters.iter().map(|parameter| parameter.size)
    }
}
