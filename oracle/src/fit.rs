//! Finds out which of a route's passes and options a toolchain has.

use std::sync::Arc;

use mlir_hunt_ir::Module;

use crate::excuse::trial_program;
use crate::{Case, Error, ExecutionPlan, Oracle, Pass, Pipeline, Route, Source};

impl Oracle {
    /// The route without what the compiler under test lacks. `None` if nothing is left.
    pub fn fitted(&mut self, route: &Arc<Route>) -> Result<Option<Arc<Route>>, Error> {
        if self.toolchain().is_none() {
            return Ok(Some(route.clone()));
        }
        let lacking = self.lacking_passes(std::slice::from_ref(route))?;
        // The attributes that we add are spelt as the linked version spells them.
        let decorates = !self.has_other_version();
        let accepts = |pass: &Pass| !lacking.contains(pass) && (decorates || !pass.is_decoration());
        Ok(route.restricted(accepts).map(Arc::new))
    }

    /// The passes of the routes that the toolchain does not take, each with no option or with the one that it refuses.
    pub fn lacking_passes(&mut self, routes: &[Arc<Route>]) -> Result<Vec<Pass>, Error> {
        let mut trials = Vec::new();
        for pass in routes.iter().flat_map(|route| route.trial_passes()) {
            if !trials.contains(&pass) {
                trials.push(pass);
            }
        }
        let untried: Vec<&Pass> =
            trials.iter().filter(|pass| !self.has_pass.contains_key(&pass.to_string())).collect();
        if let Some(linked) = self.linked().filter(|_| !untried.is_empty()) {
            let read = |pass: &&Pass| linked.read_bare(&Source::whole(trial_program(pass)));
            let programs = untried.iter().map(read).collect::<Result<Vec<Module>, _>>()?;
            let plans: Vec<_> =
                programs.iter().zip(untried.iter().map(|pass| std::slice::from_ref(*pass))).collect();
            let answers = self.accepts(&plans)?;
            self.has_pass.extend(untried.iter().map(ToString::to_string).zip(answers));
        }
        trials.retain(|pass| self.has_pass.get(&pass.to_string()) == Some(&false));
        Ok(trials)
    }

    /// [`Case::complete`], with what the compiler under test has of the route.
    pub fn complete(
        &mut self,
        program: Module,
        route: Option<Arc<Route>>,
        passes: Pipeline,
        plan: ExecutionPlan,
    ) -> Result<Case, Error> {
        let route = route.unwrap_or_else(|| Route::fitting(&program, &passes));
        let fitted = if program.symbol("main").is_some() { self.fitted(&route)? } else { None };
        Ok(Case::complete(program, fitted.or(Some(route)), passes, plan))
    }

    /// Fails if a pass of the route can be used neither by the linked MLIR nor by the toolchain.
    pub fn validate_route(&mut self, route: &Route) -> Result<(), Error> {
        for pass in route.all_passes().chunks(1) {
            if self.linked().is_none_or(|linked| linked.validate(pass).is_err()) {
                self.validate(pass)?;
            }
        }
        Ok(())
    }
}
