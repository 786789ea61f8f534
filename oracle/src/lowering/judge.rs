//! Interprets the output of one pass, and compares what it does with what the program did.

use std::borrow::Cow;

use mlir_hunt_compiler::{Driver, Subject, Understanding};
use mlir_hunt_interpreter::{DEFAULT_FUEL, Fault, FaultKind, interpret_despite_races, interpret_with};
use mlir_hunt_ir::Module;

use super::{Lowered, why_unjudged};
use crate::dialects::REGISTERED;
use crate::expected::{Expected, Observed, RESULT_CHANGES};
use crate::meaning::{THROUGH_LOWERING, has_later_ops, is_interpretable, meaning_of};
use crate::suppression::WrongOutput;
use crate::{Case, Error, Evidence, Finding, Kind, Reason, Symptoms, Verdict};

/// Lowering makes a program longer.
const FUEL_GROWTH: u64 = 50;
/// Dispatching a parallel loop adds work that does not scale with it.
const EXTRA_FUEL: u64 = 200_000;

/// What the pass at `step` made.
struct Output<'a> {
    case: &'a Case,
    step: usize,
    before: &'a Module,
    module: &'a Module,
    /// The same, or what the reference lowering makes of it.
    interpreted: &'a Module,
    expected: &'a Expected,
    fuel: u64,
}

impl Lowered {
    /// The compiled run judges the rest. But nothing does where only the interpreter knows what some ops mean.
    fn stop_interpreting(&mut self, case: &Case, step: usize, why: &str) {
        (self.first_unjudged, self.obstacle) = (Some(step), why.to_owned());
        if REGISTERED
            .iter()
            .any(|(name, dialect)| dialect.needs_interpreter && self.op_names.has_dialect(name))
        {
            self.expected = Err(Verdict::unsupported(why_unjudged(case, step, why)));
        }
    }

    /// A case that is not compiled was meant to be judged by the interpreter, and must not pass in silence.
    fn stop_interpreting_for_drift(&mut self, case: &Case, step: usize, why: &str) {
        self.stop_interpreting(case, step, why);
        if case.execution.is_none() {
            self.expected = Err(Verdict::Unsupported(Reason::drift(why_unjudged(case, step, why))));
        }
    }

    /// Of the module that the compiler holds. `Some` is a verdict that ends the case.
    pub(super) fn judge_output(
        &mut self,
        compiler: &mut Driver,
        case: &Case,
        step: usize,
    ) -> Result<Option<Verdict>, Error> {
        let unknown = self.op_names.all.iter().find(|name| !is_interpretable(name));
        if let Some(name) = unknown.filter(|name| !case.route.has_reference_for(name)) {
            self.stop_interpreting(case, step, &format!("the interpreter does not support `{name}`"));
            return Ok(None);
        }
        let pass = &case.pipeline.passes[step].name;
        let changed = match compiler.module_if_changed() {
            Ok(changed) => changed,
            Err(failure) => {
                return Finding::from_failure(failure, Evidence::Pass, pass, Some(step)).map(Some);
            }
        };
        let lowered = match changed.as_ref().map(|it| meaning_of(compiler, &case.route, it)).transpose()? {
            Some(Err(why)) => {
                self.stop_interpreting(case, step, &why);
                return Ok(None);
            }
            Some(Ok(Cow::Owned(lowered))) => Some(lowered),
            _ => None,
        };
        let interpreted = lowered.as_ref().or(changed.as_ref());
        let doubt = match interpreted.map(|module| compiler.understanding(module)).transpose()? {
            Some(Understanding::None(why)) => {
                self.stop_interpreting_for_drift(case, step, &format!("the reference cannot read it: {why}"));
                return Ok(None);
            }
            Some(Understanding::Partial(what)) => Some(what),
            _ => None,
        };
        // A property that the interpreter does not know may explain a difference. Where there is none, it did no harm.
        Ok(match (self.interpret_output(changed, lowered.as_ref(), case, step), doubt) {
            (Some(_), Some(what)) => {
                self.stop_interpreting_for_drift(
                    case,
                    step,
                    &format!("the interpreter does not know {what}"),
                );
                None
            }
            (verdict, _) => verdict,
        })
    }

