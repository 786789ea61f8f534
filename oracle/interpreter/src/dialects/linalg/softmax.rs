//! `linalg.softmax`. The precision of its exponentials is open, so a row has a result only if each is of 0 or of minus
//! infinity.

use std::rc::Rc;

use itertools::Itertools;
use mlir_hunt_ir::FloatKind;
use mlir_hunt_ops::linalg;

use super::operand::{Operand, load, store};
use crate::datum::{Scalar, Taint};
use crate::descriptor::{element_count, row_major_strides, strided_offsets};
use crate::dialects::arith::float::kind_of;
use crate::outcome::{OrUnsupported, undefined, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next};

pub fn softmax<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: linalg::Softmax = step.view()?;
    let (input, output) = (Operand::of(step, op.input())?, Operand::of(step, op.output())?);
    let (kind, mut sizes) = (kind_of(step.type_of(op.input()))?, input.sizes().to_vec());
    if sizes != output.sizes() {
        return undefined(format!("`{}` is given different shapes", op.name));
    } else if input.buffer().zip(output.buffer()).is_some_and(|(a, b)| a.allocation == b.allocation && a != b)
    {
        return unspecified(format!("the input and the output of `{}` may overlap", op.name));
    }
    let all = 0..element_count(&sizes) as usize;
    let source = match input {
        Operand::Value(tensor) => tensor,
        Operand::Buffer(view) => Rc::new(load(step, &view, all.clone())?),
    };
    let (mut result, strides) = (step.copy_tensor(&source)?, row_major_strides(&sizes));
    let dim = op.dimension().map(|dim| dim as usize).filter(|&dim| dim < sizes.len()).or_unsupported()?;
    let length = std::mem::replace(&mut sizes[dim], i64::from(!all.is_empty()));
    for first in strided_offsets(0, &sizes, &strides) {
        let positions = (0..length).map(|nth| (first + nth * strides[dim]) as usize);
        let row = of_row(kind, positions.clone().map(|position| source.elements()[position]));
        for (nth, position) in positions.enumerate() {
            result.elements_mut()[position] = row.as_ref().map(|row| row[nth]).map_err(|&taint| taint);
        }
    }
    result.allocation = None;
    match output {
        Operand::Value(_) => Ok(Flow::Result(result.into())),
        Operand::Buffer(view) => store(step, &view, &result, all).and(Flow::DONE),
    }
}

fn of_row(kind: FloatKind, row: impl Iterator<Item = Scalar>) -> Result<Vec<u64>, Taint> {
    let numbers: Vec<f64> = row.map_ok(|bits| kind.decode(bits)).try_collect()?;
    let unmasked = numbers.iter().filter(|&&number| number != f64::NEG_INFINITY).collect_vec();
    let is_countable = unmasked.len() as u64 <= 2 << kind.fraction_width();
    if !is_countable || !unmasked.iter().all_equal_value().is_ok_and(|number| number.is_finite()) {
        return Err(Taint::UNSPECIFIED);
    }
    let share = |number: &f64| if number.is_finite() { 1.0 / unmasked.len() as f64 } else { 0.0 };
    Ok(numbers.iter().map(|number| kind.encode(share(number))).collect())
}
