//! What happens to a case, wherever it comes from: it is judged and counted, and a new fault is reduced and written.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlir_hunt_oracle::{Case, Coverage, Error as OracleError, Finding, Kind, Oracle, Probe, Verdict};

use crate::coverage::CoverageRecord;
use crate::draw::{Drawn, Origin};
use crate::steering::Steering;
use crate::store::{Access, Store};
use crate::triage::Triage;
use crate::{CoverageUse, Error, Event, Settings, Summary, report, shrink};

pub struct Hunt<'a> {
    pub settings: &'a Settings,
    interrupted: &'a AtomicBool,
    notify: &'a (dyn Fn(Event) + Sync),
    coverage: Option<Arc<Coverage>>,
    state: Mutex<State>,
}

pub struct State {
    pub store: Store,
    steering: Steering,
    triage: Triage,
    finished: u64,
    pub errors: u64,
}

/// What each thread has of its own.
pub struct Job {
    pub oracle: Oracle,
    probe: Option<Probe>,
}

fn internal(error: impl ToString) -> Error {
    OracleError::Internal(error.to_string()).into()
}

impl Job {
    /// With the blocks that were reached for the first time. A reduction starts a fresh worker, and so counts for none.
    pub fn judge(&mut self, case: &Case) -> Result<(Verdict, Vec<usize>), Error> {
        self.probe.iter().try_for_each(|probe| self.oracle.cover(probe))?;
        let verdict = self.oracle.judge(case)?;
        let blocks = self.probe.as_mut().map(Probe::take_new).transpose().map_err(internal)?;
        Ok((verdict, blocks.unwrap_or_default()))
    }
}

fn watch_coverage(settings: &Settings) -> Result<Arc<Coverage>, Error> {
    let coverage = Arc::new(Coverage::of(&settings.worker.program).map_err(internal)?);
    // A sandbox may refuse to map it.
    Oracle::new(settings.worker.clone()).cover(&coverage.probe().map_err(internal)?)?;
    Ok(coverage)
}

