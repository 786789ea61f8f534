//! Facts about a program that a route can name: for its limits, for what a pass assumes, and to skip a stage.
//!
//! A route's file states its own, as `conditions.toml` states some for all. Those that take more than finding an op are
//! functions of their dialects.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op};
use serde::Deserialize;
use toml::Spanned;

use super::foreign_types::FOREIGN_TYPES;
use crate::Pass;
use crate::dialects::Dialect;
use crate::names::Names;

/// That one condition may be made of. It also ends a cycle.
const MAX_TERMS: usize = 200;

#[derive(Debug)]
pub struct CodedCondition {
    name: &'static str,
    description: &'static str,
    /// Some depend on the options of the pass that requires them.
    test: fn(&Module, &Pass) -> bool,
    explains: Faults,
    /// Whether a program that met it may still trouble a pass once it no longer does.
    leaves_traces: bool,
}

/// The faults of a pass that the limit of its stage can explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faults {
    All,
    /// And IR that does not verify.
    Refusals,
    SeenByInterpreter,
}

impl CodedCondition {
    pub const fn new(
        name: &'static str,
        description: &'static str,
        test: fn(&Module, &Pass) -> bool,
    ) -> Self {
        Self { name, description, test, explains: Faults::All, leaves_traces: true }
    }

    pub const fn explaining_only(self, explains: Faults) -> Self {
        Self { explains, ..self }
    }

    pub const fn leaving_no_traces(self) -> Self {
        Self { leaves_traces: false, ..self }
    }
}

/// A `[conditions.NAME]` of a file. It holds if all of its keys do.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StatedCondition {
    description: Option<String>,
    op: Option<OpPattern>,
    #[serde(default)]
    all_of: Vec<Spanned<String>>,
    #[serde(default)]
    any_of: Vec<Spanned<String>>,
    #[serde(default)]
    none_of: Vec<Spanned<String>>,
}

pub type StatedConditions = BTreeMap<String, StatedCondition>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OpPattern {
    named: Names,
    not_named: Names,
    attribute: Names,
    /// Of an operand or a result.
    r#type: Names,
    has_region: Option<bool>,
    contains: Option<Box<OpPattern>>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    name: String,
    description: String,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Coded(&'static CodedCondition),
    Stated(Arc<Terms>),
}

#[derive(Debug)]
struct Terms {
    op: Option<OpPattern>,
    all_of: Vec<Condition>,
    any_of: Vec<Condition>,
    none_of: Vec<Condition>,
}

fn coded() -> impl Iterator<Item = &'static CodedCondition> {
    Dialect::all().flat_map(|dialect| dialect.conditions).chain([&FOREIGN_TYPES])
}

static SHARED: LazyLock<StatedConditions> = LazyLock::new(|| {
    toml::from_str(include_str!("../../routes/conditions.toml")).expect("the file is tested")
});

/// What is wrong, with the name that it is about.
type Unresolved = Spanned<String>;

impl Condition {
    /// A file's `own` come first, so that no later release takes a name from it.
    pub fn named(name: &Spanned<String>, own: &StatedConditions) -> Result<Self, Unresolved> {
        Self::resolve(name, own, &mut 0)
    }

