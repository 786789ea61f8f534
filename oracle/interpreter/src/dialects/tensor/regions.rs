//! The ops whose region computes elements from their indices.

use itertools::izip;
use mlir_hunt_ir::{Op, Region};
use mlir_hunt_ops::{OpExt, Trait, affine, cf, memref, tensor};

use super::filled;
use super::slices::block_positions;
use super::speculation::defer;
use crate::datum::{Datum, Taint};
use crate::descriptor::delinearise;
use crate::outcome::{Checked, FaultKind, OrUnsupported, unspecified, unsupported};
use crate::registry;
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::tensor::Tensor;

/// Whether it writes and prints nothing, so that it does not matter how often it runs, or in what order.
pub fn only_reads(region: &Region) -> bool {
    let is_harmless = |op: &Op| {
        registry::is_effect_free(op)
            || op.has(Trait::Pure)
            || [memref::Load::NAME, memref::Dim::NAME, affine::Load::NAME, cf::Assert::NAME]
                .contains(&&*op.name)
    };
    region.blocks.iter().flat_map(|block| &block.ops).flat_map(Op::walk).all(is_harmless)
}

/// Computes the elements at these positions, and makes the tensor the op's result.
fn complete<'m>(
    step: &mut Step<'_, 'm>,
    body: &'m Region,
    mut result: Tensor,
    positions: impl Iterator<Item = usize>,
) -> Next<'m> {
    if !only_reads(body) {
        return unsupported(format_args!("effects in the region of `{}`", step.op.name));
    }
    let is_uniform = !body.entry_arguments().iter().any(|&index| step.world.is_used(index));
    let mut uniform = None;
    for position in positions {
        let element = match uniform {
            Some(element) => element,
            None => {
                let indices = delinearise(position as u64, result.sizes()).into_iter().map(Datum::index);
                step.evaluate(body, indices.collect())?.pop().or_unsupported()?.lane(0)?
            }
        };
        uniform = is_uniform.then_some(element);
        result.elements_mut()[position] = element;
    }
    Ok(Flow::Result(result.into()))
}

pub fn generate<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: tensor::Generate = step.view()?;
    match filled(step, op.dynamic_extents(), Err(Taint::UNINITIALISED)) {
        Ok(result) => {
            let all = 0..result.elements().len();
            complete(step, op.body(), result, all)
        }
        Err(fault) => defer(step, fault),
    }
}

pub fn pad<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: tensor::Pad = step.view()?;
    if op.walk().any(|it| it.isa::<memref::Load>() || it.isa::<affine::Load>()) {
        return unspecified("the region of `tensor.pad`, which is pure, reads memory");
    }
    match surround(step, op) {
        Ok((result, is_padding)) => {
            // Bufferization runs the region for every element.
            let others = (0..is_padding.len()).filter(|&position| !is_padding[position]);
            match complete(step, op.body(), step.copy_tensor(&result)?, others) {
                Err(fault) if fault.kind == FaultKind::Undefined => {
                    return unspecified(
                        "the region of `tensor.pad` is undefined for an element that is no padding",
                    );
                }
                other => drop(other?),
            }
            complete(step, op.body(), result, (0..is_padding.len()).filter(|&position| is_padding[position]))
        }
        Err(fault) => defer(step, fault),
    }
}

/// The padded tensor with the source in it, and for each element whether it is padding.
fn surround(step: &Step, op: tensor::Pad) -> Checked<(Tensor, Vec<bool>)> {
    let source = step.tensor(op.source())?;
    let (low, high) =
        (step.mixed_indices(op.static_low(), op.low())?, step.mixed_indices(op.static_high(), op.high())?);
    if low.iter().chain(&high).any(|&padding| padding < 0) {
        return unspecified("a tensor's padding is negative");
    }
    let sizes = izip!(&low, source.sizes(), high)
        .map(|(low, &size, high)| low.saturating_add(size).saturating_add(high));
    let mut result = step.new_tensor(sizes.collect(), Err(Taint::UNINITIALISED))?;
    result.check_type(step.result_type()?)?;
    let mut is_padding = vec![true; result.elements().len()];
    for (position, &element) in block_positions(&low, source.sizes(), result.sizes())?.zip(source.elements())
    {
        (result.elements_mut()[position], is_padding[position]) = (element, false);
    }
    Ok((result, is_padding))
}
