//! Runs a nest whose iterations may see each other's effects. Each lane is a strand, as in a parallel loop.

use itertools::Itertools;

use super::nest::Nest;
use super::operand::Operand;
use super::space::Space;
use crate::datum::{Datum, Taint};
use crate::dialects::scf::parallel::for_each_concurrently;
use crate::outcome::{Checked, unspecified};
use crate::step::Step;

pub fn run<'m>(
    step: &mut Step<'_, 'm>,
    nest: &Nest<'m>,
    space: &Space,
    operands: Vec<Operand>,
) -> Checked<Vec<Datum>> {
    let first_output = nest.inputs.len();
    let mut results = Vec::new();
    for (operand, &value) in operands[first_output..].iter().zip(nest.outputs) {
        results.push(if operand.buffer().is_some() { None } else { Some(step.tensor_to_update(value)?) });
    }
    let offsets = space.accesses.iter().map(|access| space.offsets(access)).collect_vec();
    let loops = (0..space.counts.len()).map(|dim| space.indices(dim)).collect_vec();
    let outer_indices = std::mem::take(&mut step.task.state.linalg);
    for_each_concurrently(step, space.lanes(), |step, lane| {
        (0..space.rounds()).try_for_each(|round| {
            let position =
                |operand: usize| space.accesses[operand].position(offsets[operand].at(lane, round));
            let mut arguments = Vec::new();
            for (nth, operand) in operands.iter().enumerate() {
                let result = nth.checked_sub(first_output).and_then(|output| results[output].as_ref());
                arguments.push(match operand {
                    _ if nest.argument(step, nth).is_none() => Datum::Scalar(Err(Taint::UNINITIALISED)),
                    Operand::Buffer(view) => step.load(view.address_at(position(nth)))?,
                    Operand::Value(tensor) => {
                        Datum::Scalar(result.unwrap_or(tensor).elements()[position(nth)])
                    }
                });
            }
            step.task.state.linalg = loops.iter().map(|it| Datum::index(it.at(lane, round))).collect();
            let yielded = step.evaluate(nest.body, arguments)?;
            let mut written = Vec::new();
            for (nth, datum, result) in itertools::izip!(first_output.., yielded, &mut results) {
                if let Some(tensor) = result {
                    tensor.elements_mut()[position(nth)] = datum.lane(0)?;
                } else if let Some(view) = operands[nth].buffer() {
                    written.push(view.address_at(position(nth)));
                    step.store(view.address_at(position(nth)), datum)?;
                }
            }
            if written.iter().all_unique() {
                Ok(())
            } else {
                unspecified("two outputs of a structured op overlap")
            }
        })
    })?;
    step.task.state.linalg = outer_indices;
    if nest.is_reduction.contains(&true) {
        return unspecified("a reduction has effects or reads what it writes, so its order may matter");
    }
    Ok(results.into_iter().flatten().map(Datum::from).collect())
}
