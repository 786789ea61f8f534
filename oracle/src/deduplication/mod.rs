//! Deduplication keys: what tells the fault of a reduced program from others of the same symptom and rewrite.
//!
//! No list of faults is behind them. What the reducer had to leave is needed, so the keys are the unusual [forms] of the ops
//! that the pass was at work on, or else the names of those ops.

mod change;
mod forms;
mod interest;

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op, Type};

use self::change::Change;
use self::forms::{Forms, of_program};
use self::interest::{Interest, is_common, is_scaffolding, is_usual};
pub(crate) use self::interest::{family, is_control_flow};
use crate::dialects::Dialect;
use crate::{Case, Finding};

/// Before the name of an op that the faulty code makes.
const MAKES: &str = "makes=";
/// With more, it is a lowering, whose ops vary with its input.
const MAX_MADE: usize = 2;

/// Whether a key is that of a form or of a script's step, which says much more than the name of an op.
pub fn is_form(key: &str) -> bool {
    key.contains(':') || Dialect::is_of_script(key)
}

/// The op of a key that names one, or a form of one.
pub fn op_of(key: &str) -> &str {
    key.split_once(':').map_or(key, |(op, _)| op)
}

/// Whether a key is the name of an op that the faulty code makes.
pub fn is_made(key: &str) -> bool {
    key.starts_with(MAKES)
}

/// Whether a key is the name of an op that few programs need.
pub fn is_special(key: &str) -> bool {
    !is_form(key) && !is_made(key) && key.contains('.') && !is_common(key)
}

impl Finding {
    /// The keys that a reduced program gives it.
    pub(crate) fn program_keys(&self, reduced: &Case) -> BTreeSet<String> {
        if self.needs_host_cpu {
            return processor_keys(&reduced.program);
        }
        let sides = self.sides();
        let change = sides.as_ref().map(|[before, after]| Change::between(before, after));
        let input = self.input.as_deref().unwrap_or(&reduced.program);
        // The pass may first make the op that its rewrite is written for.
        let candidates = std::iter::once(input).chain(sides.as_ref().map(|[before, _]| &**before));
        let (program, focus) = candidates
            .map(|it| (it, self.rewritten(it, change.as_ref())))
            .find(|(_, ops)| !ops.is_empty())
            .unwrap_or_else(|| (&reduced.program, reduced.program.ops().collect()));
        let forms =
            if self.expected.is_some() { Forms::in_program(program) } else { Forms::in_text(program) };
        let mut keys: BTreeSet<String> = focus.iter().flat_map(|op| forms.of(op)).collect();
        keys.extend(of_program(program));
        keys.retain(|form| !is_usual(form));
        if keys.is_empty() {
            let is_around_focus = |op: &&Op| {
                self.rewrite.is_none()
                    && Interest::of(op, program) == Some(Interest::Special)
                    && op.walk().any(|inner| focus.iter().any(|&it| std::ptr::eq(it, inner)))
            };
            let interests = focus.iter().filter_map(|&op| Some((Interest::of(op, program)?, op)));
            let best = interests.min_set_by_key(|&(interest, _)| interest).into_iter().map(|(_, op)| op);
            keys.extend(
                best.chain(program.ops().filter(is_around_focus)).map(|op| family(&op.name).to_owned()),
            );
        }
        let made = made_in(change.as_ref());
        if made.len() <= MAX_MADE && focus.iter().all(|op| op.regions.is_empty()) {
            keys.extend(made);
        }
        keys
    }

    /// The steps of a script that the program still has. A rewrite says more.
    pub(crate) fn script_keys(&self, case: &Case) -> impl Iterator<Item = String> {
        let is_step =
            |op: &&Op| self.rewrite_key().is_none() && Dialect::is_of_script(&op.name) && !is_scaffolding(op);
        case.program.ops().filter(is_step).map(|op| op.name.to_string())
    }