impl<'a> Hunt<'a> {
    pub fn open(
        settings: &'a Settings,
        access: Access,
        interrupted: &'a AtomicBool,
        notify: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self, Error> {
        let store = Store::open(&settings.out, settings.oracle().compiler_name(), settings.seed, access)?;
        let triage = Triage::knowing(store.findings());
        let coverage = (settings.coverage != CoverageUse::Off && settings.toolchain.is_none())
            .then(|| watch_coverage(settings));
        let coverage = coverage
            .and_then(|it| it.map_err(|why| notify(Event::Notice(&format!("coverage is off: {why}")))).ok());
        let state = State { store, steering: Steering::default(), triage, finished: 0, errors: 0 };
        Ok(Self { settings, interrupted, notify, coverage, state: Mutex::new(state) })
    }

    pub fn new_job(&self) -> Result<Job, Error> {
        let probe = self.coverage.as_ref().map(Coverage::probe).transpose().map_err(internal)?;
        Ok(Job { oracle: self.settings.oracle(), probe })
    }

    pub fn finish(&self) -> Result<Summary, Error> {
        let mut state = self.state();
        state.store.flush()?;
        let coverage = self.coverage.as_deref().filter(|_| state.finished > 0).map(CoverageRecord::of);
        coverage.iter().try_for_each(|record| state.store.write_coverage(record))?;
        Ok(Summary {
            campaign: state.store.campaign.clone(),
            findings: state.store.hit_in_this_run(),
            cases: state.finished,
            errors: state.errors,
            blocks: coverage.map(|record| record.reached),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Of earlier runs. Numbering goes on from there, so that the same seed brings new cases.
    pub fn cases_before(&self) -> u64 {
        self.state().store.cases_before
    }

    /// Whether the steering lets a case through. `luck` is from 0 to 1.
    pub fn accepts(&self, drawn: &Drawn, luck: f64) -> bool {
        luck < self.state().steering.acceptance(&drawn.traits)
    }

    /// Returns the blocks that it was the first to reach.
    pub fn try_case(&self, job: &mut Job, number: u64, drawn: &Drawn) -> Result<Vec<usize>, Error> {
        // A case that trips a bug of ours must not end the night's hunt.
        let handled = panic::catch_unwind(AssertUnwindSafe(|| {
            let (verdict, blocks) = job.judge(&drawn.case)?;
            Ok((self.handle(&mut job.oracle, drawn, verdict)?, blocks))
        }));
        let (verdict, blocks) = match handled.unwrap_or_else(|_| Err(internal("mlir-hunt panicked"))) {
            // Some passes can be used only on some programs.
            Err(Error::Oracle(OracleError::Input(_))) if drawn.origin.is_mutant() => {
                ("unsupported", Vec::new())
            }
            Err(Error::Oracle(OracleError::Drift(_))) => ("unsupported", Vec::new()),
            Err(Error::Oracle(error)) => {
                let (mut state, message) = (self.state(), error.to_string());
                state.errors += 1;
                (self.notify)(Event::Error(&message, state.store.keep_error(number, &drawn.case, &message)?));
                ("error", Vec::new())
            }
            handled => handled?,
        };
        let mut state = self.state();
        state.finished += 1;
        state.store.count_case(verdict)?;
        (self.notify)(Event::Progress {
            cases: state.finished,
            findings: state.store.count_hit_in_this_run(),
        });
        Ok(blocks)
    }

    /// Returns the name of the verdict.
    fn handle(
        &self,
        oracle: &mut Oracle,
        Drawn { case, traits, origin }: &Drawn,
        verdict: Verdict,
    ) -> Result<&'static str, Error> {
        let verdict = match (verdict, origin) {
            // No route has promised to take it.
            (Verdict::Finding(finding), Origin::Mutant(_)) if finding.kind == Kind::Rejected => {
                Verdict::Unsupported(
                    format!("`{}` refuses a mutant, and may be right to", finding.pass).into(),
                )
            }
            (verdict, _) => verdict,
        };
        let mut state = self.state();
        verdict.reason().iter().for_each(|reason| state.store.count_reason(&reason.message));
        let finding = if let Verdict::Finding(finding) = &verdict { Some(finding) } else { None };
        let is_wasted =
            verdict.is_drift() || finding.is_some_and(|finding| state.triage.is_repeat_that_blocks(finding));
        state.steering.record(traits, is_wasted);
        let Some(finding) = finding else { return Ok(verdict.name()) };
        let case = finding.restated.as_deref().unwrap_or(case);
        let (cases, is_interrupted) = (state.finished, self.is_interrupted());
        if let Some(known) = state.triage.settle_without_reducing(finding, case, cases, is_interrupted) {
            known.iter().for_each(|id| state.store.count_hit(id));
            return Ok(verdict.name());
        }
        drop(state);
        (self.notify)(Event::Reducing(finding));
        self.investigate(oracle, case, finding)
    }

    fn investigate(
        &self,
        oracle: &mut Oracle,
        case: &Case,
        first_sight: &Finding,
    ) -> Result<&'static str, Error> {
        let confirmed =
            oracle.confirm(case)?.into_finding().filter(|confirmed| confirmed.kind == first_sight.kind);
        let Some(confirmed) = confirmed else {
            self.state().triage.note_unconfirmed(first_sight);
            return Ok("unconfirmed");
        };
        let reduced = shrink::shrink(oracle, case, confirmed, &|| self.is_interrupted())?;
        let (record, files) = report::describe(oracle, case, &reduced)?;
        let mut state = self.state();
        state.triage.note_reduced(first_sight, &record, reduced.tests);
        if let Some(folder) = state.store.add(&record, &files)? {
            (self.notify)(Event::NewFinding(&record, folder));
        }
        Ok("finding")
    }
}
