//! Notes what each optional pass does, for [feedback](crate::feedback).

use std::sync::Arc;

use mlir_hunt_compiler::Driver;

use super::Lowered;
use crate::{Case, Effect, Error, Feedback, Verdict};

impl Lowered {
    pub fn take_feedback(&mut self) -> Option<Feedback> {
        let effects = self.effects.take()?;
        let has_changed = !self.facts.is_empty();
        Some(Feedback {
            effects,
            last_output: self.judged.clone().filter(|_| self.expected.is_ok() && has_changed),
        })
    }

    fn is_interpreting(&self) -> bool {
        self.expected.is_ok() && self.first_unjudged.is_none()
    }

    pub(super) fn run_watched_pass(
        &mut self,
        compiler: &mut Driver,
        case: &Case,
        step: usize,
    ) -> Result<Option<Verdict>, Error> {
        let is_optional =
            || !case.pipeline.passes[step].is_ours() && case.route.is_optional(&case.pipeline, step);
        if self.effects.is_none() || !is_optional() {
            return self.run_pass(compiler, case, step);
        }
        // Each snapshot is compared with the one before. A module that cannot be had fails the pass's own check.
        let was_interpreting = self.is_interpreting();
        if !was_interpreting {
            let _ = compiler.has_changed();
        } else if self.judged.is_none() {
            self.judged = compiler.module_if_changed().ok().flatten().map(Arc::new);
        }
        let before = self.judged.clone();
        let verdict = self.run_pass(compiler, case, step)?;
        let is_replaced = before.as_ref().map(Arc::as_ptr) != self.judged.as_ref().map(Arc::as_ptr);
        let has_changed = match (&verdict, was_interpreting) {
            (Some(_), _) => return Ok(verdict),
            (_, true) => is_replaced || !self.is_interpreting(),
            _ => compiler.has_changed().unwrap_or(true),
        };
        let sides = before.zip(self.judged.clone()).filter(|_| is_replaced && self.is_interpreting());
        self.effects.get_or_insert_default().push(Effect { step, has_changed, sides: sides.map(Into::into) });
        Ok(verdict)
    }
}
