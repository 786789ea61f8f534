//! The kinds of miscompilation, each in one of MLIR's passes.

use mlir_hunt_campaign::Target::{self, Acc, Async, Gpu};
use mlir_hunt_ir::{Attribute, Module, Op};
use mlir_hunt_ops::acc::{Clauses, Group};

use crate::edits::*;

/// Its name, the dialect that is hunted, the faulty pass, and what is wrong with that pass's output.
pub type Fault = (&'static str, Target, &'static str, fn(&mut Module));

const TO_RUNTIME: &str = "async-to-async-runtime";
const COUNTING: &str = "async-runtime-ref-counting";
const TO_NVVM: &str = "convert-gpu-to-nvvm";
const FROM_NVGPU: &str = "convert-nvgpu-to-nvvm";
const OUTLINING: &str = "gpu-kernel-outlining";
const IMPLICIT_DATA: &str = "acc-implicit-data";

#[rustfmt::skip]
pub const FAULTS: &[Fault] = &[
    ("await dropped", Async, "canonicalize", |m| erase(m, "async.await")),
    ("dependency dropped", Async, "cse", |m| drop_operand(m, "async.execute", 0)),
    ("await_all dropped", Async, "async-parallel-for", |m| erase(m, "async.await_all")),
    ("add_to_group dropped", Async, "async-parallel-for", |m| erase(m, "async.add_to_group")),
    ("block count rounded down", Async, "async-parallel-for", |m| rename(m, "arith.ceildivsi", "arith.divsi")),
    ("blocking await dropped", Async, TO_RUNTIME, |m| erase(m, "async.runtime.await")),
    ("value ready before its store", Async, TO_RUNTIME, |m| move_up(m, "async.runtime.set_available")),
    ("error not passed on", Async, TO_RUNTIME, |m| rename(m, "async.runtime.set_error", "async.runtime.set_available")),
    ("task resumed at once", Async, TO_RUNTIME, resume_at_once),
    ("add_ref dropped", Async, COUNTING, |m| erase(m, "async.runtime.add_ref")),
    ("drop_ref too early", Async, COUNTING, |m| move_up(m, "async.runtime.drop_ref")),
    ("drop_ref dropped", Async, "async-runtime-ref-counting-opt", |m| erase(m, "async.runtime.drop_ref")),
    ("call to await dropped", Async, "convert-async-to-llvm", |m| erase(m, "mlirAsyncRuntimeAwaitToken")),
    ("call to add_ref dropped", Async, "convert-async-to-llvm", |m| erase(m, "mlirAsyncRuntimeAddRef")),
    ("tiled bound off by one", Async, "scf-parallel-loop-tiling", |m| offset(m, "scf.parallel", |op| first_of(op, 1), 1)),
    ("unsigned loop made signed", Async, "scf-for-loop-peeling", |m| each(m, "scf.for", |op| _ = op.properties.remove("unsignedCmp"))),
    ("reduction's identity wrong", Async, "canonicalize", |m| offset(m, "scf.parallel", |op| first_of(op, 3), 1)),
    ("< lowered as <=", Async, "convert-scf-to-cf", |m| convert(m, "arith.cmpi", "2 : i64", "3 : i64")),
    ("division loses its sign", Async, "convert-to-llvm", |m| rename(m, "llvm.sdiv", "llvm.udiv")),
    ("shift loses its sign", Async, "convert-to-llvm", |m| rename(m, "llvm.ashr", "llvm.lshr")),
    ("vector maximum loses its sign", Async, "convert-vector-to-llvm", |m| rename(m, "llvm.intr.vector.reduce.smax", "llvm.intr.vector.reduce.umax")),

    ("barrier dropped", Gpu, OUTLINING, |m| erase(m, "gpu.barrier")),
    ("barrier too early", Gpu, "canonicalize", |m| move_up(m, "gpu.barrier")),
    ("block_dim read as grid_dim", Gpu, OUTLINING, |m| rename(m, "gpu.block_dim", "gpu.grid_dim")),
    ("all_reduce loses its sign", Gpu, OUTLINING, |m| convert(m, "gpu.all_reduce", "maxsi", "maxui")),
    ("blocking wait dropped", Gpu, "gpu-async-region", |m| erase(m, "gpu.wait")),
    ("copy's token dropped", Gpu, "gpu-async-region", |m| each(m, "gpu.memcpy", |op| _ = op.operands.drain(..op.operands.len() - 2))),
    ("grid rounded down", Gpu, "convert-parallel-loops-to-gpu", |m| convert(m, "affine.apply", "ceildiv", "floordiv")),
    ("NVVM barrier dropped", Gpu, TO_NVVM, |m| erase(m, "nvvm.barrier0")),
    ("shuffle lane off by one", Gpu, TO_NVVM, |m| offset(m, "nvvm.shfl.sync", |_| Some(2), 1)),
    ("shuffle xor made down", Gpu, TO_NVVM, |m| convert(m, "nvvm.shfl.sync", "bfly", "down")),
    ("block id z read as y", Gpu, TO_NVVM, |m| rename(m, "nvvm.read.ptx.sreg.ctaid.z", "nvvm.read.ptx.sreg.ctaid.y")),
    ("kernel's extension loses its sign", Gpu, TO_NVVM, |m| each(m, "gpu.module", |op| op.walk_mut(&mut zero_extend))),
    ("stream not synchronised", Gpu, "gpu-to-llvm", |m| erase(m, "mgpuStreamSynchronize")),
    ("event not awaited", Gpu, "gpu-to-llvm", |m| erase(m, "mgpuStreamWaitEvent")),
    ("stream not destroyed", Gpu, "gpu-to-llvm", |m| erase(m, "mgpuStreamDestroy")),
    ("copy one byte short", Gpu, "gpu-to-llvm", |m| offset(m, "mgpuMemcpy", |_| Some(2), -1)),

    ("fragment's tiles transposed", Gpu, FROM_NVGPU, |m| convert(m, "nvvm.ldmatrix", "<row>", "<col>")),
    ("fragment's registers swapped", Gpu, FROM_NVGPU, |m| each(m, "nvvm.mma.sync", |op| op.operands.swap(0, 1))),
    ("fragment's column off by one", Gpu, "convert-vector-to-gpu", |m| convert(m, "affine.apply", "+ 8", "+ 9")),
    ("leading dimension too short", Gpu, TO_NVVM, |m| offset(m, "nvvm.wmma.load", |_| Some(1), -16)),
    ("leading dimension is the tile's", Gpu, "convert-vector-to-gpu", |m| convert(m, "gpu.subgroup_mma_load_matrix", "32 : index", "16 : index")),
    ("copy's wait dropped", Gpu, FROM_NVGPU, |m| erase(m, "nvvm.cp.async.wait.group")),
    ("copy's wait leaves one more group", Gpu, FROM_NVGPU, |m| convert(m, "nvvm.cp.async.wait.group", "0 : i32", "1 : i32")),
    ("mbarrier's phase inverted", Gpu, FROM_NVGPU, |m| offset(m, "nvvm.mbarrier.try_wait.parity", |_| Some(1), 1)),
    ("SPIR-V binding off by one", Gpu, "spirv-lower-abi-attrs", |m| convert(m, "spirv.GlobalVariable", "1 : i32", "0 : i32")),
    ("copyout dropped", Acc, IMPLICIT_DATA, copyout_as_delete),
    ("copyin dropped", Acc, IMPLICIT_DATA, copyin_as_create),
    ("private made shared", Acc, IMPLICIT_DATA, |m| bypass_clause(m, "acc.private")),
    ("firstprivate made shared", Acc, IMPLICIT_DATA, |m| bypass_clause(m, "acc.firstprivate")),
    ("recipe's identity wrong", Acc, IMPLICIT_DATA, |m| each(m, "acc.reduction.recipe", start_at_one)),
    ("acc.wait dropped", Acc, "canonicalize", |m| erase(m, "acc.wait")),
    ("section one short", Acc, "canonicalize", |m| offset(m, "acc.bounds", |op| first_of(op, 1), -1)),
    ("inclusive bound made exclusive", Acc, "acc-loop-tiling", |m| convert(m, "acc.loop", "i1: true", "i1: false")),
    ("serial region gets two gangs", Acc, "acc-legalize-serial", |m| offset(m, "acc.parallel", first_gang_count, 1)),
    ("host loop's bound off by one", Acc, "acc-specialize-for-host", |m| offset(m, "scf.for", |_| Some(1), -1)),
];

