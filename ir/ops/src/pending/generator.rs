//! Additions for the generator, to be moved to their dialects.

use mlir_hunt_ir::{Attribute, Op, Region};

use crate::acc::{ClauseDefaultValue, Kernels, Parallel, Serial};
use crate::gpu::CONTAINER_MODULE;
use crate::kinds::*;

// acc

interfaces! {
    /// Its operands differ between the three, and are left to [`Clauses`](crate::acc::Clauses).
    ComputeConstruct: Kernels, Parallel, Serial {
        properties(default_attr = "defaultAttr": ClauseDefaultValue, combined = "combined": Unit)
    }
}

/// Sets the region of a compute or data construct, or of a loop.
pub fn with_body(mut construct: Op, body: Region) -> Op {
    construct.regions = vec![body];
    construct
}

// gpu

/// Allows `gpu.launch_func` in a module.
pub fn mark_as_container(module: &mut Op) {
    module.attributes.set(CONTAINER_MODULE, Attribute::Unit);
}
