//! Arrays with a slot for each thread of a block.
//!
//! A barrier is written only where a use would race with one since the last barrier. So nearly every barrier is
//! needed, and a pass that removes or moves one is caught.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::AtomicRMWKind;
use mlir_hunt_ops::{arith, func, gpu};

use super::KERNEL_BARRIER_HELPERS;
use crate::Generator;
use crate::base::Arithmetic;
use crate::builder::width_of;
use crate::dialect::Passed;
use crate::dialects::func::{call_op, declare};

#[derive(Clone)]
pub struct Array {
    pub value: Value,
    /// Its name in the kernel's own code.
    pub(super) origin: Value,
    /// Whether it is the block's part of a buffer for the whole grid.
    pub(super) is_global: bool,
}

/// Gives each thread a slot of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permutation {
    Identity,
    Reversal,
    Rotation(i64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read(Permutation),
    Write(Permutation),
    ReadAny,
    Atomic(AtomicRMWKind),
}

/// Each is of the array with some origin.
#[derive(Clone, Default)]
pub struct Uses {
    /// Those that no barrier is sure to have followed.
    pending: Vec<(Value, Use)>,
    all: Vec<(Value, Use)>,
    /// A function that is just a barrier.
    helper: Option<String>,
}

pub fn pass_arrays(g: &mut Generator) -> Option<Passed> {
    let arrays: Vec<Array> = g.scope.of.gpu.arrays.clone().into_iter().filter(|_| !g.one_in(3)).collect();
    Some(Passed::new(
        arrays,
        |array| array.value,
        |g, array, value| g.scope.of.gpu.arrays.push(Array { value, ..*array }),
    ))
}

fn conflict((array, a): (Value, Use), (other, b): (Value, Use)) -> bool {
    let is_safe = match (a, b) {
        (Use::Read(_) | Use::ReadAny, Use::Read(_) | Use::ReadAny) => true,
        (Use::Read(own) | Use::Write(own), Use::Read(slot) | Use::Write(slot)) => own == slot,
        _ => a == b,
    };
    array == other && !is_safe
}

impl Generator<'_, '_> {
    /// Only where control flow is uniform.
    pub(super) fn barrier(&mut self) {
        self.state.gpu.uses.pending.clear();
        if !self.tries(KERNEL_BARRIER_HELPERS, 4) {
            return self.effect(gpu::Barrier::NAME, &[]);
        }
        let name = self.state.gpu.uses.helper.take().unwrap_or_else(|| {
            let name = self.fresh_symbol("synchronise");
            let body = self.region(&[], false, |g| {
                [gpu::Barrier::NAME, func::Return::NAME].into_iter().for_each(|op| g.effect(op, &[]))
            });
            declare(self, &name, body, &[]);
            name
        });
        self.emit(call_op(&name, &[]), &[]);
        self.state.gpu.uses.helper = Some(name);
    }

    /// Makes a use safe and records it. `None` if that takes a barrier, and there can be none here.
    fn prepare(&mut self, array: &Array, kind: Use) -> Option<()> {
        let wanted = (array.origin, kind);
        if self.state.gpu.uses.pending.iter().any(|&pending| conflict(pending, wanted)) {
            self.context.is_uniform.then(|| self.barrier())?;
        }
        self.state.gpu.uses.pending.push(wanted);
        self.state.gpu.uses.all.push(wanted);
        Some(())
    }

    /// Builds uniform code that may be skipped, or with `repeats` be run again.
    pub(super) fn in_uniform_control_flow<T>(
        &mut self,
        repeats: bool,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Uses { pending: before, all, .. } = self.state.gpu.uses.clone();
        let built = build(self);
        let Uses { pending, all: later, .. } = &self.state.gpu.uses;
        if repeats
            && pending.iter().any(|&last| later[all.len()..].iter().any(|&first| conflict(last, first)))
        {
            self.barrier();
        }
        self.state.gpu.uses.pending.extend(before);
        built
    }

    fn index_of(&mut self, array: &Array, slot: Value) -> Value {
        if array.is_global { self.in_grid(slot) } else { slot }
    }

    /// The caller sees to it that it does not race.
    pub(super) fn load_slot(&mut self, array: &Array, slot: Value) -> Value {
        let index = self.index_of(array, slot);
        self.load(array.value, &[index])
    }

    /// The caller sees to it that it does not race.
    pub(super) fn store_slot(&mut self, array: &Array, slot: Value, value: Value) {
        let index = self.index_of(array, slot);
        self.store(value, array.value, &[index]);
    }

    fn own_slot(&mut self, permutation: Permutation) -> Value {
        let (rank, threads) = (self.rank(), self.state.gpu.shape.threads());
        match permutation {
            Permutation::Identity => rank,
            Permutation::Reversal => {
                let last = self.literal(threads - 1, &Type::Index);
                self.compute(arith::SubI::NAME, &[last, rank])
            }
            Permutation::Rotation(distance) => {
                let shifted = self.compute_with(arith::AddI::NAME, rank, distance);
                self.compute_with(arith::RemUI::NAME, shifted, threads)
            }
        }
    }

