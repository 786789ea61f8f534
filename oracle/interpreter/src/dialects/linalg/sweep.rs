//! Computes the outputs of a nest from the contents of its operands.
//!
//! A body of elementwise ops runs for a batch of lanes at once, with a tensor bound to each of its scalars.
//!
//! Passes may reorder and regroup a reduction, so an element that could depend on that is left open. Sums and products of
//! floats must be [exact](crate::exactness). A pass that does not recognise a body's combiner can interchange the loops,
//! but has no identity with which to split one. So such a body may have one reduction loop, and must give the same in both
//! directions.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::{OpExt, Trait, linalg};

use super::access::mentions;
use super::bounds::Bounds;
use super::nest::Nest;
use super::order::accumulation;
use super::space::{Offsets, Space};
use crate::datum::{Datum, Scalar, Taint};
use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;
use crate::tensor::Tensor;

/// Few enough lanes for the values of a body to stay in the cache.
const BATCH: usize = 512;

struct Sweep<'a, 'm> {
    nest: &'a Nest<'m>,
    space: &'a Space,
    inputs: &'a [Rc<Tensor>],
    /// Of each operand that the body reads or writes.
    offsets: Vec<Option<Offsets>>,
    /// Of each loop whose index the body asks for.
    indices: Vec<Option<Offsets>>,
    batch: usize,
}

pub fn run<'m>(
    step: &mut Step<'_, 'm>,
    nest: &Nest<'m>,
    space: &Space,
    inputs: &[Rc<Tensor>],
    outputs: &mut [Tensor],
) -> Checked<()> {
    let sweep = Sweep::new(step, nest, space, inputs);
    let (mut bounds, mut has_unknown_combiner) = (Vec::new(), false);
    for (output, tensor) in outputs.iter().enumerate() {
        let (map, revisits) =
            (&nest.maps[inputs.len() + output], space.revisits(nest, inputs.len() + output));
        // Even a reduction of one term may be fused with its multiplication.
        let mut reductions = nest.is_reduction.iter().positions(|&is_reduction| is_reduction);
        let is_reduced = revisits || reductions.any(|dim| !map.iter().any(|expr| mentions(expr, dim)));
        let known = accumulation(step, nest, output).filter(|_| is_reduced);
        has_unknown_combiner |= revisits && known.is_none();
        bounds.push(known.map(|accumulation| Bounds::new(accumulation, tensor)));
    }
    let mut backward: Vec<Tensor> = Vec::new();
    if has_unknown_combiner {
        backward = outputs.iter().map(|tensor| step.copy_tensor(tensor)).try_collect()?;
        sweep.run(step, &mut backward, &mut [], (0..space.rounds()).rev())?;
    }
    sweep.run(step, outputs, &mut bounds, 0..space.rounds())?;
    for (output, (tensor, bounds)) in outputs.iter_mut().zip(bounds).enumerate() {
        if bounds.is_none() && !has_unknown_combiner {
            continue;
        }
        for position in space.footprint(inputs.len() + output) {
            let element = &mut tensor.elements_mut()[position];
            // Beside an unknown combiner, the terms of a known one may depend on the order.
            let is_order_free = |&bits: &u64| {
                bounds.as_ref().is_none_or(|bounds| bounds.is_order_free(position, bits))
                    && (!has_unknown_combiner
                        || space.reduction_loops() == 1 && backward[output].elements()[position] == Ok(bits))
            };
            *element = element.and_then(|bits| Some(bits).filter(is_order_free).ok_or(Taint::UNSPECIFIED));
        }
    }
    Ok(())
}

/// A value's scalar in the `nth` lane of a batch.
pub fn in_lane(datum: &Datum, nth: usize) -> Checked<Scalar> {
    match datum {
        Datum::Tensor(batch) => batch.elements().get(nth).copied().or_unsupported(),
        uniform => uniform.lane(0),
    }
}

