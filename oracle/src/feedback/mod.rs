//! What the passes of a case did to its program, for a hunt to steer by. It is read from the IR, so any compiler gives it.

mod touched;

use std::sync::Arc;

use mlir_hunt_compiler::{Caller, Outcome, Tracing};
use mlir_hunt_ir::Module;

pub use self::touched::Touched;
use crate::lowering::first_failure;
use crate::rewrite::Intervention;
use crate::{Case, Oracle};

#[derive(Default)]
#[non_exhaustive]
pub struct Feedback {
    /// Of the passes that the route does not need.
    pub effects: Vec<Effect>,
    /// The last output that the interpreter ran, if any pass has changed the program.
    pub(crate) last_output: Option<Arc<Module>>,
}

#[non_exhaustive]
pub struct Effect {
    /// The pass's position in the pipeline.
    pub step: usize,
    pub has_changed: bool,
    /// Its input and its output, if it changed that and both are interpretable.
    pub sides: Option<[Arc<Module>; 2]>,
}

impl Oracle {
    /// With the feedback of the first case that `work` judges, if all its passes ran.
    pub fn with_feedback<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Feedback) {
        self.wants_feedback = true;
        let result = work(self);
        self.wants_feedback = false;
        (result, std::mem::take(&mut self.feedback))
    }

    /// Each pattern that the pass at `step` tries, by its key, and whether it applies. The worker must not report coverage.
    pub fn patterns_tried(&mut self, case: &Case, step: usize) -> Vec<(String, bool)> {
        let mut passes = case.pipeline.passes[..=step].to_vec();
        passes[step].intervention = Some(Intervention::Trace(Tracing::default()));
        self.compiler.take_trace();
        let trace = first_failure(&mut self.compiler, &case.program, &passes)
            .ok()
            .and_then(|_| self.compiler.take_trace());
        let attempts = trace.into_iter().flat_map(|it| it.attempts);
        let of_patterns = attempts
            .filter(|it| it.caller != Caller::Other && it.rewrite.is_pattern() && !it.rewrite.key.is_empty());
        of_patterns.map(|it| (it.rewrite.key.clone(), it.outcome == Outcome::Applied)).collect()
    }
}
