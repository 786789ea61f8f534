//! `scf`.

use itertools::{Itertools, izip};
use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::scf::{Condition, ExecuteRegion, For, If, IndexSwitch, Parallel, Reduce, While, Yield};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit, positions};
use crate::interfaces::regions::exits;
use crate::passes::cases;
use crate::passes::slots::{carried, yielded};

pub const DIALECT: Dialect = Dialect {
    namespace: "scf",
    slots: &[
        (If::NAME, yielded),
        (IndexSwitch::NAME, yielded),
        (IndexSwitch::NAME, cases::regions),
        (ExecuteRegion::NAME, yielded),
        (For::NAME, carried),
        (While::NAME, into_condition),
        (While::NAME, out_of_condition),
        (Parallel::NAME, reductions),
        (Parallel::NAME, dimensions),
    ],
    induction_variables,
    has_open_regions: true,
    ..Dialect::DEFAULT
};

fn induction_variables(op: &Op) -> &[Value] {
    let of_parallel = || op.view().map(Parallel::induction_variables);
    op.view().map(For::induction_variables).or_else(of_parallel).unwrap_or_default()
}

fn parts_of_while(op: &Op) -> Option<(While<'_>, Condition<'_>, Yield<'_>)> {
    let [condition, back_edge] = exits(op).collect_array()?;
    Some((op.view()?, condition.view()?, back_edge.view()?))
}

/// What the start of an `scf.while` and its back edge hand to its first region.
fn into_condition(analysis: &Analysis, op: &Op) -> Option<Vec<Edit>> {
    let (repeat, _, back_edge) = parts_of_while(op)?;
    let slots = izip!(
        &repeat.before().blocks.first()?.arguments,
        positions(repeat.inits(), &op.operands),
        positions(back_edge.yielded(), &back_edge.operands)
    );
    let edit = |(&argument, initial, next)| {
        vec![
            Change::DropOperand(analysis.site(op), initial),
            Change::DropOperand(analysis.site(&back_edge), next),
            Change::DropValue(argument),
            Change::Replace(argument, op.operands[initial]),
        ]
    };
    Some(slots.map(edit).collect())
}

/// What its first region hands to its second, and to its results.
fn out_of_condition(analysis: &Analysis, op: &Op) -> Option<Vec<Edit>> {
    let (repeat, condition, _) = parts_of_while(op)?;
    let arguments = &repeat.after().blocks.first()?.arguments;
    let slots = izip!(positions(condition.args(), &condition.operands), arguments, &op.results);
    let edit = |(position, &argument, &result)| {
        vec![
            Change::DropOperand(analysis.site(&condition), position),
            Change::DropValue(argument),
            Change::DropValue(result),
        ]
    };
    Some(slots.map(edit).collect())
}

fn reductions(analysis: &Analysis, op: &Op) -> Option<Vec<Edit>> {
    let (parallel, reduce) = (op.view::<Parallel>()?, exits(op).next()?.view::<Reduce>()?);
    let mut edits = yielded(analysis, op)?;
    let initials = positions(parallel.init_vals(), &op.operands);
    for (edit, initial, region) in
        izip!(&mut edits, initials, positions(reduce.reductions(), &reduce.regions))
    {
        edit.push(Change::DropOperand(analysis.site(op), initial));
        edit.push(Change::DropRegion(analysis.site(&reduce), region));
    }
    Some(edits)
}

fn dimensions(analysis: &Analysis, op: &Op) -> Option<Vec<Edit>> {
    let parallel = op.view::<Parallel>().filter(|it| it.induction_variables().len() > 1)?;
    let edit = |(dimension, &variable)| {
        let groups = [parallel.lower_bound(), parallel.upper_bound(), parallel.step()].into_iter();
        let operands = groups.filter_map(|group| positions(group, &op.operands).nth(dimension));
        let dropped = operands.map(|position| Change::DropOperand(analysis.site(op), position));
        dropped.chain([Change::DropValue(variable)]).collect()
    };
    Some(parallel.induction_variables().iter().enumerate().map(edit).collect())
}
