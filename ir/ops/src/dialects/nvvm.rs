//! The ops of `nvvm` that are looked for in lowered kernels.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "nvvm", ops: &[OPS], drift: &[] };

ops! {
    Barrier0 = "nvvm.barrier0" {}
    BlockIdY = "nvvm.read.ptx.sreg.ctaid.y", BlockIdZ = "nvvm.read.ptx.sreg.ctaid.z" { traits(Pure) }
    Redux = "nvvm.redux.sync" { operands(value: One, mask_and_clamp: One) }
    Shuffle = "nvvm.shfl.sync" { operands(thread_mask: One, value: One, offset: One, mask_and_clamp: One) }
}
