//! Finds out which dialects, passes and options the subject has. What a trial shows is kept with the build.

use std::sync::Arc;

use mlir_hunt_compiler::Failure;
use mlir_hunt_ir::Module;

use crate::excuse::trial_program;
use crate::subject::announce;
use crate::{Case, Error, ExecutionPlan, Oracle, Pass, Pipeline, Route};

/// The dialects of generated programs, each with an op that has not changed for long. `%i` is an `index`.
pub(crate) const DIALECTS: [(&str, &str); 12] = [
    ("acc", "acc.wait"),
    ("affine", "%r = affine.apply affine_map<(d0) -> (d0)>(%i)"),
    ("arith", "%r = arith.addi %i, %i : index"),
    ("async", "%r = async.create_group %i : !async.group"),
    ("cf", "cf.br ^next ^next:"),
    ("func", ""),
    ("gpu", "gpu.wait"),
    ("index", "%r = index.add %i, %i"),
    ("math", "%r = math.absi %i : index"),
    ("memref", "%r = memref.alloc(%i) : memref<?xi8>"),
    ("scf", "scf.execute_region { scf.yield }"),
    ("vector", "%r = vector.broadcast %i : index to vector<2xindex>"),
];

impl Oracle {
    /// Those of `things` that fail their trial on the subject. The reference lacks nothing.
    fn lacking<T>(
        &mut self,
        things: Vec<T>,
        question: impl Fn(&T) -> String,
        trial: impl Fn(&mut Self, &T) -> Result<bool, Error>,
    ) -> Result<Vec<T>, Error> {
        let Some(toolchain) = self.toolchain().cloned() else { return Ok(Vec::new()) };
        let (mut lacking, mut news) = (Vec::new(), Vec::new());
        for thing in things {
            let known = toolchain.recall(&question(&thing));
            let has = known.map_or_else(|| self.with_shared_contexts(|oracle| trial(oracle, &thing)), Ok)?;
            news.extend(known.is_none().then(|| (question(&thing), has)));
            lacking.extend((!has).then_some(thing));
        }
        if !news.is_empty() {
            toolchain.remember(news);
        }
        Ok(lacking)
    }

    /// Among those of generated programs.
    pub fn lacking_dialects(&mut self) -> Result<Vec<&'static str>, Error> {
        let trial = |oracle: &mut Self, (_, op): &(&str, &str)| {
            // A dialect that is only loaded along with another must not pass for one that is always there.
            let program = format!("func.func @f(%i: index) {{ {op}\n return }}");
            has_it(oracle.with_sharing(false, |oracle| oracle.compiler.load(program.as_bytes())))
        };
        let lacking = self.lacking(DIALECTS.into(), |(name, _)| format!("dialect {name}"), trial)?;
        Ok(lacking.into_iter().map(|(name, _)| name).collect())
    }

    /// The passes of the routes that the subject does not take, each with no option or with the one that it refuses.
    pub fn lacking_passes(&mut self, routes: &[Arc<Route>]) -> Result<Vec<Pass>, Error> {
        let mut trials = Vec::new();
        for pass in routes.iter().flat_map(|route| route.trial_passes()) {
            if !trials.contains(&pass) {
                trials.push(pass);
            }
        }
        self.lacking(
            trials,
            |pass| format!("pass {pass}"),
            |Self { compiler, .. }, pass| {
                announce(compiler, std::slice::from_ref(pass));
                has_it(
                    compiler
                        .load(trial_program(pass))
                        .and_then(|()| compiler.run_pass(&pass.to_string()).map(drop)),
                )
            },
        )
    }

    /// Whether the subject reads the program as it is meant, or at least does not refuse it.
    pub fn accepts(&mut self, program: &Module) -> Result<bool, Error> {
        has_it(self.with_shared_contexts(|oracle| oracle.compiler.load_module(program)))
    }

    /// The route without the passes that the subject lacks.
    pub fn fitted(&mut self, route: &Arc<Route>) -> Result<Arc<Route>, Error> {
        let lacking = self.lacking_passes(std::slice::from_ref(route))?;
        Ok(if lacking.is_empty() {
            route.clone()
        } else {
            Arc::new(route.restricted(|pass| !lacking.contains(pass)))
        })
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
        let route = if program.symbol("main").is_some() { self.fitted(&route)? } else { route };
        Ok(Case::complete(program, Some(route), passes, plan))
    }

    /// Fails if a pass of the route can be used neither by the reference nor by the subject.
    pub fn validate_route(&mut self, route: &Route) -> Result<(), Error> {
        for pass in route.all_passes().chunks(1) {
            if self.reference().is_none_or(|reference| reference.validate(pass).is_err()) {
                self.validate(pass)?;
            }
        }
        Ok(())
    }
}

/// What crashes or hangs is there, and a case will find that fault.
fn has_it(trial: Result<(), Failure>) -> Result<bool, Error> {
    match trial {
        Err(Failure::BadPipeline(_) | Failure::Refused(_) | Failure::Drift(_)) => Ok(false),
        Err(failure @ Failure::Broken(_)) => Err(failure.into()),
        _ => Ok(true),
    }
}
