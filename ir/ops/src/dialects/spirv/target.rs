//! The description of a SPIR-V target, and what ties a converted kernel to its `gpu.module`.

use mlir_hunt_ir::{Attribute, Module, Op};

use super::ModuleOp;
use crate::arith::AtomicRMWKind;
use crate::{OpExt, gpu};

const TARGET_ENV: &str = "spirv.target_env";
const ENTRY_POINT_ABI: &str = "spirv.entry_point_abi";
/// What `convert-gpu-to-spirv` puts before the name of a `gpu.module`.
const CONVERTED_PREFIX: &str = "__spv__";

/// Integers and floats of all widths, and arithmetic and shuffles in subgroups.
const CAPABILITIES: [&str; 13] = [
    "Shader",
    "Int8",
    "Int16",
    "Int64",
    "Int64Atomics",
    "Float16",
    "Float64",
    "StorageBuffer8BitAccess",
    "StorageBuffer16BitAccess",
    "GroupNonUniform",
    "GroupNonUniformArithmetic",
    "GroupNonUniformShuffle",
    "GroupNonUniformShuffleRelative",
];

/// The kinds of `memref.atomic_rmw` that have a conversion.
pub const CONVERTED_ATOMICS: [AtomicRMWKind; 7] = {
    use AtomicRMWKind::*;
    [Addi, Andi, Ori, Maxs, Maxu, Mins, Minu]
};

/// What a program says of the Vulkan device that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub subgroup_size: i64,
}

impl Target {
    /// `None` if the program is not for SPIR-V.
    pub fn of(program: &Module) -> Option<Self> {
        /// That of `#spirv.resource_limits<>`.
        const DEFAULT_SUBGROUP_SIZE: i64 = 32;
        let modules = || program.body().iter().filter_map(Op::view::<gpu::ModuleOp>);
        let attached =
            modules().flat_map(|it| it.targets().into_iter().flatten()).filter(|it| is_environment(it));
        let stated = program.root.attribute(TARGET_ENV).into_iter().chain(attached).next();
        let mut kernels = modules().flat_map(|it| it.body().blocks.iter().flat_map(|block| &block.ops));
        (stated.is_some() || kernels.any(|it| it.attribute(ENTRY_POINT_ABI).is_some())).then(|| {
            let size = stated.and_then(|it| {
                numbers_after(it, " subgroup_size = ").or(numbers_after(it, "<subgroup_size = "))
            });
            Self { subgroup_size: size.and_then(|it| it.first().copied()).unwrap_or(DEFAULT_SUBGROUP_SIZE) }
        })
    }

    /// Describes it, with all the capabilities that generated kernels need.
    pub fn attach(self, module: &mut Op) {
        const EXTENSIONS: &str =
            "SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage";
        let limits = format!("#spirv.resource_limits<subgroup_size = {}>", self.subgroup_size);
        let features = format!("#spirv.vce<v1.3, [{}], [{EXTENSIONS}]>", CAPABILITIES.join(", "));
        module
            .attributes
            .set(TARGET_ENV, Attribute::opaque(&format!("#{TARGET_ENV}<{features}, api=Vulkan, {limits}>")));
    }
}

pub fn has_all_capabilities(module: &Op) -> bool {
    environment(module).is_some_and(|it| CAPABILITIES.iter().all(|wanted| it.to_string().contains(wanted)))
}

fn is_environment(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Opaque(text) if text[1..].starts_with(TARGET_ENV))
}

/// The module's own, which holds for all its kernels.
pub fn environment(module: &Op) -> Option<&Attribute> {
    module.attribute(TARGET_ENV)
}

/// One number, or a list of them.
fn numbers_after(attribute: &Attribute, key: &str) -> Option<Vec<i64>> {
    let Attribute::Opaque(text) = attribute else { return None };
    let list = text.split_once(key)?.1.split([']', '>']).next()?.trim_start_matches('[');
    Some(list.split(", ").map_while(|number| number.parse().ok()).collect())
}

pub fn set_workgroup_size(kernel: &mut Op, [x, y, z]: [i64; 3]) {
    let text = format!("#{ENTRY_POINT_ABI}<workgroup_size = [{x}, {y}, {z}]>");
    kernel.attributes.set(ENTRY_POINT_ABI, Attribute::opaque(&text));
}

pub fn workgroup_size(kernel: &Op) -> Option<Vec<i64>> {
    numbers_after(kernel.attribute(ENTRY_POINT_ABI)?, "workgroup_size = ")
}

/// Whether `op` is the `spirv.module` that was made of this `gpu.module`.
pub fn is_conversion_of(op: &Op, kernels: &Op) -> bool {
    op.isa::<ModuleOp>()
        && op.symbol_name().and_then(|it| it.strip_prefix(CONVERTED_PREFIX)) == kernels.symbol_name()
}
