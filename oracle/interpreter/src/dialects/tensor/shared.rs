//! The tensors that the iterations of a parallel loop share.
//!
//! Each iteration sees the tensor as it was before the loop. But bufferized, all work in one buffer. So an element may be
//! written once, and be read by no iteration but the one that writes it.

use mlir_hunt_ir::{Op, Region, Value};
use mlir_hunt_ops::{OpExt, tensor};

use super::slices::Slice;
use crate::datum::Datum;
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault};
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::tensor::Tensor;

/// Which iterations have read or written an element.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Accessors {
    None,
    One(u32),
    Several,
}

pub struct SharedOutput {
    /// The loop's block argument.
    argument: Value,
    result: Tensor,
    iteration: u32,
    readers: Vec<Accessors>,
    writers: Vec<Accessors>,
    /// Whether some use of the argument is not known to read only a part.
    is_read_whole: bool,
}

fn reads_across_iterations<T>() -> Checked<T> {
    fault(
        FaultKind::Schedule,
        "the result may depend on the schedule: an iteration reads a part of a shared tensor that another writes",
    )
}

/// Begins a loop whose last block arguments stand for these tensors.
pub fn share(step: &mut Step, body: &Region, outputs: &[Value]) -> Checked<()> {
    let arguments = body.entry_arguments();
    step.world.tensors.updates.update(|count| count + outputs.len() as u64);
    for (&argument, &output) in
        arguments.iter().skip(arguments.len().saturating_sub(outputs.len())).zip(outputs)
    {
        let reads_whole = |op: &Op| match op.view::<tensor::ParallelInsertSlice>() {
            Some(insertion) => insertion.source() == argument,
            None => {
                op.operands.contains(&argument)
                    && !(op.isa::<tensor::ExtractSlice>()
                        || op.isa::<tensor::Extract>()
                        || op.isa::<tensor::Dim>())
            }
        };
        let is_read_whole =
            body.blocks.iter().flat_map(|block| &block.ops).flat_map(Op::walk).any(reads_whole);
        let result = step.copy_tensor(&*step.tensor(output)?)?;
        let [readers, writers] = [(); 2].map(|()| vec![Accessors::None; result.elements().len()]);
        step.task.state.tensor.push(SharedOutput {
            argument,
            result,
            iteration: 0,
            readers,
            writers,
            is_read_whole,
        });
    }
    Ok(())
}

/// For the innermost loop, which shares `count` tensors.
pub fn end_iteration(step: &mut Step, count: usize) {
    step.task.state.tensor.iter_mut().rev().take(count).for_each(|shared| shared.iteration += 1);
}

pub fn end_loop(step: &mut Step, count: usize) -> Checked<Vec<Datum>> {
    let outputs = &mut step.task.state.tensor;
    let finish = |shared: SharedOutput| {
        let is_written = shared.writers.iter().any(|&writers| writers != Accessors::None);
        if shared.is_read_whole && shared.iteration > 1 && is_written {
            return reads_across_iterations();
        }
        Ok(shared.result.into())
    };
    outputs.drain(outputs.len().saturating_sub(count)..).map(finish).collect()
}

fn find<'a>(step: &'a mut Step, argument: Value) -> Option<&'a mut SharedOutput> {
    step.task.state.tensor.iter_mut().rfind(|shared| shared.argument == argument)
}

/// Does nothing unless the tensor is shared.
pub fn note_reads(step: &mut Step, tensor: Value, positions: &[usize]) -> Checked<()> {
    let Some(shared) = find(step, tensor) else { return Ok(()) };
    let own = [Accessors::None, Accessors::One(shared.iteration)];
    for &position in positions {
        if !own.contains(shared.writers.get(position).or_unsupported()?) {
            return reads_across_iterations();
        }
        let readers = &mut shared.readers[position];
        *readers = if own.contains(readers) { own[1] } else { Accessors::Several };
    }
    Ok(())
}

pub fn parallel_insert_slice<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: tensor::SliceInsertion = step.view()?;
    let source = step.tensor(op.source())?;
    let slice = Slice::of_insertion(step, op, &source)?;
    step.world.tensors.work.update(|work| work + source.elements().len() as u64);
    let shared = find(step, op.dest()).or_unsupported()?;
    let own = [Accessors::None, Accessors::One(shared.iteration)];
    for (position, &element) in slice.positions(shared.result.sizes())?.zip(source.elements()) {
        if std::mem::replace(&mut shared.writers[position], own[1]) != Accessors::None {
            return fault(
                FaultKind::Race,
                "race on a shared tensor: slices that are inserted in parallel overlap",
            );
        } else if !own.contains(&shared.readers[position]) {
            return reads_across_iterations();
        }
        shared.result.elements_mut()[position] = element;
    }
    Flow::DONE
}
