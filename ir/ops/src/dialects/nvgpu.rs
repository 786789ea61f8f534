//! `nvgpu`, without the ops of sparse matrices.

use mlir_hunt_ir::Type;

use crate::kinds::*;
use crate::{Dialect, Drift, Keyword};

pub const DIALECT: Dialect = Dialect {
    namespace: "nvgpu",
    ops: &[OPS],
    drift: &[&[Drift::Probe("%r = nvgpu.device_async_create_group")]],
};

keywords! {
    Swizzle { None = "none", Bytes32 = "swizzle_32b", Bytes64 = "swizzle_64b", Bytes128 = "swizzle_128b" }
}

ops! {
    AsyncCopy = "nvgpu.device_async_copy" {
        operands(dst: One, dst_indices: Variadic, src: One, src_indices: Variadic, src_elements: Optional)
        properties(dst_elements = "dstElements": Index, bypass_l1 = "bypassL1": Unit)
    }
    AsyncCreateGroup = "nvgpu.device_async_create_group" { operands(tokens: Variadic) }
    AsyncWait = "nvgpu.device_async_wait" { operands(token: One) properties(num_groups = "numGroups": I32) }
    BarrierArrive = "nvgpu.mbarrier.arrive" { operands(barriers: One, id: One) }
    BarrierArriveExpecting = "nvgpu.mbarrier.arrive.expect_tx" {
        operands(barriers: One, bytes: One, id: One, predicate: Optional)
    }
    BarrierArriveEarly = "nvgpu.mbarrier.arrive.nocomplete" { operands(barriers: One, id: One, count: One) }
    BarrierCreate = "nvgpu.mbarrier.create" {}
    BarrierInit = "nvgpu.mbarrier.init" { operands(barriers: One, count: One, id: One, predicate: Optional) }
    BarrierTest = "nvgpu.mbarrier.test.wait" { operands(barriers: One, token: One, id: One) }
    BarrierWait = "nvgpu.mbarrier.try_wait.parity" { operands(barriers: One, parity: One, ticks: One, id: One) }
    LdMatrix = "nvgpu.ldmatrix" {
        operands(memref: One, indices: Variadic)
        properties(transpose = "transpose": Bool, num_tiles = "numTiles": I32)
    }
    MmaSync = "nvgpu.mma.sync" {
        traits(Pure)
        operands(a: One, b: One, c: One)
        properties(shape = "mmaShape": Integers, tf32_enabled = "tf32Enabled": Unit)
    }
    TmaCreateDescriptor = "nvgpu.tma.create.descriptor" { operands(tensor: One, box_dimensions: Variadic) }
    TmaLoad = "nvgpu.tma.async.load" {
        operands(
            dst: One,
            barriers: One,
            descriptor: One,
            coordinates: Variadic,
            id: One,
            multicast_mask: Optional,
            predicate: Optional
        )
    }
    TmaPrefetch = "nvgpu.tma.prefetch.descriptor" { operands(descriptor: One, predicate: Optional) }
    WarpgroupDescriptor = "nvgpu.warpgroup.generate.descriptor" { operands(tensor: One, tensor_map: One) }
    WarpgroupInit = "nvgpu.warpgroup.mma.init.accumulator" {}
    WarpgroupMma = "nvgpu.warpgroup.mma" {
        operands(a: One, b: One, c: One)
        properties(wait_group = "waitGroup": I64, transpose_a = "transposeA": Unit, transpose_b = "transposeB": Unit)
    }
    WarpgroupStore = "nvgpu.warpgroup.mma.store" { operands(matrix: One, memref: One) }
}

impl Swizzle {
    /// The bytes of the rows in which pieces of 16 bytes change places.
    pub fn span(self) -> i64 {
        16 << self.position()
    }
}

/// `!nvgpu.tensormap.descriptor`, without interleaving.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorMapType {
    pub tile: Type,
    pub swizzle: Swizzle,
    pub fills_with_nan: bool,
}

impl TensorMapType {
    pub fn of(ty: &Type) -> Option<Self> {
        parameter(ty, "interleave").filter(|it| *it == "none")?;
        let (tile, swizzle) =
            (parameter(ty, "tensor")?.parse().ok()?, Swizzle::named(parameter(ty, "swizzle")?)?);
        Some(Self { tile, swizzle, fills_with_nan: parameter(ty, "oob")? == "nan" })
    }

    pub fn to_type(&self) -> Type {
        let (tile, swizzle, oob) =
            (&self.tile, self.swizzle.keyword(), if self.fills_with_nan { "nan" } else { "zero" });
        let parameters =
            format!("tensor = {tile}, swizzle = {swizzle}, l2promo = none, oob = {oob}, interleave = none");
        Type::opaque(&format!("!nvgpu.tensormap.descriptor<{parameters}>"))
    }
}

/// The text of `name = …` in a type.
fn parameter<'t>(ty: &'t Type, name: &str) -> Option<&'t str> {
    let Type::Opaque(text) = ty else { return None };
    let (rest, mut depth) = (text.split_once(&format!("{name} = "))?.1, 0);
    let end = rest.find(|next| {
        depth += i32::from(next == '<') - i32::from(next == '>');
        depth < 0 || depth == 0 && next == ','
    })?;
    Some(&rest[..end])
}

pub fn copy_token_type() -> Type {
    Type::opaque("!nvgpu.device.async.token")
}

pub fn barrier_token_type() -> Type {
    Type::opaque("!nvgpu.mbarrier.token")
}

pub fn barriers_type(count: i64) -> Type {
    let count = if count == 1 { String::new() } else { format!(", num_barriers = {count}") };
    Type::opaque(&format!("!nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>{count}>"))
}

pub fn barrier_count(ty: &Type) -> Option<u32> {
    parameter(ty, "num_barriers").map_or(Some(1), |count| count.parse().ok())
}

pub fn warpgroup_descriptor_type(tile: &Type) -> Type {
    Type::opaque(&format!("!nvgpu.warpgroup.descriptor<tensor = {tile}>"))
}

pub fn accumulator_type(whole: &Type) -> Type {
    Type::opaque(&format!("!nvgpu.warpgroup.accumulator<fragmented = {whole}>"))
}

/// The vector that all threads of a warpgroup hold together.
pub fn whole_of_accumulator(ty: &Type) -> Option<Type> {
    parameter(ty, "fragmented")?.parse().ok()
}
