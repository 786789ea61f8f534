//! Deduplication keys: the ops of a reduced program that tell its fault from others of the same symptom.
//!
//! `oracle/routes/deduplication.toml` ranks the ops, and dialects say which forms of an op count apart from its others.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use mlir_hunt_ir::{Attribute, Module, Op, Value};
use mlir_hunt_ops::{OpExt, Trait};
use serde::Deserialize;

use crate::dialects::Dialect;
use crate::names::Names;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ranking {
    ranked: Vec<String>,
    rare: Vec<String>,
    constants: Names,
    scaffolding: Names,
    scaffolding_of_devices: Names,
    device_ops: Names,
    plumbing: Names,
    vector_plumbing: Names,
    index_casts: Names,
    casts: Names,
    other_casts: Names,
}

static RANKING: LazyLock<Ranking> = LazyLock::new(|| {
    toml::from_str(include_str!("../routes/deduplication.toml")).expect("the file is tested")
});

/// The first says the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Structure,
    Work,
    IndexCast,
    Cast,
    /// It often only keeps a later op from being folded, and any other would do.
    OnConstants,
    Plumbing,
}

/// How an op appears in keys: by its `name`, or as `family:form`.
pub struct Label {
    pub name: Arc<str>,
    pub family: Arc<str>,
    /// Those that it has, of the forms that are lowered apart from its others.
    pub forms: Vec<&'static str>,
    /// A form that is in no key, but by which duplicates are known.
    pub duplicate_hint: Option<&'static str>,
    /// The operands that its result is made from.
    pub inputs: Vec<Value>,
    /// Whether it has no key, as a form that only ends its block.
    pub is_only_terminator: bool,
}

impl Label {
    pub fn of(op: &Op) -> Self {
        Self {
            name: op.name.clone(),
            family: op.name.clone(),
            forms: Vec::new(),
            duplicate_hint: None,
            inputs: op.operands.clone(),
            is_only_terminator: false,
        }
    }

    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), family: name.into(), ..self }
    }

    pub fn with(mut self, form: &'static str, holds: bool) -> Self {
        self.forms.extend(holds.then_some(form));
        self
    }

    fn key_of(&self, form: &str) -> String {
        format!("{}:{form}", self.family)
    }
}

pub struct Labeller<'m> {
    pub program: &'m Module,
    constants: HashMap<Value, Option<i64>>,
}

impl<'m> Labeller<'m> {
    pub fn new(program: &'m Module) -> Self {
        let values = program
            .ops()
            .filter(|op| RANKING.constants.contains(&op.name))
            .filter_map(|op| Some((op, op.constant_value()?)));
        let numbers =
            values.flat_map(|(op, value)| op.results.iter().map(|&it| (it, Attribute::as_integer(value))));
        Self { program, constants: numbers.collect() }
    }

    /// If it is a constant.
    pub fn integer(&self, value: Value) -> Option<i64> {
        *self.constants.get(&value)?
    }

    fn label(&self, op: &Op) -> Label {
        Dialect::named(op.dialect())
            .and_then(|dialect| (dialect.label)(op, self))
            .unwrap_or_else(|| Label::of(op))
    }

    /// Every key that a reduction of the program could have.
    pub fn possible_keys(&self) -> BTreeSet<String> {
        let labels = self.program.ops().map(|op| self.label(op)).filter(|label| !label.is_only_terminator);
        labels
            .flat_map(|it| {
                it.forms.iter().map(|form| it.key_of(form)).chain([it.name.to_string()]).collect_vec()
            })
            .collect()
    }

    /// The first of the ranking or, in a program with none of those, the ops that matter most.
    pub fn keys(&self) -> BTreeSet<String> {
        let present = self.possible_keys();
        if let Some(key) = RANKING.ranked.iter().find(|&key| present.contains(key)) {
            return [key.clone()].into();
        }
        let has_device = self.program.ops().any(|op| RANKING.device_ops.contains(&op.name));
        self.names_of_best(self.program.ops().filter_map(|op| Some((self.rank(op, has_device)?, op))))
            .collect()
    }

