//! The two classic loops over an array, in which the threads that work change with each round.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::{self, CmpIPredicate};

use super::exchange::{Array, Permutation};
use crate::Generator;
use crate::base::Loops;
use crate::builder::is_float;
use crate::dialects::arith::COMMUTATIVE;

/// Runs `round` with each power of two below the number of threads, and then reads the array.
fn in_rounds(g: &mut Generator, round: fn(&mut Generator, &Array, &str, Value)) -> Option<()> {
    let array = g.pick_array().filter(|_| g.context.is_uniform && g.context.runs_once_per_thread())?;
    let element = g.element_of(&array);
    let combiner = if is_float(&element) { arith::AddF::NAME } else { g.pick(&COMMUTATIVE) };
    let first = g.varying(&element);
    g.store_own(&array, Permutation::Identity, first)?;
    g.barrier();
    let rounds = (g.state.gpu.shape.threads() as u64).next_power_of_two().ilog2();
    let bounds = [0, rounds.into(), 1].map(|bound| g.literal(bound, &Type::Index));
    g.emit_loop(bounds, &[], |g, counter, _| {
        let distance = g.compute(arith::ShLI::NAME, &[bounds[2], counter]);
        round(g, &array, combiner, distance);
        g.barrier();
        Vec::new()
    });
    let result = g.load_own(&array, Permutation::Reversal)?;
    g.define(result)
}

pub fn scan(g: &mut Generator) -> Option<()> {
    in_rounds(g, |g, array, combiner, distance| {
        let rank = g.rank();
        let (own, has_partner) = (g.load_slot(array, rank), g.compare(CmpIPredicate::Uge, rank, distance));
        let total = g.guarded(has_partner, &[own], |g| {
            let partner = g.compute(arith::SubI::NAME, &[rank, distance]);
            let other = g.load_slot(array, partner);
            vec![g.compute(combiner, &[other, own])]
        });
        g.barrier();
        g.store_slot(array, rank, total[0]);
    })
}

pub fn tree_reduction(g: &mut Generator) -> Option<()> {
    in_rounds(g, |g, array, combiner, distance| {
        let (rank, twice) = (g.rank(), g.compute_with(arith::MulI::NAME, distance, 2));
        let own = g.compute(arith::MulI::NAME, &[rank, twice]);
        let partner = g.compute(arith::AddI::NAME, &[own, distance]);
        let has_partner = g.compare_with(CmpIPredicate::Ult, partner, g.state.gpu.shape.threads());
        g.guarded(has_partner, &[], |g| {
            let sides = [own, partner].map(|slot| g.load_slot(array, slot));
            let total = g.compute(combiner, &sides);
            g.store_slot(array, own, total);
            Vec::new()
        });
    })
}
