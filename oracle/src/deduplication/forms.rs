//! The ways in which any op can be other than plain. A reduction takes away each that the fault does not need.

use std::collections::HashSet;

use itertools::Itertools;
use mlir_hunt_interpreter::{DEFAULT_FUEL, observe};
use mlir_hunt_ir::{Attribute, Module, Op, Type, Value};
use mlir_hunt_ops::{Arity, OpExt, Trait, definition};
use rustc_hash::FxHashMap;

use super::interest::{family, is_scaffolding};

type Form = (&'static str, fn(&Op, &Forms) -> bool);

const FORMS: [Form; 9] = [
    ("blocks", |op, _| op.regions.iter().any(|region| region.blocks.len() > 1)),
    ("calls", |op, it| {
        counter_of(op, it).is_some() && op.walk().any(|inner| inner.attribute("callee").is_some())
    }),
    ("never-runs", never_runs),
    ("negative", has_negative_bound),
    ("reduces", |op, _| {
        op.blocks()
            .flat_map(|it| it.ops.last())
            .any(|last| last.has(Trait::Terminator) && !last.regions.is_empty() && !last.operands.is_empty())
    }),
    ("repeated", |op, it| !op.has(Trait::Pure) && repeats_operand(op, it)),
    ("stepped", |op, _| op.attribute("step").and_then(Attribute::as_integer).is_some_and(|step| step > 1)),
    ("strided", |op, it| op.operands.iter().any(|&operand| it.program.type_of(operand).has_layout())),
    ("vector", |op, it| {
        let is_vector = |&value: &Value| matches!(it.program.type_of(value), Type::Vector(_));
        !op.regions.is_empty() && op.captures().iter().any(is_vector)
    }),
];

pub struct Forms<'m> {
    program: &'m Module,
    constants: HashSet<Value>,
    /// What the scalars last held. `None` if they may come to hold anything.
    observed: Option<FxHashMap<Value, u64>>,
}

impl<'m> Forms<'m> {
    /// It gets the fuel that it was judged with, lest a loop that comes late seem never to run.
    pub fn in_program(program: &'m Module) -> Self {
        Self { observed: Some(observe(program, DEFAULT_FUEL)), ..Self::possible_in(program) }
    }

    /// For a fault that needs no run. A reduction then makes values anything, and loops empty.
    pub fn in_text(program: &'m Module) -> Self {
        Self { observed: Some(FxHashMap::default()), ..Self::possible_in(program) }
    }

    /// Those that some reduction of the program may have.
    pub fn possible_in(program: &'m Module) -> Self {
        let constants = program.ops().filter(|op| op.has(Trait::ConstantLike)).flat_map(|op| &op.results);
        Self { program, constants: constants.copied().collect(), observed: None }
    }

    /// As keys.
    pub fn of(&self, op: &'m Op) -> impl Iterator<Item = String> {
        let is_work = !is_scaffolding(op);
        let general = FORMS.iter().filter(|(_, holds)| holds(op, self)).map(|&(name, _)| name);
        let own = general.chain(optional_operands(op)).chain(flags(op)).filter(move |_| is_work);
        own.map(|form| key(op, form))
    }
}

fn key(op: &Op, form: &str) -> String {
    format!("{}:{form}", family(&op.name))
}

fn repeats_operand(op: &Op, forms: &Forms) -> bool {
    !op.operands.iter().filter(|operand| !forms.constants.contains(operand)).all_unique()
}

/// The first argument of its first region, if it may be a loop.
fn counter_of<'m>(op: &'m Op, forms: &Forms) -> Option<&'m Value> {
    let first = op.regions.iter().flat_map(|region| region.entry_arguments()).next()?;
    matches!(forms.program.type_of(*first), Type::Index | Type::Integer(..)).then_some(first)
}

fn never_runs(op: &Op, forms: &Forms) -> bool {
    let Some(counter) = counter_of(op, forms) else { return false };
    forms.observed.as_ref().is_none_or(|seen| {
        !seen.contains_key(counter) && op.operands.iter().any(|operand| seen.contains_key(operand))
    })
}

fn has_negative_bound(op: &Op, forms: &Forms) -> bool {
    let is_negative = |value: &Value| {
        let sign = match forms.program.type_of(*value) {
            Type::Index => 63,
            &Type::Integer(width @ 2..=64, _) => width - 1,
            _ => return false,
        };
        forms.observed.as_ref().is_none_or(|seen| seen.get(value).is_some_and(|bits| bits >> sign & 1 == 1))
    };
    counter_of(op, forms).is_some() && op.operands.iter().any(is_negative)
}

fn optional_operands(op: &Op) -> impl Iterator<Item = &str> {
    definition(&op.name).into_iter().flat_map(move |it| {
        let is_given = move |group: &&str| it.operand_range(op, group).is_some_and(|range| !range.is_empty());
        it.operands
            .iter()
            .filter(|(_, arity)| *arity == Arity::Optional)
            .map(|&(group, _)| group)
            .filter(is_given)
    })
}

fn flags(op: &Op) -> impl Iterator<Item = &str> {
    op.all_attributes()
        .filter(|(name, value)| matches!(value, Attribute::Unit) && !name.contains('.'))
        .map(|(name, _)| name)
}

/// The forms that count wherever they are, as keys.
pub fn of_program(program: &Module) -> impl Iterator<Item = String> {
    let forms = Forms::possible_in(program);
    let returns_twice = program
        .ops()
        .any(|op| op.has(Trait::Terminator) && op.successors.is_empty() && repeats_operand(op, &forms));
    foreign_attributes(program).chain(returns_twice.then(|| "return:repeated".to_owned()))
}

/// Those that one dialect has put on the ops of another.
fn foreign_attributes(program: &Module) -> impl Iterator<Item = String> {
    program.ops().flat_map(|op| {
        let is_foreign = |name: &&str| {
            name.split_once('.').is_some_and(|(it, _)| it != op.dialect()) && !name.contains(' ')
        };
        op.all_attributes().map(|(name, _)| name).filter(is_foreign).map(|name| key(op, name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_after_much_work_is_not_taken_for_one_that_never_runs() {
        let looping = |upper| {
            format!(
                r#""scf.for"(%zero, {upper}, %one) ({{ ^body(%i: index): "scf.yield"() : () -> () }}) : (index, index, index) -> ()"#
            )
        };
        let text = format!(
            r#""func.func"() <{{function_type = () -> (), sym_name = "main"}}> ({{
              %zero = "arith.constant"() <{{value = 0 : index}}> : () -> index
              %one = "arith.constant"() <{{value = 1 : index}}> : () -> index
              %many = "arith.constant"() <{{value = 1200000 : index}}> : () -> index
              {}
              "func.return"() : () -> ()
            }}) : () -> ()"#,
            ["%many", "%one", "%zero"].map(looping).join("\n")
        );
        let program: Module = text.parse().unwrap();
        let forms = Forms::in_program(&program);
        let loops = program.ops().filter(|op| counter_of(op, &forms).is_some());
        assert_eq!(loops.map(|op| never_runs(op, &forms)).collect_vec(), [false, false, true]);
    }
}
