//! Finds out which dialects, passes and options the subject has. What a trial shows is kept with the build.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_compiler::{Driver, Failure};
use mlir_hunt_ir::{Module, ParseError};
use mlir_hunt_ops::DIALECTS;

use crate::pipeline::SERIALISATION;
use crate::usable::trial_program;
use crate::{Case, Error, ExecutionPlan, Oracle, Pass, Pipeline, Reason, Role, Route, Source};

const TRIED_TOGETHER: usize = 8;

/// The dialects of generated programs, each with its probe.
pub(crate) fn dialect_probes() -> impl Iterator<Item = (&'static str, &'static str)> {
    DIALECTS.iter().filter_map(|dialect| Some((dialect.namespace, dialect.probe()?))).sorted()
}

impl Oracle {
    /// Those of `things` that the subject lacks. `trial` says whether it has all of some. The reference lacks nothing.
    fn lacking<T: Clone>(
        &mut self,
        things: &[T],
        question: impl Fn(&T) -> String,
        trial: impl Fn(&mut Self, &[T]) -> Result<(), Failure>,
    ) -> Result<Vec<T>, Error> {
        let Some(toolchain) = self.toolchain().cloned() else { return Ok(Vec::new()) };
        let has = |thing: &T| toolchain.recall::<bool>(&question(thing));
        let untried = Vec::from_iter(things.iter().filter(|it| has(it).is_none()).cloned());
        for group in untried.chunks(4 * TRIED_TOGETHER) {
            let answers = self.try_each(group, &trial)?;
            toolchain.remember(group.iter().map(&question).zip(answers));
        }
        Ok(things.iter().filter(|it| has(it) == Some(false)).cloned().collect())
    }

    /// Few trials fail, so they are made together, and one by one only if that does.
    fn try_each<T>(
        &mut self,
        things: &[T],
        trial: impl Fn(&mut Self, &[T]) -> Result<(), Failure>,
    ) -> Result<Vec<bool>, Error> {
        self.with_shared_contexts(|oracle| {
            let mut answers = Vec::new();
            for group in things.chunks(TRIED_TOGETHER) {
                let has_all = group.len() > 1 && trial(oracle, group).is_ok();
                for thing in group.chunks(1) {
                    answers.push(has_all || has_it(trial(oracle, thing))?);
                }
            }
            Ok(answers)
        })
    }