    fn resolve(
        name: &Spanned<String>,
        own: &StatedConditions,
        terms: &mut usize,
    ) -> Result<Self, Unresolved> {
        let (wanted, problem) = (name.get_ref(), |message| Spanned::new(name.span(), message));
        *terms += 1;
        if *terms > MAX_TERMS {
            return Err(problem(format!(
                "`{wanted}` depends on itself, or on more than {MAX_TERMS} conditions"
            )));
        } else if let Some(stated) = own.get(wanted) {
            let is_empty = [&stated.all_of, &stated.any_of, &stated.none_of].iter().all(|it| it.is_empty());
            if is_empty && stated.op.is_none() {
                return Err(problem(format!(
                    "`{wanted}` needs one of `op`, `all_of`, `any_of` and `none_of`"
                )));
            }
            return stated.resolve(wanted, own, terms);
        } else if let Some(stated) = SHARED.get(wanted) {
            return stated.resolve(wanted, &SHARED, terms);
        }
        let coded = coded().find(|it| it.name == wanted).ok_or_else(|| {
            let names = own.keys().chain(SHARED.keys()).map(String::as_str).chain(coded().map(|it| it.name));
            problem(format!(
                "unknown condition `{wanted}`, expected one of `{}`",
                names.sorted().format("`, `")
            ))
        })?;
        Ok(Self { name: wanted.clone(), description: coded.description.to_owned(), test: Test::Coded(coded) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    pub fn explains(&self) -> Faults {
        if let Test::Coded(coded) = self.test { coded.explains } else { Faults::All }
    }

    /// Whether it can explain the refusal of an input that is rid of it. Ops leave traces in their own dialects, and types
    /// leave none.
    pub fn outlasts_its_lowering(&self, unlowered_op: Option<&str>) -> bool {
        match &self.test {
            Test::Coded(coded) => coded.leaves_traces,
            Test::Stated(terms) => {
                let names = terms.op.as_ref().map(|it| &it.named).filter(|it| !it.is_empty());
                names.zip(unlowered_op).is_none_or(|(names, op)| names.has_dialect_of(op))
            }
        }
    }

    /// Whether it only forbids ops, which any pass may bring in.
    pub fn is_prohibition(&self) -> bool {
        let is_negative = |it: &Terms| it.op.is_none() && it.all_of.is_empty() && it.any_of.is_empty();
        matches!(&self.test, Test::Stated(terms) if is_negative(terms))
    }

    pub fn holds(&self, program: &Module) -> bool {
        self.holds_for(program, &Pass::named(""))
    }

    pub fn holds_for(&self, program: &Module, pass: &Pass) -> bool {
        let holds = |term: &Self| term.holds_for(program, pass);
        match &self.test {
            Test::Coded(coded) => (coded.test)(program, pass),
            Test::Stated(terms) => {
                terms.op.as_ref().is_none_or(|pattern| pattern.is_inside(&program.root, program))
                    && terms.all_of.iter().all(holds)
                    && (terms.any_of.is_empty() || terms.any_of.iter().any(holds))
                    && !terms.none_of.iter().any(holds)
            }
        }
    }
}

impl StatedCondition {
    fn resolve(
        &self,
        name: &str,
        own: &StatedConditions,
        count: &mut usize,
    ) -> Result<Condition, Unresolved> {
        let mut all =
            |names: &[_]| names.iter().map(|name| Condition::resolve(name, own, count)).try_collect();
        let (all_of, any_of, none_of) = (all(&self.all_of)?, all(&self.any_of)?, all(&self.none_of)?);
        Ok(Condition {
            name: name.to_owned(),
            description: self.description.clone().unwrap_or_else(|| format!("`{name}` holds")),
            test: Test::Stated(Terms { op: self.op.clone(), all_of, any_of, none_of }.into()),
        })
    }
}

impl OpPattern {
    fn is_inside(&self, outer: &Op, program: &Module) -> bool {
        outer.walk().skip(1).any(|op| self.matches(op, program))
    }

    fn matches(&self, op: &Op, program: &Module) -> bool {
        let mut types =
            op.operands.iter().chain(&op.results).map(|&value| program.type_of(value).to_string());
        (self.named.is_empty() || self.named.contains(&op.name))
            && !self.not_named.contains(&op.name)
            && (self.attribute.is_empty()
                || op.all_attributes().any(|(name, _)| self.attribute.contains(name)))
            && (self.r#type.is_empty() || types.any(|ty| self.r#type.contains(&ty)))
            && self.has_region.is_none_or(|wanted| wanted != op.regions.is_empty())
            && self.contains.as_ref().is_none_or(|inner| inner.is_inside(op, program))
    }
}
