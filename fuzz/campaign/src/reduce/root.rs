//! A pass that has damaged the IR or its own memory crashes wherever it next looks. This looks for a failure nearer
//! to the cause, so that one cause is one finding.

use mlir_hunt_oracle::{Evidence, Kind};
use mlir_hunt_reducer::reduce_without_guessing;

use super::{CaseReducer, Similarity};

impl CaseReducer<'_> {
    pub(super) fn follow_crash_to_its_root(&mut self) {
        let finding = &self.best.finding;
        // An `llvm_unreachable` follows from no damage.
        if finding.kind != Kind::Crash
            || finding.has_reached_unreachable()
            || self.is_revealed_by_other_options()
        {
            return;
        }
        // If a part of the smallest case for one crash fails otherwise, the crash most likely follows from that.
        let before = self.best.finding.symptom();
        self.accepting(Similarity::SamePass, |it| {
            it.reduce_pipeline();
            reduce_without_guessing(it.case().program.clone(), it)
        });
        if self.best.finding.symptom() != before {
            self.reduce_in_turn();
        }
    }

    /// With other options a pass may stop before it looks at the damage, and leave that to the verifier.
    fn is_revealed_by_other_options(&mut self) -> bool {
        let (Evidence::Pass, Some(step)) = (self.best.finding.evidence, self.best.finding.step) else {
            return false;
        };
        let crashing = self.case().pipeline.passes[step].clone();
        let passes = self.case().route.all_passes().into_iter();
        let mut others =
            passes.filter(|other| other.name == crashing.name && other.options != crashing.options);
        let is_revealed = self.accepting(Similarity::InvalidOutput, |it| {
            others.any(|other| it.attempt(|case| case.pipeline.passes[step].options = other.options))
        });
        if is_revealed {
            self.reduce_in_turn();
        }
        is_revealed
    }
}
