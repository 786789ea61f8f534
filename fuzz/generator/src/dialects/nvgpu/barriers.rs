//! mbarriers.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::{arith, gpu, nvgpu};

use crate::Generator;
use crate::base::Arithmetic;
use crate::dialects::gpu::bench::Bench;

/// One of a group.
#[derive(Clone, Copy)]
pub struct Barrier {
    pub group: Value,
    pub id: Value,
    /// True in the one thread that has initialised it.
    pub is_leader: Value,
}

impl Barrier {
    pub fn new(g: &mut Generator, bench: &mut Bench, arrivals: i64) -> Self {
        bench.needs_alignment = true;
        let (count, leader) = (g.pick(&[1, 1, 2, 3]), g.pick(&[0, bench.threads - 1]));
        let (group, id) = (
            g.emit_one(nvgpu::BarrierCreate::build(), &nvgpu::barriers_type(count)),
            g.within(0..=count - 1),
        );
        let barrier = Self {
            group,
            id: g.index(id),
            is_leader: g.compare_with(CmpIPredicate::Eq, bench.thread, leader),
        };
        let init = nvgpu::BarrierInit::build().barriers(group).id(barrier.id).count(g.index(arrivals));
        barrier.in_leader(g, |g, predicate| _ = g.emit(init.predicate(predicate), &[]));
        g.effect(gpu::Barrier::NAME, &[]);
        barrier
    }

    /// `build` gets the predicate for its ops, unless they stand in a branch.
    pub fn in_leader(self, g: &mut Generator, build: impl FnOnce(&mut Generator, Option<Value>)) {
        if g.one_in(2) {
            return build(g, Some(self.is_leader));
        }
        g.guarded(self.is_leader, &[], |g| {
            build(g, None);
            Vec::new()
        });
    }

    pub fn wait(self, g: &mut Generator, phase: Value) {
        let (parity, ticks) = (g.resize(phase, &Type::I1, false), g.pick(&[10_000_000, 1]));
        let op =
            nvgpu::BarrierWait::build().barriers(self.group).id(self.id).parity(parity).ticks(g.index(ticks));
        g.emit(op, &[]);
    }
}

/// In each round a thread hands a number to another. Two rows take turns, so one barrier is enough.
pub fn rounds(g: &mut Generator) -> Option<()> {
    g.may_use_bench()?;
    let (blocks, threads, rounds) = (g.bench_blocks(), g.pick(&[2, 5, 32, 40, 64]), g.within(1..=4));
    let output = g.new_matrix([blocks, threads], &Type::I32);
    g.launch_bench(blocks, threads, |g, bench| {
        let barrier = Barrier::new(g, bench, threads);
        let (shared, own) = (bench.shared_matrix(g, [2, threads], &Type::I32), [bench.block, bench.thread]);
        let round = |g: &mut Generator, phase: Value, number: Value| {
            let (row, shifted) = (g.compute_with(arith::AndI::NAME, phase, 1), g.scaled(bench.thread, 1, 1));
            g.store(number, shared, &[row, bench.thread]);
            let arrival = nvgpu::BarrierArrive::build().barriers(barrier.group).id(barrier.id);
            let token = g.emit_one(arrival, &nvgpu::barrier_token_type());
            barrier.wait(g, phase);
            let neighbour = g.unsigned_remainder(shifted, threads);
            let mut received = g.load(shared, &[row, neighbour]);
            if g.one_in(3) {
                let test = nvgpu::BarrierTest::build().barriers(barrier.group).id(barrier.id).token(token);
                let is_complete = g.emit_one(test, &Type::I1);
                received = g.select(is_complete, received, number);
            }
            let own = g.resize(number, &Type::Index, false);
            let mixed = g.mix_into_index(own, received);
            g.resize(mixed, &Type::I32, false)
        };
        let first = g.load(output, &own);
        let last = g.repeat_steps(rounds, first, round);
        g.store(last, output, &own);
    });
    g.observe_matrix(output)
}
