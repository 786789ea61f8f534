//! `vector.print`.

use itertools::Itertools;
use mlir_hunt_ir::Type;
use mlir_hunt_ops::vector::{self, PrintPunctuation};

use crate::datum::{Scalar, shape_of};
use crate::format::format_scalar;
use crate::outcome::{Checked, OrUnsupported};
use crate::registry::hooks;
use crate::step::Step;
use crate::task::Next;

pub fn print<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Print = step.view()?;
    if !hooks(|it| it.has_host_fallback).any(|hook| hook(step.world)) {
        step.require_host()?;
    }
    if op.has_string_literal() {
        return step.print(op.string_literal().or_unsupported()?.split('\0').next().unwrap_or_default());
    }
    let mut text = String::new();
    if let Some(source) = op.source() {
        let ty = step.type_of(source);
        let mut shape = shape_of(ty)?;
        if shape.is_empty() && matches!(ty, Type::Vector(_)) {
            shape.push(1);
        }
        text = nested_lanes(step.get(source)?.lanes()?, &shape, ty.element())?;
    }
    text += match op.punctuation() {
        None | Some(PrintPunctuation::Newline) => "\n",
        Some(PrintPunctuation::Comma) => ", ",
        Some(PrintPunctuation::Open) => "( ",
        Some(PrintPunctuation::Close) => " )",
        Some(PrintPunctuation::NoPunctuation) => "",
    };
    step.print(&text)
}

fn nested_lanes(lanes: &[Scalar], shape: &[usize], element: &Type) -> Checked<String> {
    let Some((_, inner)) = shape.split_first() else {
        return format_scalar(*lanes.first().or_unsupported()?, element);
    };
    let rows: Vec<String> =
        lanes.chunks(inner.iter().product()).map(|row| nested_lanes(row, inner, element)).try_collect()?;
    Ok(format!("( {} )", rows.join(", ")))
}
