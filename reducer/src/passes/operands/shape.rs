//! Reads from an op's shape what may belong to each of its operands and results.

use std::ops::Range;

use itertools::Itertools;
use mlir_hunt_ir::{Dim, Op, Region, Type, Value};

use super::{Part, Slot};
use crate::analysis::{Analysis, Site};
use crate::interfaces::constants::is_number;
use crate::interfaces::functions::signature;
use crate::interfaces::lists::lists;
use crate::interfaces::regions::exits;
use crate::interfaces::ties::{tiable_operands, tied_operand};

/// `function` is the one that the op hands its operands to.
pub fn slots<'m>(analysis: &Analysis<'m>, op: &'m Op, function: Option<&'m Op>) -> Vec<Slot<'m>> {
    layouts(op).into_iter().flat_map(|groups| Shape::new(analysis, op, groups, function).slots()).collect()
}

/// The ways in which the operands may fall into groups. Without segment sizes, they are one group, two of one length,
/// or some fixed ones and then one for each block argument or result.
fn layouts(op: &Op) -> Vec<Vec<Range<usize>>> {
    let count = op.operands.len();
    if op.segment_ranges().next().is_some() {
        return vec![op.segment_ranges().filter(|group| !group.is_empty() && group.end <= count).collect()];
    }
    let arguments = op.regions.first().map(|region| region.entry_arguments().len());
    let results = Some(op.results.len()).filter(|&results| results > 1 || arguments.is_some());
    let half = Some(count / 2).filter(|_| count.is_multiple_of(2) && results.is_some());
    let lengths = [Some(count), half, arguments, results].into_iter().flatten();
    let groups = |last: usize| {
        [0..count - last, count - last..count].into_iter().filter(|it| !it.is_empty()).collect()
    };
    lengths.filter(|&last| last <= count).map(groups).unique().collect()
}

type Fits = fn(receiver: &Type, operand: &Type) -> bool;

/// Whether a block argument can show an operand: as it is, by its elements, or in a wrapper.
fn can_show(argument: &Type, operand: &Type) -> bool {
    let wraps = |text: &str| operand.shaped().is_some() && text.contains(&operand.to_string());
    argument.element() == operand.element() || matches!(argument, Type::Opaque(text) if wraps(text))
}

/// A dispatched function may also get a handle of one type for a buffer of another.
fn can_receive(parameter: &Type, operand: &Type) -> bool {
    can_show(parameter, operand) || matches!((parameter, operand), (Type::Opaque(_), Type::Opaque(_)))
}

fn dynamic_dimensions(ty: &Type) -> usize {
    let dims = ty.shaped().and_then(|shaped| shaped.dims.as_deref()).unwrap_or_default();
    dims.iter().filter(|&&dim| dim == Dim::Dynamic).count()
}

struct Shape<'a, 'm> {
    analysis: &'a Analysis<'m>,
    op: &'m Op,
    site: Site,
    groups: Vec<Range<usize>>,
    /// For each operand, those that show it in the regions.
    arguments: Vec<Vec<Value>>,
    /// For each operand, what receives it in the dispatched function.
    parameters: Vec<Vec<Part<'m>>>,
}

impl<'a, 'm> Shape<'a, 'm> {
    fn new(analysis: &'a Analysis<'m>, op: &'m Op, groups: Vec<Range<usize>>, function: Option<&Op>) -> Self {
        let (arguments, parameters) =
            (vec![Vec::new(); op.operands.len()], vec![Vec::new(); op.operands.len()]);
        let mut shape = Self { analysis, op, site: analysis.site(op), groups, arguments, parameters };
        for arguments in op.regions.iter().map(Region::entry_arguments) {
            for (operand, argument) in shape.pair_with(&analysis.types_of(arguments), can_show) {
                shape.arguments[operand].push(arguments[argument]);
            }
        }
        if let Some((function, signature)) = function.zip(function.and_then(signature)) {
            let arguments = function.regions.first().map_or(&[][..], Region::entry_arguments);
            for (operand, parameter) in shape.pair_with(&signature.inputs, can_receive) {
                let argument = arguments.get(parameter).map(|&argument| Part::Value(argument));
                shape.parameters[operand].push(Part::Parameter(analysis.site(function), parameter));
                shape.parameters[operand].extend(argument);
            }
        }
        shape
    }