    /// `changed` is the output, unless that is the last one that was judged. `lowered` is its meaning, if it needs the
    /// reference lowering.
    fn interpret_output(
        &mut self,
        changed: Option<Module>,
        lowered: Option<&Module>,
        case: &Case,
        step: usize,
    ) -> Option<Verdict> {
        let pass = &case.pipeline.passes[step];
        let expected = self.expected.as_ref().ok()?;
        let before = match changed {
            Some(module) => self.judged.replace(module.into()),
            None if case.route.counts_references(pass) => self.judged.clone(),
            None => return None,
        };
        let (before, module) = (before.as_deref().unwrap_or(&case.program), self.judged.as_deref()?);
        let fuel = (expected.work * FUEL_GROWTH + EXTRA_FUEL).min(2 * DEFAULT_FUEL);
        let output =
            Output { case, step, before, module, interpreted: lowered.unwrap_or(module), expected, fuel };
        // Those ops say what one thread does. How several share that is for a later pass to say.
        let interpret = if has_later_ops(module) { interpret_despite_races } else { interpret_with };
        let run = interpret(output.interpreted, fuel, case.route.memory_model());
        let (program, facts) = (&case.program, &run.facts);
        let suppressed =
            |fault| WrongOutput { pass, program, before, after: module, facts, fault }.suppressed();
        let actual = match run.ending {
            Ok(ending) => Observed { output: run.output, ending },
            Err(fault) => {
                let verdict = suppressed(Some(fault.kind))
                    .or_else(|| output.verdict_on(&fault, &run.output, run.fuel_used));
                if verdict.is_none() {
                    self.stop_interpreting(case, step, &fault.message);
                }
                return verdict;
            }
        };
        if !actual.agrees_with(&expected.result) {
            let finding = || output.changed_result(RESULT_CHANGES, &actual, false).into();
            return Some(suppressed(None).unwrap_or_else(finding));
        }
        if let Some(leak) = run
            .facts
            .leak()
            .filter(|_| self.references_are_counted)
            .or(case.leak_of_buffers(step, &run.facts))
        {
            self.leak.get_or_insert_with(|| output.finding(Kind::Leak, &leak.message, actual.to_string()));
        }
        self.facts.push((step, run.facts));
        None
    }
}

impl Output<'_> {
    fn pass(&self) -> &str {
        &self.case.pipeline.passes[self.step].name
    }

    fn finding(&self, kind: Kind, message: &str, actual: String) -> Finding {
        let is_lowered = !self.case.route.reference_lowering().is_empty()
            && !self.before.ops().all(|op| is_interpretable(&op.name));
        Finding {
            elimination: is_lowered.then(|| THROUGH_LOWERING.to_owned()),
            step: Some(self.step),
            expected: Some(self.expected.result.to_string()),
            actual: Some(actual),
            input: Some(self.before.clone().into()),
            output: Some(self.module.clone().into()),
            ..Finding::new(kind, Evidence::Interpreter, self.pass(), message)
        }
    }

    fn changed_result(&self, message: &str, actual: &Observed, is_race: bool) -> Finding {
        let symptoms = Symptoms { changes_result: true, is_race, ..Symptoms::default() };
        Finding { symptoms, ..self.finding(Kind::WrongResult, message, actual.to_string()) }
    }

    /// `None` if only a compiled run can tell.
    fn verdict_on(&self, fault: &Fault, printed: &str, fuel_used: u64) -> Option<Verdict> {
        let kind = match fault.kind {
            FaultKind::Undefined | FaultKind::Race | FaultKind::Overflow => {
                match self.visible_effect(fault) {
                    Some(finding) => return Some(finding.into()),
                    None => Kind::WrongResult,
                }
            }
            FaultKind::Lifetime | FaultKind::Launch | FaultKind::Device | FaultKind::HostOnly => {
                Kind::RuntimeFault
            }
            FaultKind::Deadlock => Kind::Hang,
            // Compiled code would exhaust its stack or memory too. If it only runs long, that is for the run to tell.
            FaultKind::Limit if fuel_used <= self.fuel => {
                return Some(Verdict::Limit(fault.message.clone().into()));
            }
            _ => return None,
        };
        let subject = (fault.kind == FaultKind::Launch).then_some(Subject::GpuCalls);
        let actual = format!("{printed}[{}]\n", fault.message);
        let symptoms =
            Symptoms { ends_in_fault: true, is_race: fault.kind == FaultKind::Race, ..Symptoms::default() };
        Some(Finding { subject, symptoms, ..self.finding(kind, &fault.message, actual) }.into())
    }

    /// A fault that is seen to change the result makes a better report, and a reduction keeps that.
    fn visible_effect(&self, fault: &Fault) -> Option<Finding> {
        let run = interpret_despite_races(self.interpreted, self.fuel, self.case.route.memory_model());
        let actual = Observed { output: run.output, ending: run.ending.ok()? };
        let message = format!("{RESULT_CHANGES}: {}", fault.message);
        (!actual.agrees_with(&self.expected.result))
            .then(|| self.changed_result(&message, &actual, fault.kind == FaultKind::Race))
    }
}
