//! `bufferization`.

use crate::Dialect;
use crate::kinds::*;

pub const DIALECT: Dialect = Dialect { namespace: "bufferization", ops: &[OPS], drift: &[] };

/// On an allocation that the deallocation passes are to leave alone.
pub const MANUAL_DEALLOCATION: &str = "bufferization.manual_deallocation";

ops! {
    AllocTensor = "bufferization.alloc_tensor" {
        operands(dynamic_sizes: Variadic, copy: Optional, size_hint: Optional)
    }
    CloneBuffer = "bufferization.clone" { operands(input: One) }
    Dealloc = "bufferization.dealloc" { operands(memrefs: Variadic, conditions: Variadic, retained: Variadic) }
    DeallocTensor = "bufferization.dealloc_tensor" { operands(tensor: One) }
    MaterializeInDestination = "bufferization.materialize_in_destination" {
        operands(source: One, dest: One)
        properties(restrict = "restrict": Unit, writable = "writable": Unit)
    }
    ToBuffer = "bufferization.to_buffer" {
        traits(Pure)
        operands(tensor: One)
        properties(read_only = "read_only": Unit)
    }
    ToTensor = "bufferization.to_tensor" {
        operands(buffer: One)
        properties(restrict = "restrict": Unit, writable = "writable": Unit)
    }
}
