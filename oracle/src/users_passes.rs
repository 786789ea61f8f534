//! Judges the passes that a user has written, and spends no time on upstream's.

use mlir_hunt_compiler::Failure;

use crate::own_steps::run_pass;
use crate::subject::load_for;
use crate::{Case, Error, Oracle, Verdict, lowering};

impl Oracle {
    /// Whether the first `count` passes succeed and leave the program as it is. That is far quicker to see than a verdict.
    pub fn is_unchanged_by_first_passes(&mut self, case: &Case, count: usize) -> bool {
        let (compiler, passes) =
            (&mut self.compiler, &case.pipeline.passes[..count.min(case.pipeline.passes.len())]);
        let mut changes = || -> Result<bool, Failure> {
            load_for(compiler, &case.program, passes)?;
            compiler.has_changed()?;
            passes.iter().try_for_each(|pass| run_pass(compiler, pass).map(drop))?;
            compiler.has_changed()
        };
        changes() == Ok(false)
    }

    /// A quick verdict on the first `count` passes of the case. The rest run only if the interpreter cannot judge what
    /// those make, and then a fault counts only if it needs them.
    pub fn judge_first_passes(&mut self, case: &Case, count: usize) -> Result<Verdict, Error> {
        let mut first = Case { execution: None, ..case.clone() };
        let rest = first.pipeline.passes.split_off(count.min(case.pipeline.passes.len()));
        let (mut unjudged_pass, mut obstacle) = (None, String::new());
        let verdict = self.judge_with(&first, &mut |lowered: &lowering::Lowered| {
            (unjudged_pass, obstacle) = (lowered.first_unjudged, lowered.obstacle.clone())
        })?;
        let Some(step) = unjudged_pass.filter(|_| matches!(verdict, Verdict::Ok) || verdict.is_drift())
        else {
            return Ok(verdict);
        };
        if case.execution.is_none() {
            let pass = &case.pipeline.passes[step].name;
            return Ok(Verdict::unsupported(format!(
                "the output of `{pass}` can be neither interpreted nor compiled: {obstacle}"
            )));
        }
        let verdict = self.judge(case)?;
        let Verdict::Finding(finding) = &verdict else { return Ok(verdict) };
        let mut without = case.clone();
        without.pipeline.passes = rest;
        Ok(match self.judge(&without)?.into_finding().filter(|upstream| upstream.kind == finding.kind) {
            Some(upstream) => Verdict::unsupported(format!("a fault of `{}` is in the way", upstream.pass)),
            None => verdict,
        })
    }
}
