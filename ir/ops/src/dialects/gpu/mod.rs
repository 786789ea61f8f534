//! `gpu`.

mod known_sizes;
mod launch;
mod matrix;

use mlir_hunt_ir::{Attribute, Op, Type, Value};

pub use self::known_sizes::{KnownSize, SIZE_PROMISES, known_sizes};
pub use self::launch::*;
pub use self::matrix::*;
use crate::kinds::*;
use crate::{Dialect, Drift};
use crate::{Keyword, definition};

pub const DIALECT: Dialect =
    Dialect { namespace: "gpu", ops: &[OPS, launch::OPS, matrix::OPS], drift: &[DRIFT, launch::DRIFT] };

keywords! {
    AddressSpace = "#gpu.address_space<" { Global = "global", Workgroup = "workgroup", Private = "private" }
    AllReduceOperation = "#gpu<all_reduce_op " {
        Add = "add", Mul = "mul", Minui = "minui", Minsi = "minsi", Minnumf = "minnumf", Maxui = "maxui",
        Maxsi = "maxsi", Maxnumf = "maxnumf", And = "and", Or = "or", Xor = "xor", Minimumf = "minimumf",
        Maximumf = "maximumf"
    }
    Dimension = "#gpu<dim " { X = "x", Y = "y", Z = "z" }
    ShuffleMode = "#gpu<shuffle_mode " { Xor = "xor", Up = "up", Down = "down", Idx = "idx" }
    BroadcastType = "#gpu<broadcast " {
        FirstActiveLane = "first_active_lane", SpecificLane = "specific_lane"
    }
}

ops! {
    AllReduce = "gpu.all_reduce" {
        traits(IsolatedFromAbove)
        operands(value: One)
        properties(operation = "op": AllReduceOperation, uniform = "uniform": Unit)
        regions(body)
    }
    Alloc = "gpu.alloc" {
        operands(async_dependencies: Variadic, dynamic_sizes: Variadic, symbol_operands: Variadic)
        properties(host_shared = "hostShared": Unit)
    }
    Barrier = "gpu.barrier" {}
    Binary = "gpu.binary" {
        traits(Symbol)
        properties(
            sym_name = "sym_name": Text, offloading_handler = "offloadingHandler": Any,
            objects = "objects": Array
        )
    }
    BlockDim = "gpu.block_dim", BlockId = "gpu.block_id", ClusterBlockId = "gpu.cluster_block_id",
    ClusterDim = "gpu.cluster_dim", ClusterDimBlocks = "gpu.cluster_dim_blocks",
    ClusterId = "gpu.cluster_id", GlobalId = "gpu.global_id", GridDim = "gpu.grid_dim",
    ThreadId = "gpu.thread_id" as IdOrSize {
        traits(Pure)
        properties(dimension = "dimension": Dimension, upper_bound = "upper_bound": Index)
    }
    Dealloc = "gpu.dealloc" { operands(async_dependencies: Variadic, memref: One) }
    DynamicSharedMemory = "gpu.dynamic_shared_memory" { traits(Pure) }
    HostRegister = "gpu.host_register", HostUnregister = "gpu.host_unregister" as HostRegistration {
        operands(value: One)
    }
    LaneId = "gpu.lane_id", NumSubgroups = "gpu.num_subgroups", SubgroupId = "gpu.subgroup_id",
    SubgroupSize = "gpu.subgroup_size" as SubgroupIdOrSize {
        traits(Pure)
        properties(upper_bound = "upper_bound": Index)
    }
    Memcpy = "gpu.memcpy" { operands(async_dependencies: Variadic, dst: One, src: One) }
    Memset = "gpu.memset" { operands(async_dependencies: Variadic, dst: One, value: One) }
    ModuleOp = "gpu.module" {
        traits(IsolatedFromAbove, NoTerminator, Symbol, SymbolTable)
        properties(
            sym_name = "sym_name": Text, targets = "targets": Array,
            offloading_handler = "offloadingHandler": Any
        )
        regions(body)
    }
    Printf = "gpu.printf" { operands(args: Variadic) properties(format = "format": Text) }
    Return = "gpu.return" { traits(Pure, Terminator) operands(arguments: Variadic) }
    Rotate = "gpu.rotate" {
        traits(Pure)
        operands(value: One)
        properties(offset = "offset": I32, width = "width": I32)
    }
    SetDefaultDevice = "gpu.set_default_device" { operands(dev_index: One) }
    Shuffle = "gpu.shuffle" {
        traits(Pure)
        operands(value: One, offset: One, width: One)
        properties(mode = "mode": ShuffleMode)
    }
    SubgroupBroadcast = "gpu.subgroup_broadcast" {
        traits(Elementwise)
        operands(src: One, lane: Optional)
        properties(broadcast_type = "broadcast_type": BroadcastType)
    }
    SubgroupReduce = "gpu.subgroup_reduce" {
        operands(value: One)
        properties(
            operation = "op": AllReduceOperation, uniform = "uniform": Unit,
            cluster_size = "cluster_size": I32, cluster_stride = "cluster_stride": I32
        )
    }
    Terminator = "gpu.terminator" { traits(Pure, Terminator) }
    Wait = "gpu.wait" { operands(async_dependencies: Variadic) }
    WarpExecuteOnLane0 = "gpu.warp_execute_on_lane_0" {
        operands(laneid: One, args: Variadic)
        properties(warp_size = "warp_size": I64)
        regions(warp_region)
    }
    Yield = "gpu.yield" { traits(Pure, Terminator) operands(values: Variadic) }
}

/// The attribute of a module in which `gpu.launch_func` may stand.
pub const CONTAINER_MODULE: &str = "gpu.container_module";

/// The attribute of a function that can be launched.
pub const KERNEL: &str = "gpu.kernel";

pub fn token_type() -> Type {
    Type::opaque("!gpu.async.token")
}

/// The tokens that an op waits for. `None` if it is of no kind that can be asynchronous.
pub fn async_dependencies(op: &Op) -> Option<&[Value]> {
    op.operands.get(definition(&op.name)?.operand_range(op, "async_dependencies")?)
}

pub fn is_token(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(text) if &**text == "!gpu.async.token")
}

/// Whether a memref lies in the workgroup's address space, by its name or by NVVM's number for it.
pub fn is_workgroup_memory(ty: &Type) -> bool {
    let is_it = |space: &Attribute| {
        space.as_integer() == Some(3) || space.keywords().eq([AddressSpace::Workgroup.keyword()])
    };
    ty.shaped().is_some_and(|shaped| shaped.parameters.iter().any(is_it))
}

/// Allows `gpu.launch_func` in a module.
pub fn mark_as_container(module: &mut Op) {
    module.attributes.set(CONTAINER_MODULE, Attribute::Unit);
}

const DRIFT: &[Drift] =
    &[Drift::Probe("gpu.wait"), Drift::Promise { op: Barrier::NAME, property: "address_spaces" }];
