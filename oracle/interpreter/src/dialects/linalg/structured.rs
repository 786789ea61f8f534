//! Runs a nest.
//!
//! If no iteration can see what another lane does, the op is a function of its operands' contents. Those are read once,
//! [swept](super::sweep), and written back. Otherwise the iterations run [concurrently](super::concurrent) on memory itself,
//! for the race detector to judge.

use std::rc::Rc;

use itertools::Itertools;
use mlir_hunt_ir::{Op, Type};
use rustc_hash::FxHashSet;

use super::nest::Nest;
use super::operand::{Operand, load, store};
use super::space::Space;
use super::{concurrent, contraction, sweep};
use crate::datum::Datum;
use crate::descriptor::{Address, MemRef};
use crate::dialects::tensor::regions::only_reads;
use crate::dialects::tensor::speculation::defer;
use crate::outcome::{Checked, FaultKind, fault, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::tensor::Tensor;

pub fn run<'m>(step: &mut Step<'_, 'm>, nest: &Nest<'m>) -> Next<'m> {
    let (operands, space) = match prepare(step, nest) {
        Ok(prepared) => prepared,
        // On tensors, it is pure.
        Err(fault) if !step.op.results.is_empty() => return defer(step, fault),
        Err(fault) => return Err(fault),
    };
    let Some(space) = space else {
        return step
            .get_all(nest.outputs.get(..step.op.results.len()).unwrap_or_default())
            .map(Flow::Results);
    };
    let mut outputs = nest.inputs.len()..operands.len();
    if outputs.any(|output| space.shares_between_lanes(nest, output)) {
        let message =
            format!("race on an output: two parallel iterations of `{}` write one element", step.op.name);
        // A tensor that nothing uses does no harm.
        return if step.op.results.is_empty() {
            fault(FaultKind::Race, message)
        } else {
            unspecified(&message)
        };
    }
    let results = if only_reads(nest.body) && !has_dependences(step, nest, &space, &operands) {
        run_on_contents(step, nest, &space, operands)?
    } else {
        concurrent::run(step, nest, &space, operands)?
    };
    nest.inputs.iter().for_each(|&input| step.release(input));
    Ok(Flow::Results(results))
}

fn prepare(step: &mut Step, nest: &Nest) -> Checked<(Vec<Operand>, Option<Space>)> {
    let operands: Vec<Operand> = nest.operands().map(|value| Operand::of(step, value)).try_collect()?;
    let sizes = operands.iter().map(|operand| operand.sizes().to_vec()).collect_vec();
    Ok((operands, Space::new(step, nest, &sizes)?))
}

/// Whether memory that it writes may be accessed in another way, other than in place.
fn has_dependences(step: &Step, nest: &Nest, space: &Space, operands: &[Operand]) -> bool {
    let buffers = || operands.iter().enumerate().filter_map(|(nth, operand)| Some((nth, operand.buffer()?)));
    let addresses = |operand, view: &MemRef| -> FxHashSet<Address> {
        space.footprint(operand).into_iter().map(|position| view.address_at(position)).collect()
    };
    buffers().skip_while(|&(nth, _)| nth < nest.inputs.len()).any(|(output, written)| {
        let is_alias =
            |value| matches!(step.get(value), Ok(Datum::MemRef(it)) if it.allocation == written.allocation);
        let conflicts = |(other, view): (usize, &Rc<MemRef>)| {
            let is_harmless_input = || {
                let is_in_place = view == written && nest.maps[other] == nest.maps[output];
                nest.argument(step, other).is_none() || is_in_place && !space.revisits(nest, output)
            };
            view.allocation == written.allocation
                && !(other < nest.inputs.len() && is_harmless_input())
                && !addresses(other, view).is_disjoint(&addresses(output, written))
        };
        // What a buffer of the body's own making is a view of is not known yet.
        let makes_buffer = |op: &Op| op.results.iter().any(|&it| matches!(step.type_of(it), Type::MemRef(_)));
        nest.block
            .ops
            .iter()
            .flat_map(Op::walk)
            .any(|op| makes_buffer(op) || op.operands.iter().copied().any(is_alias))
            || buffers().take_while(|&(other, _)| other < output).any(conflicts)
    })
}

/// Of a buffer, only what the body reads is loaded.
fn load_operand(
    step: &mut Step,
    nest: &Nest,
    space: &Space,
    operand: usize,
    view: &MemRef,
) -> Checked<Tensor> {
    let positions = nest.argument(step, operand).map(|_| space.footprint(operand));
    load(step, view, positions.unwrap_or_default())
}

fn run_on_contents<'m>(
    step: &mut Step<'_, 'm>,
    nest: &Nest<'m>,
    space: &Space,
    operands: Vec<Operand>,
) -> Checked<Vec<Datum>> {
    let (mut inputs, mut outputs, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    for ((nth, operand), value) in operands.into_iter().enumerate().zip(nest.operands()) {
        match (operand, nth < nest.inputs.len()) {
            (Operand::Value(tensor), true) => inputs.push(tensor),
            (Operand::Buffer(view), true) => inputs.push(load_operand(step, nest, space, nth, &view)?.into()),
            (Operand::Value(tensor), false) => {
                drop(tensor);
                outputs.push(step.tensor_to_update(value)?);
                targets.push(None);
            }
            (Operand::Buffer(view), false) => {
                outputs.push(load_operand(step, nest, space, nth, &view)?);
                targets.push(Some((nth, view)));
            }
        }
    }
    if contraction::run(step, nest, space, &inputs, &mut outputs).is_none() {
        sweep::run(step, nest, space, &inputs, &mut outputs)?;
    }
    let mut results = Vec::new();
    for (tensor, target) in outputs.into_iter().zip(targets) {
        match target {
            Some((nth, view)) => store(step, &view, &tensor, space.footprint(nth))?,
            None => results.push(tensor.into()),
        }
    }
    Ok(results)
}
