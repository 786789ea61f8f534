//! Says in one line how a candidate differs from its module.
//!
//! `-op` is gone and `+op(operands)` is new. `~op` has changed, in the parts that follow: `(operands)`, `-> results`,
//! `^arguments of each block`, `to successors`, `attribute=value` or `-attribute`. An operand shows as its constant, as
//! the op that defines it, or as `%` and its position among the arguments of its block. A blob shows as an op does.

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op, SEGMENT_SIZES, Value};

use crate::analysis::Analysis;
use crate::interfaces::constants::{self, is_constant};

/// The name of an op, and its parts with their keys.
type Description = (String, Vec<(String, String)>);

fn operand(analysis: &Analysis, value: Value) -> String {
    match analysis.definer(value) {
        Some(op) => constants::value(op).map_or(op.name.to_string(), |it| it.to_string().replace(" : ", ":")),
        None => {
            let mut blocks = analysis.module.root.walk().flat_map(Op::blocks);
            let position = blocks.find_map(|block| block.arguments.iter().position(|&it| it == value));
            position.map_or("undefined".to_owned(), |position| format!("%{position}"))
        }
    }
}

fn describe(module: &Module) -> Vec<Description> {
    let analysis = Analysis::of(module);
    let describe = |op: &Op| {
        let operands = op.operands.iter().map(|&it| operand(&analysis, it)).dedup_with_count();
        let operands = operands
            .map(|(count, it)| if count > 2 { format!("{it} x{count}") } else { vec![it; count].join(", ") });
        let structure = [
            format!("({})", operands.format(", ")),
            format!(" -> ({})", analysis.types_of(&op.results).iter().format(", ")),
            format!(" ^{:?}", op.blocks().map(|block| block.arguments.len()).collect_vec()),
        ];
        let successors = Some(&op.successors).filter(|it| !it.is_empty());
        let successors = successors.map(|it| ("successors".to_owned(), format!(" to {it:?}")));
        let location = op.location.iter().map(|it| ("loc".to_owned(), format!(" loc({it})")));
        let attributes = op.all_attributes().filter(|(name, _)| *name != SEGMENT_SIZES);
        let attributes = attributes.map(|(name, value)| (name.to_owned(), format!(" {name}={value}")));
        let parts = structure
            .into_iter()
            .map(|it| (String::new(), it))
            .chain(successors)
            .chain(location)
            .chain(attributes.sorted());
        (op.name.to_string(), parts.collect())
    };
    // A constant shows in its users.
    let is_shown = |op: &&Op| !is_constant(op) || op.results.iter().all(|&it| analysis.users(it).is_empty());
    let blobs = module.blobs().map(|key| (format!("blob {key}"), vec![Default::default()]));
    analysis.ops().filter(is_shown).map(describe).chain(blobs).collect()
}

fn take(list: &mut Vec<Description>, is_wanted: impl Fn(&Description) -> bool) -> Option<Description> {
    list.iter().position(is_wanted).map(|position| list.remove(position))
}

pub fn summary(before: &Module, after: &Module) -> String {
    let (mut old, mut new) = (describe(before), describe(after));
    new.retain(|op| take(&mut old, |other| other == op).is_none());
    let mut changes = Vec::new();
    for (name, parts) in new {
        changes.push(match take(&mut old, |(other, _)| *other == name) {
            None => format!("+{name}{}", parts[0].1),
            Some((_, earlier)) => {
                let changed = parts.iter().filter(|it| !earlier.contains(it)).map(|(_, text)| text.clone());
                let lost = earlier.iter().filter(|(key, _)| parts.iter().all(|(other, _)| other != key));
                format!("~{name}{}", changed.chain(lost.map(|(key, _)| format!(" -{key}"))).format(""))
            }
        });
    }
    if old.is_empty() && changes.is_empty() {
        let analysis = Analysis::of(after);
        let parents = analysis.ops().filter(|op| is_constant(op)).filter_map(|op| analysis.parent(op));
        return format!("constants in {}", parents.map(|op| &op.name).format(", "));
    }
    old.iter().map(|(name, _)| format!("-{name}")).chain(changes).join("; ")
}