fn first_of(op: &Op, segment: usize) -> Option<usize> {
    op.segment_ranges().nth(segment)?.next()
}

fn first_gang_count(op: &Op) -> Option<usize> {
    let count = op.group(Group::NumGangs).first()?;
    op.operands.iter().position(|operand| operand == count)
}

fn resume_at_once(module: &mut Module) {
    each(module, "async.runtime.await_and_resume", |op| op.remove_operand(0));
    rename(module, "async.runtime.await_and_resume", "async.runtime.resume");
}

fn zero_extend(op: &mut Op) {
    if op.is("llvm.sext") {
        op.name = "llvm.zext".into();
    }
}

fn copyout_as_delete(module: &mut Module) {
    each(module, "acc.copyout", |op| {
        let segments = [0, 2, 3].map(|segment| op.segment(segment).unwrap_or_default());
        let mut delete = Op::new("acc.delete").with_segments(&segments);
        for name in ["structured", "asyncOnly", "asyncOperandsDeviceType"] {
            op.attribute(name).into_iter().for_each(|value| delete.properties.set(name, value.clone()));
        }
        *op = delete;
    });
}

fn copyin_as_create(module: &mut Module) {
    each(module, "acc.copyin", |op| _ = op.properties.remove("dataClause"));
    rename(module, "acc.copyin", "acc.create");
}

fn start_at_one(recipe: &mut Op) {
    for op in recipe.regions[0].blocks.iter_mut().flat_map(|block| &mut block.ops) {
        if let Some(Attribute::Integer(value @ 0, mlir_hunt_ir::Type::Integer(..))) =
            op.attribute_mut("value")
        {
            *value = 1;
        }
    }
}
