//! `tensor`: making tensors, and reading and replacing their elements.

mod gather;
pub mod regions;
mod shapes;
pub mod shared;
mod slices;
pub mod speculation;

use mlir_hunt_ir::Value;
use mlir_hunt_ops::tensor;

pub use self::speculation::State;
use self::speculation::{pure, report_deferred};
use crate::datum::{Datum, Scalar, Taint};
use crate::dialect::{Dialect, Table};
use crate::handlers::leave;
use crate::outcome::{Checked, OrUnsupported, undefined};
use crate::step::Step;
use crate::tensor::{Tensor, sizes_of};

pub const DIALECT: Dialect =
    Dialect { ops: &[OPS], is_effect_free: true, on_exit: Some(report_deferred), ..Dialect::DEFAULT };

const OPS: Table = &[
    (tensor::Empty::NAME, |step| pure(step, empty)),
    (tensor::Splat::NAME, |step| pure(step, splat)),
    (tensor::FromElements::NAME, |step| pure(step, from_elements)),
    (tensor::Extract::NAME, |step| pure(step, extract)),
    (tensor::Insert::NAME, |step| pure(step, insert)),
    (tensor::Dim::NAME, |step| pure(step, dim)),
    (tensor::Rank::NAME, |step| pure(step, rank)),
    (tensor::ExtractSlice::NAME, |step| pure(step, slices::extract_slice)),
    (tensor::InsertSlice::NAME, |step| pure(step, slices::insert_slice)),
    (tensor::ParallelInsertSlice::NAME, shared::parallel_insert_slice),
    (tensor::Cast::NAME, |step| pure(step, shapes::cast)),
    (tensor::Bitcast::NAME, |step| pure(step, shapes::bitcast)),
    (tensor::CollapseShape::NAME, |step| pure(step, shapes::collapse_shape)),
    (tensor::ExpandShape::NAME, |step| pure(step, shapes::expand_shape)),
    (tensor::Reshape::NAME, |step| pure(step, shapes::reshape)),
    (tensor::Concat::NAME, |step| pure(step, shapes::concat)),
    (tensor::Gather::NAME, |step| pure(step, gather::gather)),
    (tensor::Scatter::NAME, |step| pure(step, gather::scatter)),
    (tensor::Generate::NAME, regions::generate),
    (tensor::Pad::NAME, regions::pad),
    (tensor::Yield::NAME, leave),
];

/// A tensor of the op's result type.
pub fn filled(step: &Step, dynamic_sizes: &[Value], element: Scalar) -> Checked<Tensor> {
    step.new_tensor(sizes_of(step.result_type()?, &step.indices(dynamic_sizes)?)?, element)
}

fn empty(step: &mut Step) -> Checked<Datum> {
    filled(step, step.view::<tensor::Empty>()?.dynamic_sizes(), Err(Taint::UNINITIALISED)).map(Datum::from)
}

fn splat(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Splat = step.view()?;
    filled(step, op.dynamic_sizes(), step.get(op.input())?.lane(0)?).map(Datum::from)
}

fn from_elements(step: &mut Step) -> Checked<Datum> {
    let elements = step.view::<tensor::FromElements>()?.elements();
    let element = |position: usize| step.get(*elements.get(position).or_unsupported()?)?.lane(0);
    step.tensor_from_fn(sizes_of(step.result_type()?, &[])?, element).map(Datum::from)
}

fn extract(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Extract = step.view()?;
    let source = step.tensor(op.tensor())?;
    let position = source.position(&step.indices(op.indices())?)?;
    shared::note_reads(step, op.tensor(), &[position])?;
    Ok(Datum::Scalar(source.elements()[position]))
}

fn insert(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Insert = step.view()?;
    let (indices, element) = (step.indices(op.indices())?, step.get(op.scalar())?.lane(0)?);
    let mut result = step.tensor_to_update(op.dest())?;
    result.set(&indices, element)?;
    Ok(result.into())
}

fn dim(step: &mut Step) -> Checked<Datum> {
    let op: tensor::Dim = step.view()?;
    match step.tensor(op.source())?.sizes().get(step.get(op.index())?.observed()? as usize) {
        Some(&size) => Ok(Datum::index(size)),
        None => undefined(format!("`{}` names a dimension that the tensor does not have", op.name)),
    }
}

fn rank(step: &mut Step) -> Checked<Datum> {
    Ok(Datum::index(step.tensor(step.view::<tensor::Rank>()?.tensor())?.sizes().len() as i64))
}
