//! Shuffles, reductions and broadcasts.

use mlir_hunt_ir::{FloatKind, Op, Type, Value};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::gpu::AllReduceOperation::{self, *};
use mlir_hunt_ops::gpu::ShuffleMode;
use mlir_hunt_ops::{arith, gpu};

use super::{KERNEL_COLLECTIVES_OF_ANY_TYPE, KERNEL_IDLE_LANES, KERNEL_NARROW_SHUFFLES, UNLOWERED_OPS};
use crate::Generator;
use crate::base::Arithmetic;
use crate::builder::is_float;
use crate::dialects::arith::COMMUTATIVE;
use crate::feature::CORE_FLOATS;

const INTEGER_KINDS: [AllReduceOperation; 9] = [Add, And, Or, Xor, Minsi, Minui, Maxsi, Maxui, Mul];

/// `None` where the threads are not together.
fn exchanged_type(g: &mut Generator, allows_vectors: bool) -> Option<Type> {
    (g.context.is_uniform && g.state.gpu.shape.has_subgroups).then_some(())?;
    if g.tries(KERNEL_COLLECTIVES_OF_ANY_TYPE, 2) {
        g.type_where(|ty| *ty.element() != Type::Index && (allows_vectors || ty.shaped().is_none()))
    } else {
        Some(if g.tries(CORE_FLOATS, 3) { Type::Float(FloatKind::F32) } else { Type::I32 })
    }
}

/// The result where it is valid, and otherwise the thread's own value.
fn valid_or_own(g: &mut Generator, op: Op, own: Value, is_always_valid: bool) -> Vec<Value> {
    let results = g.emit(op, &[g.type_of(own), Type::I1]);
    if is_always_valid && g.one_in(2) {
        return vec![results[0]];
    }
    vec![g.select(results[1], results[0], own)]
}

/// Only the first `width` lanes of each subgroup run `build`.
fn in_first_lanes(
    g: &mut Generator,
    width: i64,
    own: Value,
    build: impl FnOnce(&mut Generator) -> Vec<Value>,
) -> Vec<Value> {
    if width == g.state.gpu.shape.subgroup.min(g.state.gpu.shape.threads()) {
        return build(g);
    }
    let lane = g.lane();
    let takes_part = g.compare_with(CmpIPredicate::Ult, lane, width);
    g.guarded(takes_part, &[own], build)
}

pub fn shuffle(g: &mut Generator) -> Option<()> {
    let (ty, mode) = (
        exchanged_type(g, true)?,
        g.pick(&[ShuffleMode::Xor, ShuffleMode::Down, ShuffleMode::Up, ShuffleMode::Idx]),
    );
    let (own, most) = (g.varying(&ty), g.state.gpu.shape.fewest_lanes());
    let width =
        if g.tries(KERNEL_NARROW_SHUFFLES, 2) { g.pick(&[16, 8, 4, 2, 1, 13, 31]).min(most) } else { most };
    let bound = if mode == ShuffleMode::Idx || !g.one_in(4) { width } else { g.state.gpu.shape.subgroup };
    let fixed = g.within(0..=bound - 1);
    let offset = if mode == ShuffleMode::Idx && g.one_in(2) {
        g.index_below(bound)
    } else {
        g.literal(fixed, &Type::I32)
    };
    let offset = g.resize(offset, &Type::I32, false);
    let op = |width| gpu::Shuffle::build().mode(mode).value(own).offset(offset).width(width).finish();
    let is_always_valid =
        mode == ShuffleMode::Idx || mode == ShuffleMode::Xor && bound == width && width.count_ones() == 1;
    let results = if most < g.state.gpu.shape.subgroup.min(g.state.gpu.shape.threads()) && g.one_in(2) {
        let lanes = lanes_of_subgroup(g);
        valid_or_own(g, op(lanes), own, mode == ShuffleMode::Idx)
    } else if g.tries(KERNEL_IDLE_LANES, 2) {
        let width = g.literal(width, &Type::I32);
        valid_or_own(g, op(width), own, false)
    } else {
        let op = op(g.literal(width, &Type::I32));
        in_first_lanes(g, width, own, |g| valid_or_own(g, op, own, is_always_valid))
    };
    g.define_all(&results)
}

/// How many the thread's own subgroup has.
fn lanes_of_subgroup(g: &mut Generator) -> Value {
    let (rank, threads) = (g.rank(), g.literal(g.state.gpu.shape.threads(), &Type::Index));
    let first = g.compute_with(arith::AndI::NAME, rank, -g.state.gpu.shape.subgroup);
    let rest = g.compute(arith::SubI::NAME, &[threads, first]);
    let lanes = g.compute_with(arith::MinUI::NAME, rest, g.state.gpu.shape.subgroup);
    g.resize(lanes, &Type::I32, false)
}

