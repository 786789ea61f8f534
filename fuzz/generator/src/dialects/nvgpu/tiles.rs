//! Loads of tiles by the tensor memory accelerator, and products of them by a warpgroup.

use mlir_hunt_ir::{Shaped, Type, Value};
use mlir_hunt_ops::nvgpu::{self, Swizzle, TensorMapType};
use mlir_hunt_ops::{gpu, memref};

use super::barriers::Barrier;
use crate::Generator;
use crate::builder::width_of;
use crate::dialects::gpu::MATRIX_MARGINS;
use crate::dialects::gpu::bench::{aligned_run, shared_type};
use crate::dialects::gpu::contractions::vector_type;
use crate::dialects::gpu::product::{F16, F32};
use crate::dialects::gpu::shape::WARP_SIZE;

/// The rows that one `wgmma` computes, and the halves in a swizzled row.
const WARPGROUP_TILE: i64 = 64;

fn describe(g: &mut Generator, matrix: Value, tile: [i64; 2], swizzle: Swizzle) -> Value {
    let element = g.type_of(matrix).element().clone();
    let unranked = Type::MemRef(Shaped { dims: None, ..Shaped::new([], element.clone()) }.into());
    let (tensor, sizes) =
        (g.convert(memref::Cast::NAME, &[matrix], &unranked), tile.map(|size| g.index(size)));
    let ty = TensorMapType { tile: shared_type(&tile, &element), swizzle, fills_with_nan: false };
    g.emit_one(nvgpu::TmaCreateDescriptor::build().tensor(tensor).box_dimensions(&sizes), &ty.to_type())
}

/// Each is a tensor map, a tile in shared memory, and the row and column from which that is loaded.
fn load_and_wait(g: &mut Generator, barrier: Barrier, phase: i64, tiles: &[(Value, Value, [i64; 2])]) {
    let bytes = |&(_, tile, _): &(_, Value, _)| {
        g.size_of(tile).iter().product::<i64>() * i64::from(width_of(&g.type_of(tile)) / 8)
    };
    let bytes = tiles.iter().map(bytes).sum();
    barrier.in_leader(g, |g, predicate| {
        let expect = nvgpu::BarrierArriveExpecting::build()
            .barriers(barrier.group)
            .id(barrier.id)
            .predicate(predicate);
        let bytes = g.index(bytes);
        g.emit(expect.bytes(bytes), &[]);
        for &(map, tile, [row, column]) in tiles {
            if g.one_in(4) {
                g.emit(nvgpu::TmaPrefetch::build().descriptor(map).predicate(predicate), &[]);
            }
            let corner = [g.index(column), g.index(row)];
            let load =
                nvgpu::TmaLoad::build().descriptor(map).dst(tile).coordinates(&corner).predicate(predicate);
            g.emit(load.barriers(barrier.group).id(barrier.id), &[]);
        }
    });
    let phase = g.index(phase);
    barrier.wait(g, phase);
}

/// Some tiles reach beyond their matrix, and get zeros there.
pub fn loads(g: &mut Generator) -> Option<()> {
    g.may_use_bench()?;
    let (element, swizzle) = (
        g.pick(&[F32, F16, Type::I32, F32, F16, Type::I64, Type::int(8)]),
        g.pick(&[Swizzle::None, Swizzle::Bytes128]),
    );
    let run = aligned_run(&element);
    let tile = [
        g.pick(&[1, 4, 8, 9]),
        run * if swizzle == Swizzle::None { g.within(1..=3) } else { swizzle.span() / 16 },
    ];
    let size = [tile[0] + g.within(0..=3), tile[1] + run * g.within(0..=1)];
    let input = g.new_matrix(size, &element);
    let outputs = Vec::from_iter((0..g.within(1..=2)).map(|_| g.new_matrix(tile, &element)));
    let (map, threads) = (describe(g, input, tile, swizzle), g.pick(&[1, 8, WARP_SIZE]));
    g.launch_bench(1, threads, |g, bench| {
        let barrier = Barrier::new(g, bench, 1);
        let shared = bench.shared_matrix(g, tile, &element);
        for (phase, &output) in (0..).zip(&outputs) {
            let corner =
                [1, run].map(|unit| if g.tries(MATRIX_MARGINS, 2) { unit * g.within(-1..=2) } else { 0 });
            load_and_wait(g, barrier, phase, &[(map, shared, corner)]);
            bench.copy(g, shared, output);
        }
    });
    outputs.into_iter().try_for_each(|output| g.observe_matrix(output))
}

pub fn warpgroup_product(g: &mut Generator) -> Option<()> {
    g.may_use_bench()?;
    let size = [WARPGROUP_TILE * g.pick(&[1, 1, 1, 2]), WARPGROUP_TILE];
    let tiles = [size, [WARPGROUP_TILE; 2]];
    // Interpreting the host's loops costs most, so the factors are smaller than their tiles.
    let input = g.new_matrix([WARPGROUP_TILE - 16, WARPGROUP_TILE - 8], &F16);
    let (maps, output) =
        (tiles.map(|tile| describe(g, input, tile, Swizzle::Bytes128)), g.new_matrix([size[0], 8], &F32));
    let in_global = (size[0] > WARPGROUP_TILE).then(|| g.uninitialised_matrix(size, &F32));
    g.launch_bench(1, 4 * WARP_SIZE, |g, bench| {
        let barrier = Barrier::new(g, bench, 1);
        let shared = tiles.map(|tile| bench.shared_matrix(g, tile, &F16));
        let loads =
            [0, 1].map(|nth| (maps[nth], shared[nth], [-g.within(0..=size[0] - 48), -8 * g.within(0..=1)]));
        load_and_wait(g, barrier, 0, &loads);
        let [a, b] = [0, 1].map(|nth| {
            let op = nvgpu::WarpgroupDescriptor::build().tensor(shared[nth]).tensor_map(maps[nth]);
            g.emit_one(op, &nvgpu::warpgroup_descriptor_type(&g.type_of(shared[nth])))
        });
        let ty = nvgpu::accumulator_type(&vector_type(size, &F32));
        let mut sum = g.emit_one(nvgpu::WarpgroupInit::build(), &ty);
        for _ in 0..g.within(1..=2) {
            let op = nvgpu::WarpgroupMma::build().a(a).b(b).c(sum).wait_group(0);
            sum = g.emit_one(op.transpose_b(true), &ty);
        }
        // The larger result would not fit into static shared memory beside the factors.
        let result = in_global.unwrap_or_else(|| bench.shared_matrix(g, size, &F32));
        g.emit(nvgpu::WarpgroupStore::build().matrix(sum).memref(result), &[]);
        g.effect(gpu::Barrier::NAME, &[]);
        bench.share_runs(g, output, 1, |g, [row, column]| {
            let spread = g.scaled(column, 9, 0);
            let element = g.load(result, &[row, spread]);
            g.store(element, output, &[row, column]);
        });
    });
    g.observe_matrix(output)
}
