//! The productions: one row and one small function for each thing that a program can be given.
//!
//! A function returns `None`, before it emits anything, where its thing does not fit.

mod affine;
mod arith;
pub mod asynchronous;
mod cf;
mod float;
pub mod func;
pub mod memref;
mod parallel;
mod scf;
mod vector;
mod views;

use crate::Feature::{self, *};
use crate::Generator;

type Production = (Feature, usize, fn(&mut Generator) -> Option<()>);

/// The feature that allows it, its weight, and its function.
const PRODUCTIONS: &[Production] = &[
    (ArithBasic, 10, arith::basic),
    (ArithCompareSelect, 5, arith::compare_and_select),
    (ArithDivision, 4, arith::division),
    (ArithShifts, 3, arith::shift),
    (ArithFlags, 3, arith::flagged),
    (ArithExtended, 2, arith::extended),
    (ArithCasts, 4, arith::cast),
    (ArithFloat, 6, float::arithmetic),
    (ArithCasts, 3, float::cast),
    (MathExact, 3, float::math),
    (MathExact, 1, arith::bit_count),
    (IndexOps, 4, arith::index),
    (VectorOps, 6, vector::rearrange),
    (VectorOps, 2, vector::reduce),
    (VectorMemory, 3, vector::transfer),
    (CorePrints, 2, func::print),
    (MemrefBuffers, 4, memref::allocate),
    (MemrefBuffers, 6, memref::load),
    (MemrefBuffers, 9, memref::store),
    (MemrefAtomics, 5, memref::atomic),
    (MemrefCopy, 3, memref::copy),
    (MemrefViews, 4, views::subview),
    (MemrefViews, 2, views::cast),
    (MemrefViews, 1, views::dim),
    (CfBranches, 4, cf::branch),
    (CfLoops, 3, cf::counted_loop),
    (CfAssert, 1, cf::true_assertion),
    (ScfIf, 6, scf::conditional),
    (ScfSwitch, 2, scf::switch),
    (ScfFor, 6, scf::for_loop),
    (ScfWhile, 4, scf::while_loop),
    (ScfExecuteRegion, 2, scf::execute_region),
    (AffineMaps, 3, affine::apply),
    (AffineFor, 4, affine::for_loop),
    (AffineFor, 8, affine::access),
    (FuncCalls, 4, func::call_new),
    (FuncCalls, 3, func::call_again),
    (ParallelLoops, 7, parallel::loops),
    (AsyncExecute, 22, asynchronous::tasks::execute),
    (AsyncFunctions, 8, asynchronous::tasks::call),
    (AsyncHandlesAcrossCalls, 8, func::call_with_handles),
    (AsyncAwaits, 7, asynchronous::await_any),
    (AsyncErrors, 12, asynchronous::assertion),
    (AsyncGroups, 6, asynchronous::groups::gather),
    (AsyncFanOut, 4, asynchronous::groups::fan_out),
    (AsyncPromises, 3, asynchronous::tasks::promise),
];

pub fn produce(g: &mut Generator) {
    let enabled: Vec<&Production> = PRODUCTIONS.iter().filter(|(feature, ..)| g.has(*feature)).collect();
    let mut ticket = g.below(enabled.iter().map(|(_, weight, _)| weight).sum());
    match enabled
        .into_iter()
        .find(|(_, weight, _)| ticket.checked_sub(*weight).map(|rest| ticket = rest).is_none())
    {
        Some((feature, _, produce)) => {
            if produce(g).is_some() {
                g.used.insert(*feature);
            }
        }
        None => g.context.limit = 0,
    }
}
