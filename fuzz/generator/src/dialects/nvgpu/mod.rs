//! `nvgpu`, in kernels that [stand alone](super::gpu::bench).

mod barriers;
mod copies;
mod fragments;
mod tiles;

use super::gpu::contractions;
use super::gpu::product::F32;
use crate::Generator;
use crate::dialect::Dialect;
use crate::production::on_host;

features! {
    NVGPU_FRAGMENTS = "nvgpu-fragments", 8 in 8;
    NVGPU_CONTRACTIONS = "nvgpu-contractions", 6 in 8;
    NVGPU_COPIES = "nvgpu-copies", 6 in 8;
    NVGPU_PARTIAL_COPIES = "nvgpu-partial-copies", 4 in 8;
    NVGPU_BARRIERS = "nvgpu-barriers", 4 in 8;
    NVGPU_TILES = "nvgpu-tiles", 4 in 8;
    NVGPU_WARPGROUPS = "nvgpu-warpgroups", 2 in 8;
}

pub const DIALECT: Dialect = Dialect {
    features: FEATURES,
    productions: &[
        on_host(NVGPU_FRAGMENTS, 40, fragments::kernel),
        on_host(NVGPU_CONTRACTIONS, 60, contraction),
        on_host(NVGPU_COPIES, 40, copies::pipeline),
        on_host(NVGPU_BARRIERS, 40, barriers::rounds),
        on_host(NVGPU_TILES, 50, tiles::loads),
        on_host(NVGPU_WARPGROUPS, 30, tiles::warpgroup_product),
    ],
    device_work: &[
        NVGPU_FRAGMENTS,
        NVGPU_CONTRACTIONS,
        NVGPU_COPIES,
        NVGPU_BARRIERS,
        NVGPU_TILES,
        NVGPU_WARPGROUPS,
    ],
    fallback_device_work: &[(NVGPU_FRAGMENTS, fragments::kernel)],
    ..Dialect::EMPTY
};

fn contraction(g: &mut Generator) -> Option<()> {
    let instruction = fragments::any_instruction(g);
    // The conversion does not allow tf32, and without that there is no instruction for `f32`.
    (instruction.factor != F32).then(|| contractions::for_nvgpu(g, instruction))?
}
