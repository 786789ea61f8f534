//! What the oracle is asked about.

use std::sync::Arc;

use mlir_hunt_compiler::{Device, OptLevel};
use mlir_hunt_ir::Module;

use crate::{Finding, Pass, Pipeline, Route};

#[derive(Clone, Debug)]
pub struct Case {
    pub program: Module,
    /// Says what the passes are for.
    pub route: Arc<Route>,
    pub pipeline: Pipeline,
    /// `None` stops after the passes.
    pub execution: Option<ExecutionPlan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExecutionPlan {
    pub level: OptLevel,
    /// The seeds of the schedules are 0 up to this.
    pub schedules: u64,
    /// Whether to run on MLIR's own runtime too.
    pub on_upstream_runtime: bool,
    /// `None` is the simulator, and before that CUDA where it is present.
    pub device: Option<Device>,
    /// Whether the simulator does all work at once, which hides a missing wait.
    pub are_streams_eager: bool,
    /// Whether to leave this processor's extensions unused.
    pub is_generic_cpu: bool,
}

impl ExecutionPlan {
    pub const DEFAULT_SCHEDULES: u64 = 16;

    pub fn at(level: OptLevel) -> Self {
        Self {
            level,
            schedules: Self::DEFAULT_SCHEDULES,
            on_upstream_runtime: false,
            device: None,
            are_streams_eager: false,
            is_generic_cpu: false,
        }
    }
}

impl Case {
    /// Whether it only writes the program and reads it back.
    pub fn is_round_trip(&self) -> bool {
        !self.pipeline.passes.is_empty() && self.pipeline.passes.iter().all(Pass::is_round_trip)
    }

    /// Without what comes after the place where `finding` shows.
    pub fn until_shown(mut self, finding: &Finding) -> Self {
        if finding.is_caught() {
            self.pipeline.passes.truncate(finding.step.map_or(0, |step| step + 1));
            self.execution = None;
        }
        self
    }

    /// Leaves out the run, and the passes whose output only a run could judge, but none of the first `kept`.
    pub fn keep_only_interpretable(&mut self, kept: usize) {
        self.pipeline.passes.truncate(self.route.interpretable_steps(&self.pipeline).max(kept));
        self.execution = None;
    }

    /// A user's program: `passes` run first, then what is left of the route. Without `@main`, only `passes` run.
    pub fn complete(
        program: Module,
        route: Option<Arc<Route>>,
        passes: Pipeline,
        plan: ExecutionPlan,
    ) -> Self {
        let route = route.unwrap_or_else(|| Route::fitting(&program, &passes));
        if program.symbol("main").is_none() {
            return Self { program, route, pipeline: passes, execution: None };
        }
        Self {
            pipeline: route.complete(passes, &program),
            program,
            execution: route.executes().then_some(plan),
            route,
        }
    }
}