pub fn rotate(g: &mut Generator) -> Option<()> {
    let ty = exchanged_type(g, true)?;
    let (own, most) = (g.varying(&ty), g.state.gpu.shape.fewest_lanes());
    let width = 1 << g.within(0..=most.ilog2().into());
    let op = gpu::Rotate::build().value(own).width(width).offset(g.within(0..=width - 1)).finish();
    let results = valid_or_own(g, op, own, false);
    g.define_all(&results)
}

/// Often of another's result, which a folder looks for.
pub fn broadcast(g: &mut Generator) -> Option<()> {
    let ty = g.context.is_uniform.then(|| g.any_type())?;
    let mut value = g.varying(&ty);
    for _ in 0..g.within(1..=2) {
        let lane = g
            .one_in(2)
            .then(|| g.within(0..=g.state.gpu.shape.fewest_lanes() - 1))
            .map(|lane| g.literal(lane, &Type::I32));
        let kind = if lane.is_some() {
            gpu::BroadcastType::SpecificLane
        } else {
            gpu::BroadcastType::FirstActiveLane
        };
        value = g.emit_one(gpu::SubgroupBroadcast::build().broadcast_type(kind).src(value).lane(lane), &ty);
    }
    g.define(value)
}

/// A term, and a kind of reduction whose result does not depend on the order of such terms.
fn term_and_kind(g: &mut Generator, ty: &Type) -> (Value, AllReduceOperation) {
    if !is_float(ty) {
        // The conversion to SPIR-V has no bitwise reductions.
        let kinds = if g.spirv_target().is_some() {
            &[Add, Minsi, Minui, Maxsi, Maxui, Mul][..]
        } else {
            &INTEGER_KINDS
        };
        return (g.varying(ty), g.pick(kinds));
    } else if g.one_in(2) || ty.shaped().is_some() {
        return (g.varying(ty), g.pick(&[Maximumf, Minimumf]));
    }
    let any = g.varying(&Type::I32);
    let bit = g.compute_with(arith::AndI::NAME, any, 1);
    let kind = if g.one_in(2) && g.may_call_library().is_some() { g.pick(&[Maxnumf, Minnumf]) } else { Add };
    (g.convert(arith::UIToFP::NAME, &[bit], ty), kind)
}

/// Without the flag it is not lowered to NVVM, unless a folder sees that it holds. With it, Vulkan lacks a capability.
fn is_marked_uniform(g: &mut Generator) -> bool {
    g.spirv_target().is_none() && !g.tries(UNLOWERED_OPS, 2)
}

pub fn all_reduce(g: &mut Generator) -> Option<()> {
    let ty = exchanged_type(g, false).filter(|_| g.scope.of.gpu.is_kernel_body)?;
    let (term, kind) = term_and_kind(g, &ty);
    let op = gpu::AllReduce::build().value(term).uniform(is_marked_uniform(g));
    let op = if !is_float(&ty) && g.spirv_target().is_none() && g.one_in(4) {
        let (sides, combiner) = (g.fresh(&[ty.clone(), ty.clone()]), g.pick(&COMMUTATIVE));
        op.body(g.region(&sides, false, |g| {
            let combined = g.compute(combiner, &sides);
            g.effect(gpu::Yield::NAME, &[combined]);
        }))
    } else {
        op.operation(kind)
    };
    let total = g.emit_one(op, &ty);
    g.define(total)
}

pub fn subgroup_reduce(g: &mut Generator) -> Option<()> {
    let is_lowered = !g.has(UNLOWERED_OPS) && g.spirv_target().is_none();
    let ty = if is_lowered { g.context.is_uniform.then_some(Type::I32) } else { exchanged_type(g, true) }?;
    let (term, kind) = term_and_kind(g, &ty);
    let kind = if is_lowered && [Mul, Minui, Maxui].contains(&kind) { Add } else { kind };
    let mut op = gpu::SubgroupReduce::build().value(term).operation(kind).uniform(is_marked_uniform(g));
    let (size, stride) = (g.pick(&[1, 2, 4, 8]), g.pick(&[1, 1, 2, 4]));
    if g.state.gpu.shape.fewest_lanes() % (size * stride) == 0 && g.tries(UNLOWERED_OPS, 2) {
        op = op.cluster_size(size).cluster_stride(stride);
    }
    let total = g.emit_one(op, &ty);
    g.define(total)
}
