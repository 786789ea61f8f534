//! Runs a case's passes one by one, and interprets each output for as long as the interpreter can.

mod judge;
mod watch;

use std::sync::Arc;

use mlir_hunt_compiler::{Driver, Failure, Form, OpNames, Understanding, parse_generic};
use mlir_hunt_interpreter::Facts;
use mlir_hunt_ir::{Module, Region};

use crate::dialects::Dialect;
use crate::expected::Expected;
use crate::meaning::meaning_of;
use crate::own_steps::run_pass;
use crate::subject::{announce, load_for};
use crate::suppression::{Blamed, unmet_assumption};
use crate::usable::check_usable;
use crate::{Case, Effect, Error, Evidence, Finding, Kind, Pass, Pipeline, Verdict};

/// A case whose passes have all run. The compiler holds the result.
pub struct Lowered {
    /// Or the verdict that says why there is none.
    pub expected: Result<Expected, Verdict>,
    /// The first pass whose output the interpreter could not judge.
    pub first_unjudged: Option<usize>,
    /// Why it could not.
    pub obstacle: String,
    /// What the interpreter has learnt of each output that it judged, with the position of the pass.
    pub facts: Vec<(usize, Facts)>,
    pub references_are_counted: bool,
    pub leak: Option<Finding>,
    pub op_names: OpNames,
    /// The last output that the interpreter judged.
    judged: Option<Arc<Module>>,
    /// `None` unless feedback is wanted.
    effects: Option<Vec<Effect>>,
}

/// The inner error is a verdict that ends the case.
pub fn lower(
    compiler: &mut Driver,
    case: &Case,
    wants_feedback: bool,
) -> Result<Result<Lowered, Verdict>, Error> {
    lower_against(compiler, case, wants_feedback, |compiler| match case.program.symbol("main") {
        _ if case.is_round_trip() => Ok(Err(Verdict::Ok)),
        Some(_) => expected_of(compiler, case),
        None if case.pipeline.passes.is_empty() => {
            Ok(Err(Verdict::unsupported("there is no `@main` to run and no pass to check")))
        }
        None => Ok(Err(Verdict::Ok)),
    })
}

pub fn why_unjudged(case: &Case, step: usize, why: &str) -> String {
    format!("the output of `{}` is not judged: {why}", case.pipeline.passes[step].name)
}

fn expected_of(compiler: &mut Driver, case: &Case) -> Result<Result<Expected, Verdict>, Error> {
    let program = match meaning_of(compiler, &case.route, &case.program)? {
        Ok(program) => program,
        Err(why) => return Ok(Err(Verdict::unsupported(why))),
    };
    Ok(match compiler.understanding(&program)? {
        Understanding::Partial(what) => {
            Err(Verdict::unsupported(format!("the interpreter does not know {what}")))
        }
        Understanding::None(why) => Err(Verdict::unsupported(format!(
            "only the toolchain can read the program, so the interpreter does not: {why}"
        ))),
        Understanding::Full => Expected::of(&program, &case.route),
    })
}

/// Like [`lower`], but interprets nothing.
pub fn lower_only(compiler: &mut Driver, case: &Case) -> Result<Result<Lowered, Verdict>, Error> {
    lower_against(compiler, case, false, |_| Ok(Err(Verdict::Ok)))
}

pub fn first_failure(compiler: &mut Driver, program: &Module, passes: &[Pass]) -> Result<Verdict, Error> {
    load_for(compiler, program, passes)?;
    for (step, pass) in passes.iter().enumerate() {
        if let Err(failure) = run_pass(compiler, pass) {
            return Finding::from_failure(failure, Evidence::Pass, &pass.name, Some(step));
        }
    }
    Ok(Verdict::Ok)
}