    /// Among those of generated programs.
    pub fn lacking_dialects(&mut self) -> Result<Vec<&'static str>, Error> {
        let trial = |oracle: &mut Self, dialects: &[(&str, &str)]| {
            // A dialect that is only loaded along with another must not pass for one that is always there.
            dialects.iter().try_for_each(|(_, op)| {
                let program = format!("func.func @f(%i: index) {{ {op}\n return }}");
                oracle.with_sharing(false, |oracle| oracle.compiler.load(program.as_bytes()))
            })
        };
        let lacking =
            self.lacking(&dialect_probes().collect_vec(), |(name, _)| format!("dialect {name}"), trial)?;
        Ok(lacking.into_iter().map(|(name, _)| name).collect())
    }

    /// The passes of the routes that the subject does not take, each with no option or with the one that it refuses.
    pub fn lacking_passes(&mut self, routes: &[Arc<Route>]) -> Result<Vec<Pass>, Error> {
        // Only to list the passes takes as long as to run one.
        if self.toolchain().is_none() {
            return Ok(Vec::new());
        }
        let trial = |oracle: &mut Self, passes: &[Pass]| {
            let result = try_passes(&mut oracle.compiler, passes);
            let ([pass], Err(failure)) = (passes, &result) else { return result };
            let is_fault = match failure {
                Failure::Crash(_) | Failure::Hang | Failure::InvalidIr(_) => true,
                // A refusal of one option is a lack. So is that of a pass which needs one.
                Failure::Refused(_) => {
                    try_passes(&mut oracle.compiler, &[pass.without_options()]).is_err()
                        && oracle.reference().is_some_and(|it| try_passes(&mut it.compiler, passes).is_ok())
                }
                _ => false,
            };
            if !is_fault {
                return result;
            }
            oracle.toolchain().inspect(|it| {
                it.remember([pass.clone(), pass.without_options()].map(|it| (fault_question(&it), true)))
            });
            Ok(())
        };
        self.lacking(&trial_passes(routes), |pass| format!("pass {pass}"), trial)
    }

    /// A case for each pass of the routes that [failed](Self::lacking_passes) on a program with nothing in it. With
    /// `tries_again`, what is kept of this build counts for nothing.
    pub fn failed_probes(&mut self, routes: &[Arc<Route>], tries_again: bool) -> Result<Vec<Case>, Error> {
        let (mut cases, mut seen) = (Vec::<Case>::new(), HashSet::new());
        for route in routes {
            for pass in route.trial_passes() {
                let is_new = seen.insert(pass.to_string())
                    && cases.iter().all(|case| !case.pipeline.passes[0].is_like(&pass));
                let dies = |compiler: &mut Driver| {
                    matches!(try_passes(compiler, std::slice::from_ref(&pass)), Err(Failure::Crash(_)))
                };
                let is_recalled =
                    self.toolchain().is_some_and(|it| it.recall(&fault_question(&pass)) == Some(true));
                if is_new
                    && (is_recalled || tries_again && self.toolchain().is_some() && dies(&mut self.compiler))
                {
                    let program = self.quickest().read_bare(&Source::whole(trial_program(&pass)))?;
                    cases.push(Case {
                        program,
                        route: route.clone(),
                        pipeline: Pipeline { passes: vec![pass] },
                        execution: None,
                    });
                }
            }
        }
        Ok(cases)
    }

    /// For each program, whether the subject reads it as it is meant, or at least does not refuse it.
    pub fn accepts(&mut self, programs: &[&Module]) -> Result<Vec<bool>, Error> {
        self.try_each(programs, |oracle, programs| match programs {
            [only] => oracle.compiler.load_module(only),
            _ => {
                let nested = programs.iter().join("").parse();
                oracle
                    .compiler
                    .load_module(&nested.map_err(|error: ParseError| Failure::Drift(error.message))?)
            }
        })
    }

    pub fn has_needed_pass(&mut self, route: &Route) -> bool {
        route.needed_pass().is_none_or(|pass| self.knows(std::slice::from_ref(pass)))
    }

    /// The route without the passes that the subject lacks.
    pub fn supported_part_of(&mut self, route: &Arc<Route>) -> Result<Arc<Route>, Error> {
        let lacking = self.lacking_passes(std::slice::from_ref(route))?;
        Ok(if lacking.is_empty() {
            route.clone()
        } else {
            Arc::new(route.restricted(|pass| !lacking.contains(pass)))
        })
    }

    /// Says which of a program's dialects the subject lacks, which MLIR's own refusal leaves out.
    pub fn lacking_dialect_of(&mut self, program: &Module) -> Option<Reason> {
        let lacking = self.lacking_dialects().ok()?;
        let op = program
            .ops()
            .find(|op| lacking.contains(&op.dialect()) && !mlir_hunt_compiler::is_replaceable(op))?;
        Some(Reason::drift(format!("it lacks the `{}` dialect", op.dialect())))
    }

    /// [`Case::complete`], with what the subject has of the route.
    pub fn complete(
        &mut self,
        program: Module,
        route: Option<Arc<Route>>,
        passes: Pipeline,
        plan: ExecutionPlan,
    ) -> Result<Case, Error> {
        let route = route.unwrap_or_else(|| Route::fitting(&program, &passes));
        let route = if program.symbol("main").is_some() { self.supported_part_of(&route)? } else { route };
        Ok(Case::complete(program, Some(route), passes, plan))
    }

    /// Fails if a pass of the route can be used neither by the reference nor by the subject.
    pub fn validate_route(&mut self, route: &Route) -> Result<(), Error> {
        let passes = if self.has_needed_pass(route) { route.all_passes() } else { Vec::new() };
        for pass in passes.chunks(1) {
            if self.reference().is_none_or(|reference| reference.validate(pass).is_err()) {
                self.validate(pass)?;
            }
        }
        Ok(())
    }
}

fn trial_passes(routes: &[Arc<Route>]) -> Vec<Pass> {
    routes.iter().flat_map(|route| route.trial_passes()).unique_by(Pass::to_string).collect()
}

fn try_passes(compiler: &mut Driver, passes: &[Pass]) -> Result<(), Failure> {
    passes.chunk_by(|a, b| a.name != SERIALISATION && b.name != SERIALISATION).try_for_each(|passes| {
        let pipeline = passes.iter().join(",");
        compiler.expect(std::iter::once(pipeline.clone()));
        match (compiler.load(trial_program(&passes[0])).and_then(|()| compiler.run_pass(&pipeline)), passes) {
            (Err(Failure::Refused(_)), [pass]) if pass.has_role(Role::RunsScript) => Ok(()),
            (result, _) => result.map(drop),
        }
    })
}

fn fault_question(pass: &Pass) -> String {
    format!("fault of {pass}")
}

/// Whether the subject has the pass, and that fails on a program which gives it no reason to.
pub(crate) fn fails_its_probe(compiler: &Driver, pass: &Pass) -> bool {
    compiler.toolchain().is_some_and(|it| it.recall(&fault_question(&pass.without_options())) == Some(true))
}

/// What crashes or hangs is there, and a case will find that fault.
fn has_it(trial: Result<(), Failure>) -> Result<bool, Error> {
    match trial {
        Err(Failure::BadPipeline(_) | Failure::Refused(_) | Failure::Drift(_)) => Ok(false),
        Err(failure @ Failure::Broken(_)) => Err(failure.into()),
        _ => Ok(true),
    }
}
