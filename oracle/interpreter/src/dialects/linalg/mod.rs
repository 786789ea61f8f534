//! `linalg`, on tensors and on buffers. Every structured op becomes a [`Nest`], which [`structured`] runs.

mod access;
mod bounds;
mod concurrent;
mod contraction;
mod named;
mod nest;
mod operand;
mod order;
mod pack;
mod softmax;
mod space;
mod structured;
mod sweep;

use std::marker::PhantomData;

use mlir_hunt_ir::{AffineExpr, Module};
use mlir_hunt_ops::linalg::{self, IteratorType};

use self::named::run_pointwise;
use self::nest::{Nest, identity_maps, maps_of};
use self::structured::run;
use super::tensor::speculation::pure;
use crate::datum::Datum;
use crate::dialect::{Dialect, DialectState, Table};
use crate::handlers::leave;
use crate::outcome::{Ending, Fault, OrUnsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS, named::OPS], ..Dialect::DEFAULT };

const OPS: Table = &[
    (linalg::Generic::NAME, generic),
    (linalg::LoopIndex::NAME, index),
    (linalg::Yield::NAME, leave),
    (linalg::Mapping::NAME, map),
    (linalg::Reduce::NAME, reduce),
    (linalg::Transpose::NAME, transpose),
    (linalg::Broadcast::NAME, broadcast),
    (linalg::Pack::NAME, |step| pure(step, pack::pack)),
    (linalg::UnPack::NAME, |step| pure(step, pack::unpack)),
    (linalg::Softmax::NAME, softmax::softmax),
];

#[derive(Default)]
pub struct State<'m>(PhantomData<&'m Module>);

impl DialectState for State<'_> {
    /// The index of each loop of the innermost body that is running, if it asks for any.
    type PerTask = Vec<Datum>;
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}

fn generic<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: linalg::Generic = step.view()?;
    let maps = maps_of(op.indexing_maps().or_unsupported()?)?;
    let iterators = op.iterator_types().or_unsupported()?;
    let is_reduction = iterators.into_iter().map(|it| it == IteratorType::Reduction).collect();
    run(step, &Nest { is_reduction, ..Nest::new(op.inputs(), op.outputs(), op.body(), maps)? })
}

fn index<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let dim = step.view::<linalg::LoopIndex>()?.dim().or_unsupported()?;
    step.task.state.linalg.get(dim as usize).cloned().or_unsupported().map(Flow::Result)
}

fn map<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: linalg::Mapping = step.view()?;
    let (inputs, init) = step.op.operands.split_at(op.inputs().len());
    run_pointwise(step, inputs, init, op.mapper())
}

fn without(map: &[AffineExpr], dimensions: &[i64]) -> Vec<AffineExpr> {
    (0..map.len()).filter(|&dim| !dimensions.contains(&(dim as i64))).map(AffineExpr::Dim).collect()
}

fn reduce<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: linalg::Reduce = step.view()?;
    let (inputs, inits) = op.halves();
    let mut maps = identity_maps(step, inputs);
    let kept = without(maps.first().or_unsupported()?, op.dimensions().or_unsupported()?);
    maps.extend(vec![kept; inits.len()]);
    run(step, &Nest::new(inputs, inits, op.combiner(), maps)?)
}

fn transpose<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: linalg::Transpose = step.view()?;
    let mut maps = identity_maps(step, &[op.input()]);
    maps.push(op.permutation().or_unsupported()?.iter().map(|&dim| AffineExpr::Dim(dim as usize)).collect());
    let (input, init) = step.op.operands.split_at(1);
    run(step, &Nest::new(input, init, op.body(), maps)?)
}

fn broadcast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: linalg::Broadcast = step.view()?;
    let mut maps = identity_maps(step, &[op.init()]);
    maps.insert(0, without(&maps[0], op.dimensions().or_unsupported()?));
    let (input, init) = step.op.operands.split_at(1);
    run(step, &Nest::new(input, init, op.body(), maps)?)
}