    /// The one rare form, or the one op, that the program is about.
    pub fn sole_key(&self) -> Option<String> {
        let mut present = self.possible_keys();
        present.extend(
            self.program.ops().map(|op| self.label(op)).filter_map(|it| Some(it.key_of(it.duplicate_hint?))),
        );
        let forms = RANKING.ranked.iter().filter(|key| key.contains(':'));
        if let Some(rare) = forms.chain(&RANKING.rare).find(|&key| present.contains(key)) {
            return Some(rare.clone());
        } else if RANKING.ranked.iter().any(|key| present.contains(key)) {
            return None;
        }
        let is_cast = |op: &Op| {
            [&RANKING.casts, &RANKING.index_casts, &RANKING.other_casts]
                .iter()
                .any(|it| it.contains(&op.name))
        };
        let ops = self.program.ops().filter(|op| !RANKING.vector_plumbing.contains(&op.name));
        let ranked = ops.filter_map(|op| match self.rank(op, true)? {
            Rank::OnConstants if !is_cast(op) => Some((Rank::Work, op)),
            Rank::Cast | Rank::Plumbing => None,
            rank => Some((rank, op)),
        });
        self.names_of_best(ranked).dedup().exactly_one().ok()
    }

    fn names_of_best(&self, ranked: impl Iterator<Item = (Rank, &'m Op)>) -> impl Iterator<Item = String> {
        ranked.min_set_by_key(|&(rank, _)| rank).into_iter().map(|(_, op)| self.label(op).name.to_string())
    }

    fn rank(&self, op: &Op, has_device: bool) -> Option<Rank> {
        let is_among = |names: &Names| names.contains(&op.name);
        let is_plain_terminator = op.has(Trait::Terminator)
            && op.successors.len() < 2
            && !RANKING.ranked.iter().any(|it| op.is(it));
        Some(match &*RANKING {
            it if is_among(&it.scaffolding) || is_plain_terminator => return None,
            it if has_device && is_among(&it.scaffolding_of_devices) => return None,
            it if is_among(&it.plumbing) => Rank::Plumbing,
            _ if !op.regions.is_empty() => Rank::Structure,
            _ if self.label(op).inputs.iter().all(|input| self.constants.contains_key(input)) => {
                Rank::OnConstants
            }
            it if is_among(&it.index_casts) => Rank::IndexCast,
            it if is_among(&it.casts) => Rank::Cast,
            _ => Rank::Work,
        })
    }
}

#[cfg(test)]
mod tests {
    use mlir_hunt_ir::Type;

    use super::*;

    fn program_of(ops: &[&str]) -> Module {
        let mut program = Module::default();
        let unknown = program.new_value(Type::Index);
        ops.iter().for_each(|name| program.push(Op::new(name).with_operands(&[unknown])));
        program
    }

    fn keys(ops: &[&str]) -> Vec<String> {
        Labeller::new(&program_of(ops)).keys().into_iter().collect()
    }

    #[test]
    fn only_a_rare_form_or_a_single_op_is_a_sole_key() {
        let sole_key = |ops| Labeller::new(&program_of(ops)).sole_key();
        assert_eq!(sole_key(&["scf.if", "acc.kernel_environment"]).unwrap(), "acc.kernel_environment");
        assert_eq!(sole_key(&["vector.broadcast", "arith.shli", "arith.extui"]).unwrap(), "arith.shli");
        assert_eq!(sole_key(&["scf.if", "arith.shli"]), None);
        assert_eq!(sole_key(&["arith.addi", "arith.shli"]), None);
    }

    #[test]
    fn a_program_is_known_by_its_first_construct_in_the_ranking_or_else_by_its_work() {
        assert_eq!(keys(&["scf.if", "func.call", "gpu.barrier", "arith.addi"]), ["func.call"]);
        assert_eq!(keys(&["arith.shrui", "arith.index_castui", "vector.print"]), ["arith.shrui"]);
        assert_eq!(keys(&["arith.index_castui", "arith.index_cast", "arith.extui"]), ["arith.index_cast"]);
    }
}