fn gather(step: &Step, lanes: &Range<usize>, scalar: impl Fn(usize) -> Scalar) -> Checked<Datum> {
    if lanes.len() == 1 {
        return Ok(Datum::Scalar(scalar(lanes.start)));
    }
    step.tensor_from_fn(vec![lanes.len() as i64], |nth| Ok(scalar(lanes.start + nth))).map(Datum::from)
}

impl<'a, 'm> Sweep<'a, 'm> {
    fn new(step: &Step, nest: &'a Nest<'m>, space: &'a Space, inputs: &'a [Rc<Tensor>]) -> Self {
        let is_scalar = |&value: &Value| step.type_of(value).bit_width().is_some();
        let works_on_batches = |op: &Op| {
            (op.isa::<linalg::LoopIndex>()
                || [Trait::Elementwise, Trait::ConstantLike, Trait::Terminator]
                    .into_iter()
                    .any(|it| op.has(it)))
                && op.operands.iter().chain(&op.results).all(is_scalar)
        };
        let batch = if nest.block.ops.iter().all(works_on_batches) { BATCH } else { 1 };
        let is_needed = |operand| operand >= inputs.len() || nest.argument(step, operand).is_some();
        let offsets =
            space.accesses.iter().enumerate().map(|(nth, it)| is_needed(nth).then(|| space.offsets(it)));
        let ops = nest.block.ops.iter().flat_map(Op::walk);
        let asked = ops.filter_map(|op| op.view::<linalg::LoopIndex>()?.dim()).collect_vec();
        let indices =
            (0..space.counts.len()).map(|dim| asked.contains(&(dim as i64)).then(|| space.indices(dim)));
        Self { nest, space, inputs, offsets: offsets.collect(), indices: indices.collect(), batch }
    }

    fn run(
        &self,
        step: &mut Step<'_, 'm>,
        outputs: &mut [Tensor],
        bounds: &mut [Option<Bounds>],
        rounds: impl Iterator<Item = usize> + Clone,
    ) -> Checked<()> {
        let outer_indices = std::mem::take(&mut step.task.state.linalg);
        for start in (0..self.space.lanes()).step_by(self.batch) {
            let lanes = start..self.space.lanes().min(start + self.batch);
            for round in rounds.clone() {
                let yielded = self.evaluate(step, outputs, &lanes, round)?;
                for (output, (tensor, datum)) in outputs.iter_mut().zip(yielded).enumerate() {
                    let positions =
                        lanes.clone().map(|lane| self.position(self.inputs.len() + output, lane, round));
                    for (nth, position) in positions.clone().enumerate() {
                        tensor.elements_mut()[position] = in_lane(&datum, nth)?;
                    }
                    if let Some(Some(bounds)) = bounds.get_mut(output) {
                        bounds.include_terms(step, positions)?;
                    }
                }
            }
        }
        step.task.state.linalg = outer_indices;
        Ok(())
    }

    fn position(&self, operand: usize, lane: usize, round: usize) -> usize {
        let offsets = self.offsets[operand].as_ref();
        offsets.map_or(0, |offsets| self.space.accesses[operand].position(offsets.at(lane, round)))
    }

    fn evaluate(
        &self,
        step: &mut Step<'_, 'm>,
        outputs: &[Tensor],
        lanes: &Range<usize>,
        round: usize,
    ) -> Checked<Vec<Datum>> {
        const UNUSED: Checked<Datum> = Ok(Datum::Scalar(Err(Taint::UNINITIALISED)));
        let contents = self.inputs.iter().map(|input| &**input).chain(outputs);
        let arguments =
            contents.enumerate().map(|(operand, tensor)| match self.nest.argument(step, operand) {
                Some(_) => gather(step, lanes, |lane| tensor.elements()[self.position(operand, lane, round)]),
                None => UNUSED,
            });
        let arguments = arguments.try_collect()?;
        let indices = self.indices.iter().map(|offsets| match offsets {
            Some(offsets) => gather(step, lanes, |lane| Ok(offsets.at(lane, round) as u64)),
            None => UNUSED,
        });
        step.task.state.linalg = indices.try_collect()?;
        step.evaluate(self.nest.body, arguments)
    }
}