/// `expected` is called only for a program that verifies.
fn lower_against(
    compiler: &mut Driver,
    case: &Case,
    wants_feedback: bool,
    expected: impl FnOnce(&mut Driver) -> Result<Result<Expected, Verdict>, Error>,
) -> Result<Result<Lowered, Verdict>, Error> {
    match load_for(compiler, &case.program, &case.pipeline.passes) {
        Err(failure @ Failure::Refused(_)) => return Err(failure.into()),
        Err(failure) => return Finding::from_failure(failure, Evidence::Pass, "parser", None).map(Err),
        Ok(()) => {}
    }
    for (step, pass) in case.pipeline.passes.iter().enumerate() {
        if let Some(requirement) =
            case.route.unmet_requirement(pass, &case.program, &case.pipeline.passes[..step])
        {
            return Ok(Err(unmet_assumption(pass, requirement)));
        }
    }
    let mut lowered = Lowered::before_any_pass(case, expected(compiler)?);
    lowered.effects = wants_feedback.then(Vec::new);
    for step in 0..case.pipeline.passes.len() {
        lowered.require_lockstep_to_end(case.pipeline.passes.get(step));
        if case.pipeline.passes[step].is_ours() {
            announce(compiler, &case.pipeline.passes[step + 1..]);
        }
        match lowered.run_watched_pass(compiler, case, step)? {
            // It is judged again without our pass.
            Some(Verdict::Finding(finding)) if case.pipeline.own_lowering().is_some_and(|own| own < step) => {
                return Ok(Err(Verdict::Finding(finding)));
            }
            Some(Verdict::Finding(finding)) => {
                let blamed = Blamed { case, step, input_ops: &lowered.op_names, finding: &finding };
                // What is wrong with the program, or what the interpreter lacks, says more than what the route lacks.
                return Ok(Err(match (blamed.suppressed(compiler)?, lowered.expected) {
                    (None, _) => Verdict::Finding(finding),
                    (
                        Some(Verdict::Unsupported(_)),
                        Err(why @ (Verdict::Undefined(_) | Verdict::Unsupported(_))),
                    ) => why,
                    (Some(verdict), _) => verdict,
                }));
            }
            Some(no_judgement) => return Ok(Err(no_judgement)),
            None => {}
        }
    }
    lowered.require_lockstep_to_end(None);
    Ok(Ok(lowered))
}

impl Lowered {
    fn before_any_pass(case: &Case, expected: Result<Expected, Verdict>) -> Self {
        let op_names = OpNames::of(&case.program);
        Self {
            expected,
            first_unjudged: None,
            obstacle: String::new(),
            facts: Vec::new(),
            references_are_counted: false,
            leak: None,
            op_names,
            judged: None,
            effects: None,
        }
    }

    /// The pass since which `holds` has been true of every output.
    pub fn first_of_last_run(&self, holds: impl Fn(&Facts) -> bool) -> Option<usize> {
        self.facts.iter().rev().take_while(|(_, facts)| holds(facts)).last().map(|&(step, _)| step)
    }

    /// Runs one pass. `Some` is a verdict that ends the case.
    fn run_pass(
        &mut self,
        compiler: &mut Driver,
        case: &Case,
        step: usize,
    ) -> Result<Option<Verdict>, Error> {
        let pass = &case.pipeline.passes[step];
        if pass.is_own_lowering() {
            match Pipeline::run_own_lowering(compiler, self.expected.as_ref().ok())? {
                Ok(op_names) => self.op_names = op_names,
                // What is wrong with the program says more than what the pass lacks.
                Err(refusal) => {
                    return Ok(Some(
                        self.expected
                            .as_ref()
                            .err()
                            .filter(|verdict| matches!(verdict, Verdict::Undefined(_)))
                            .map_or(refusal, Verdict::clone),
                    ));
                }
            }
            self.first_unjudged.get_or_insert(step);
            return Ok(None);
        }
        let failed = |failure| Finding::from_failure(failure, Evidence::Pass, &pass.name, Some(step));
        let op_names = match run_pass(compiler, pass) {
            Ok(op_names) => op_names,
            Err(failure) => {
                if matches!(failure, Failure::BadPipeline(_) | Failure::Refused(_)) {
                    check_usable(
                        compiler,
                        pass,
                        self.op_names.all.iter().any(|name| Dialect::is_of_script(name)),
                    )?;
                }
                return failed(failure).map(Some);
            }
        };
        if pass.intervention.is_none()
            && case.route.left_over(&case.pipeline, step, &op_names).is_some()
            && let Some(name) = case.route.left_over(&case.pipeline, step, &reachable_op_names(compiler)?)
        {
            let finding = Finding::new(
                Kind::Rejected,
                Evidence::Pass,
                &pass.name,
                format!("`{name}` is left unlowered"),
            );
            return Ok(Some(
                Finding { step: Some(step), unlowered_op: Some(name.clone()), ..finding }.into(),
            ));
        }
        self.op_names = op_names;
        self.references_are_counted |= case.route.counts_references(pass)
            && self.expected.as_ref().is_ok_and(|expected| expected.can_release_all(&self.op_names));
        if self.expected.is_err() || self.first_unjudged.is_some() {
            return Ok(None);
        }
        self.judge_output(compiler, case, step)
    }
}

/// Conversions pass over unreachable blocks, and later passes remove them.
fn reachable_op_names(compiler: &mut Driver) -> Result<OpNames, Error> {
    let mut module = parse_generic(&compiler.print(Form::Generic)?)?;
    module.root.walk_mut(&mut |op| op.regions.iter_mut().for_each(Region::remove_unreachable_blocks));
    Ok(OpNames::of(&module))
}
