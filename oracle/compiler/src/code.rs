//! A compiled program, ready for the JIT to link.

use std::ffi::CStr;

use serde::{Deserialize, Serialize};

use crate::protocol::Failure;

/// An array that we add to each program, with the address of each of its mutable globals.
pub const GLOBALS_TABLE: &CStr = c"mlir_hunt.globals";

/// LLVM's lists of constructors and of destructors, and the names under which we keep them to call them ourselves.
pub const HOOKS: [(&str, &CStr); 2] =
    [("llvm.global_ctors", c"mlir_hunt.constructors"), ("llvm.global_dtors", c"mlir_hunt.destructors")];

#[derive(Clone, Serialize, Deserialize)]
pub struct Code {
    pub object: Vec<u8>,
    pub result: MainResult,
    /// For each entry of the table of globals. Code without the table is linked again to reset them.
    pub global_sizes: Option<Vec<usize>>,
    /// The lengths of the two lists of hooks.
    pub hook_counts: [usize; 2],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum MainResult {
    Nothing,
    I32,
    I64,
    F32,
}

impl MainResult {
    pub fn missing() -> Failure {
        Failure::Unlinkable(
            "there is no `@main` that takes nothing and returns nothing, i32, i64 or f32".to_owned(),
        )
    }
}
