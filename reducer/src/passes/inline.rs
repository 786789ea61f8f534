//! Moves the body of a function that is called once to its call.

use mlir_hunt_ir::Op;

use crate::edit::{Change, Edit};
use crate::survey::Survey;

pub fn inline_calls(survey: &Survey) -> Vec<Edit> {
    survey.ops().filter_map(|function| inline(survey, function)).collect()
}

fn inline(survey: &Survey, function: &Op) -> Option<Edit> {
    let (&[call], [region]) = (survey.callers(function), &function.regions[..]) else { return None };
    let entry = region.blocks.first()?;
    let mut edit = vec![Change::erase(survey.site(function))];
    edit.extend(
        entry
            .arguments
            .iter()
            .zip(&call.operands)
            .map(|(&parameter, &argument)| Change::Replace(parameter, argument)),
    );
    let mut body = region.clone();
    body.blocks[0].arguments.clear();
    let wrapper = match &*function.name {
        "func.func" => Op::new("scf.execute_region"),
        // `async.execute` has a token, and one block.
        "async.func" if region.blocks.len() == 1 && call.results.len() > entry.ops.last()?.operands.len() => {
            Op::new("async.execute").with_segments(&[&[], &[]])
        }
        _ => return None,
    };
    for exit in body
        .blocks
        .iter_mut()
        .filter_map(|block| block.ops.last_mut())
        .filter(|last| last.name.ends_with(".return"))
    {
        exit.name = format!("{}.yield", wrapper.dialect()).into();
    }
    // The hoisting pass unwraps it, if that can be done.
    edit.push(Change::Splice(survey.site(call), vec![wrapper.with_region(body).with_results(&call.results)]));
    Some(edit)
}