    fn ty(&self, value: Value) -> &'m Type {
        self.analysis.module.type_of(value)
    }

    fn operands(&self, group: &Range<usize>) -> &'m [Value] {
        &self.op.operands[group.clone()]
    }

    /// Where a run of `types` begins that fits the group.
    fn run(&self, types: &[Type], group: &Range<usize>, fits: Fits) -> Option<usize> {
        let is_match =
            |run: &[Type]| run.iter().zip(self.operands(group)).all(|(ty, &it)| fits(ty, self.ty(it)));
        types.windows(group.len()).position(is_match)
    }

    /// The positions of operands, each with that of a type. Groups take runs in their order, but one of indices would
    /// take any index, so those choose last.
    fn pair_with(&self, types: &[Type], fits: Fits) -> Vec<(usize, usize)> {
        let (mut free, mut positions, mut pairs) =
            (types.to_vec(), (0..types.len()).collect_vec(), Vec::new());
        for group in self.groups.iter().sorted_by_key(|group| self.are_indices(group)) {
            if let Some(start) = self.run(&free, group, fits) {
                free.drain(start..start + group.len());
                pairs.extend(group.clone().zip(positions.drain(start..start + group.len())));
            }
        }
        pairs
    }

    fn are_indices(&self, group: &Range<usize>) -> bool {
        self.operands(group).iter().all(|&operand| *self.ty(operand) == Type::Index)
    }

    fn slots(self) -> Vec<Slot<'m>> {
        let operands = self.groups.iter().flat_map(|group| (0..group.len()).map(move |at| (group, at)));
        let results =
            (0..self.op.results.len()).filter(|_| self.op.results.len() > 1 || !self.op.regions.is_empty());
        operands
            .map(|(group, at)| self.operand_slot(group, at))
            .chain(results.map(|at| self.result_slot(at)))
            .collect()
    }

    /// With its block arguments.
    fn operand(&self, group: &Range<usize>, at: usize) -> Vec<Part<'m>> {
        let position = group.start + at;
        let arguments = self.arguments[position].iter().map(|&argument| Part::Value(argument));
        arguments.chain([Part::Operand(self.site, position)]).collect()
    }

    fn operand_slot(&self, group: &Range<usize>, at: usize) -> Slot<'m> {
        let mut companions = self.entries(group.len(), at).collect_vec();
        if group.len() != self.op.operands.len() {
            companions.extend(self.entries(self.op.operands.len(), group.start + at));
        }
        companions.push(self.parameters[group.start + at].clone());
        let mut results = self.results_of(group, at);
        for other in self.groups.iter().filter(|other| other.start > group.start) {
            if let Some(sizes) = self.sizes(other, self.operands(group), at) {
                companions.push(sizes);
            } else if other.len() == group.len() && self.op.segment_ranges().next().is_none() {
                companions.push(self.operand(other, at));
                results.extend(self.results_of(other, at));
            } else if other.len() == group.len() && self.arguments[other.start].is_empty() {
                companions.push(self.operand(other, at));
            }
        }
        for result in results.into_iter().map(|result| self.result_slot(result)) {
            companions.push(result.certain);
            companions.extend(result.companions);
        }
        Slot { certain: self.operand(group, at), companions }
    }

    /// Those that are tied to it. Without ties, results belong to the last group that has their types.
    fn results_of(&self, group: &Range<usize>, at: usize) -> Vec<usize> {
        let (op, module) = (self.op, self.analysis.module);
        let tied = (0..op.results.len()).filter(|&it| tied_operand(op, module, it) == Some(group.start + at));
        let types = self.analysis.types_of(&op.results);
        let run = |group| self.run(&types, group, Type::eq).map(|start| (group, start));
        let matched = self.groups.iter().rev().find_map(run).filter(|&(last, _)| last == group);
        tied.chain(matched.map(|(_, start)| start + at)).unique().collect()
    }

    /// The entry `at` of each list of this length.
    fn entries(&self, count: usize, at: usize) -> impl Iterator<Item = Vec<Part<'m>>> {
        let fitting = lists(self.op).filter(move |&(_, length)| length == count);
        fitting.map(move |(name, _)| vec![Part::Entry(self.site, name, at)])
    }

    /// The sizes of one of `owners`, if the group has one for each dynamic dimension, or for each that is no number.
    fn sizes(&self, group: &Range<usize>, owners: &[Value], at: usize) -> Option<Vec<Part<'m>>> {
        let counts: [fn(&Type) -> usize; 2] =
            [dynamic_dimensions, |ty| (!is_number(ty) && ty.shaped().is_none()).into()];
        counts.into_iter().filter(|_| self.are_indices(group) && at < owners.len()).find_map(|count| {
            let sum = |owners: &[Value]| owners.iter().map(|&owner| count(self.ty(owner))).sum::<usize>();
            let own = || group.start + sum(&owners[..at])..group.start + sum(&owners[..=at]);
            (sum(owners) == group.len()).then(|| own().map(|it| Part::Operand(self.site, it)).collect())
        })
    }

    fn result_slot(&self, at: usize) -> Slot<'m> {
        let results = &self.op.results[..];
        let mut certain = vec![Part::Value(results[at])];
        certain.extend(exits(self.op).flat_map(|exit| self.yielded(exit, at)));
        certain.extend(self.output_argument(at).map(Part::Value));
        // The last result may be a token, which has no size.
        let sizes = |group| {
            self.sizes(group, results, at).or_else(|| self.sizes(group, &results[..results.len() - 1], at))
        };
        let last_sizes = self.groups.iter().rev().find_map(sizes);
        Slot { certain, companions: self.entries(results.len(), at).chain(last_sizes).collect() }
    }

    /// A terminator has a value for each of the op's first or last results, and then maybe a size for each of those.
    fn yielded(&self, exit: &Op, at: usize) -> Vec<Part<'m>> {
        let results = &self.op.results;
        let first_result = |values: &[Value]| {
            let is_alike = |(&a, &b): (&Value, &Value)| self.ty(a).element() == self.ty(b).element();
            let starts = [0, results.len().checked_sub(values.len())?];
            starts.into_iter().find(|&start| values.iter().zip(&results[start..]).all(is_alike))
        };
        let runs = |count: usize| {
            let (values, sizes) = exit.operands.split_at(count);
            let start =
                first_result(values).filter(|_| sizes.iter().all(|&it| *self.ty(it) == Type::Index))?;
            let position = at.checked_sub(start).filter(|&it| it < count)?;
            Some((position..exit.operands.len()).step_by(count))
        };
        let positions = runs(exit.operands.len()).or_else(|| runs(exit.operands.len() / 2));
        positions.into_iter().flatten().map(|it| Part::Operand(self.analysis.site(exit), it)).collect()
    }

    /// A region that yields nothing may have an argument to write each untied result to, after those of its operands.
    fn output_argument(&self, at: usize) -> Option<Value> {
        let (op, module) = (self.op, self.analysis.module);
        let untied = (0..op.results.len()).filter(|&it| tied_operand(op, module, it).is_none()).collect_vec();
        let inputs =
            tiable_operands(op, module).filter(|&it| self.arguments.get(it).is_some_and(|it| !it.is_empty()));
        let outputs = op.regions.first()?.entry_arguments().get(inputs.count()..)?;
        let output = *outputs.get(untied.iter().position(|&it| it == at)?)?;
        let is_wrapper =
            matches!(self.ty(output), Type::Opaque(_)) && can_show(self.ty(output), self.ty(op.results[at]));
        (is_wrapper && outputs.len() == untied.len()).then_some(output)
    }
}