    fn any_slot(&mut self) -> Value {
        self.index_below(self.state.gpu.shape.threads())
    }

    pub(super) fn element_of(&self, array: &Array) -> Type {
        self.module.type_of(array.value).element().clone()
    }

    pub(super) fn load_own(&mut self, array: &Array, permutation: Permutation) -> Option<Value> {
        self.prepare(array, Use::Read(permutation))?;
        let slot = self.own_slot(permutation);
        Some(self.load_slot(array, slot))
    }

    pub(super) fn store_own(&mut self, array: &Array, permutation: Permutation, value: Value) -> Option<()> {
        self.prepare(array, Use::Write(permutation))?;
        let slot = self.own_slot(permutation);
        self.store_slot(array, slot, value);
        Some(())
    }

    /// Puts an array in scope, and has each thread set its slot.
    pub(super) fn open_array(&mut self, value: Value, is_global: bool) {
        let array = Array { value, origin: value, is_global };
        let first = self.varying(&self.element_of(&array));
        self.store_own(&array, Permutation::Identity, first);
        self.scope.of.gpu.arrays.push(array);
    }

    /// A scalar or a vector that is most often not the same in all threads.
    pub(super) fn varying(&mut self, ty: &Type) -> Value {
        if self.one_in(2) || ty.shaped().is_some() {
            return self.value(ty);
        }
        let rank = match self.below(4) {
            0 => self.id(gpu::LaneId::NAME, 0),
            1 => self.id(gpu::GlobalId::NAME, 0),
            _ => self.rank(),
        };
        // Often on both sides of zero, where a signed and an unsigned order differ.
        let own = self.compute_with(arith::AddI::NAME, rank, self.emitted as i64 % 7 - 4);
        if !matches!(ty, Type::Float(_)) {
            return self.resize(own, ty, false);
        }
        let own = self.resize(own, &Type::I32, false);
        self.convert(arith::SIToFP::NAME, &[own], ty)
    }

    /// The iterations of a parallel loop would race for the thread's slot.
    pub(super) fn pick_array(&mut self) -> Option<Array> {
        self.pick_recent(self.scope.of.gpu.arrays.clone()).filter(|_| !self.context.is_in_parallel_loop)
    }

    fn permutation(&mut self) -> Permutation {
        self.pick(&[
            Permutation::Identity,
            Permutation::Identity,
            Permutation::Reversal,
            Permutation::Rotation(1),
            Permutation::Rotation(33),
        ])
    }
}

fn store_to(g: &mut Generator, array: &Array) -> Option<()> {
    let permutation = g.permutation();
    g.prepare(array, Use::Write(permutation))?;
    let value = g.varying(&g.element_of(array));
    g.store_own(array, permutation, value)
}

fn load_from(g: &mut Generator, array: &Array) -> Option<()> {
    let loaded = if g.one_in(3) {
        g.prepare(array, Use::ReadAny)?;
        let slot = g.any_slot();
        g.load_slot(array, slot)
    } else {
        let permutation = g.permutation();
        g.load_own(array, permutation)?
    };
    g.define(loaded)
}

pub fn store(g: &mut Generator) -> Option<()> {
    g.pick_array().and_then(|array| store_to(g, &array))
}

pub fn load(g: &mut Generator) -> Option<()> {
    g.pick_array().and_then(|array| load_from(g, &array))
}

pub fn exchange(g: &mut Generator) -> Option<()> {
    let array = g.pick_array().filter(|_| g.context.is_uniform)?;
    store_to(g, &array).and_then(|()| load_from(g, &array))
}

pub fn atomic(g: &mut Generator) -> Option<()> {
    use AtomicRMWKind::*;
    const KINDS: [AtomicRMWKind; 8] = [Addi, Andi, Maxs, Maxu, Mins, Minu, Ori, Xori];
    let (array, kind) = (g.pick_array()?, g.pick(&KINDS));
    g.has_atomic(kind).then_some(())?;
    let element = g.element_of(&array);
    (matches!(element, Type::Integer(..)) && matches!(width_of(&element), 8 | 16 | 32 | 64)).then_some(())?;
    g.prepare(&array, Use::Atomic(kind))?;
    let (value, slot) = (g.varying(&element), g.any_slot());
    let index = g.index_of(&array, slot);
    g.atomic_rmw(kind, value, array.value, &[index]);
    // Where that cannot be done here, later code may do it.
    load_from(g, &array).or(Some(()))
}

/// One that may not be needed, or that makes a later one needless.
pub fn spare_barrier(g: &mut Generator) -> Option<()> {
    g.context.is_uniform.then(|| g.barrier())
}