    /// Every key that a reduction of the program could have.
    pub(crate) fn possible_program_keys(&self, case: &Case) -> BTreeSet<String> {
        let sides = self.sides();
        let mut keys = made_in(sides.as_ref().map(|[before, after]| Change::between(before, after)).as_ref());
        keys.extend(processor_keys(&case.program));
        for program in self
            .input
            .iter()
            .chain(sides.iter().map(|[before, _]| before))
            .map(|it| &**it)
            .chain([&case.program])
        {
            let forms = Forms::possible_in(program);
            keys.extend(program.ops().flat_map(|op| forms.of(op).chain([family(&op.name).to_owned()])));
            keys.extend(of_program(program));
        }
        keys
    }

    /// The module before and after the faulty pattern, or the pass if it has none.
    fn sides(&self) -> Option<[Arc<Module>; 2]> {
        let Some(faulty) = &self.rewrite else { return Some([self.input.clone()?, self.output.clone()?]) };
        let step = faulty.step.as_ref().filter(|_| faulty.rewrite.is_pattern())?;
        Some([&step.before, step.after.as_ref()?].map(|text| text.parse().unwrap_or_default()).map(Arc::new))
    }

    /// The ops that its rewrite is written for, or else those that were changed. Code that only erases and folds acts on what an
    /// analysis has found, which may be about any op.
    fn rewritten<'m>(&self, input: &'m Module, change: Option<&Change>) -> Vec<&'m Op> {
        let names = match self.rewrite.as_ref().and_then(|it| it.rewrite.op.as_deref()) {
            Some(root) => [root.into()].into(),
            None => change.map(Change::outermost).unwrap_or_default(),
        };
        input.ops().filter(|op| names.contains(&op.name)).collect()
    }
}

/// Instructions are selected by type, and any op that the reducer happens to leave will do.
fn processor_keys(program: &Module) -> BTreeSet<String> {
    let types = program.root.definitions().map(|value| program.type_of(value).element());
    let floats = types.filter(|ty| matches!(ty, Type::Float(_))).min_by_key(|ty| ty.bit_width());
    floats.map(Type::to_string).into_iter().chain(["host-cpu".to_owned()]).collect()
}

fn made_in(change: Option<&Change>) -> BTreeSet<String> {
    change.into_iter().flat_map(Change::made).map(|name| format!("{MAKES}{}", family(name))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Evidence, Kind, Pipeline, Route};

    /// Each op has an operand of its own, and two if it ends in `*2`.
    fn program_of(ops: &[&str]) -> Module {
        let mut program = Module::default();
        for name in ops {
            let (name, count) = name.strip_suffix("*2").map_or((*name, 1), |name| (name, 2));
            let unknown = program.new_value(Type::Index);
            program.push(Op::new(name).with_operands(&vec![unknown; count]));
        }
        program
    }

    fn keys(before: &[&str], after: Option<&[&str]>) -> Vec<String> {
        let (program, route) = (program_of(before), Route::built_in()[0].clone());
        let finding = Finding {
            input: after.map(|_| program.clone().into()),
            output: after.map(|ops| program_of(ops).into()),
            ..Finding::new(Kind::WrongResult, Evidence::Interpreter, "p", "")
        };
        let case = Case { program, route, pipeline: Pipeline::default(), execution: None };
        let keys = finding.program_keys(&case);
        assert!(keys.is_subset(&finding.possible_program_keys(&case)));
        keys.into_iter().collect()
    }

    #[test]
    fn a_program_is_known_by_its_forms_or_else_by_its_least_common_work() {
        assert_eq!(keys(&["func.call", "my.wait*2", "gpu.rotate"], None), ["my.wait:repeated"]);
        assert_eq!(keys(&["func.call", "gpu.rotate", "arith.addi"], None), ["gpu.rotate"]);
        assert_eq!(keys(&["arith.shrui", "arith.index_castui", "vector.print"], None), ["arith.shrui"]);
    }

    #[test]
    fn a_pass_is_known_by_what_it_replaces_and_with_what() {
        let with = |op| keys(&["func.call", "arith.subi"], Some(&["func.call", op]));
        assert_eq!(with("arith.addi"), ["arith.subi", "makes=arith.addi"]);
        assert_eq!(with("arith.ori"), ["arith.subi", "makes=arith.ori"]);
        assert_eq!(with("arith.constant"), ["func.call"]);
    }
}
