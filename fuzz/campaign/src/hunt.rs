//! What happens to a case, wherever it comes from: it is judged and counted, and a new fault is reduced and written.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlir_hunt_oracle::{Case, Coverage, Error as OracleError, Finding, Kind, Oracle, Probe, Verdict};

use crate::coverage::CoverageRecord;
use crate::draw::{Drawn, Origin};
use crate::part::Outcome;
use crate::record::id_of;
use crate::shrink::Reduced;
use crate::steering::Steering;
use crate::store::{Access, Store, Tally, unusable};
use crate::triage::{Decision, Triage};
use crate::twins::{Resemblance, Twins};
use crate::{CoverageUse, Error, Event, Settings, Summary, describe, known, shrink};

/// In place of the verdict of a case that an interruption spoilt.
const CUT_SHORT: &str = "cut short";

pub struct Hunt<'a> {
    pub settings: &'a Settings,
    interrupted: &'a AtomicBool,
    notify: &'a (dyn Fn(Event) + Sync),
    coverage: Option<Arc<Coverage>>,
    state: Mutex<State>,
}

pub struct State {
    pub store: Store,
    pub tally: Tally,
    steering: Steering,
    triage: Triage,
    twins: Twins,
    /// The IDs of known findings, by the IDs that they would have on this compiler.
    aliases: BTreeMap<String, String>,
    /// The IDs of the findings that this run hit, but for the known.
    news: BTreeSet<String>,
    known_hit: BTreeSet<String>,
    finished: u64,
    /// The cases whose program the user's own passes changed.
    changed: u64,
    pub errors: u64,
}

/// What each thread has of its own.
pub struct Job {
    pub oracle: Oracle,
    probe: Option<Probe>,
    /// Users' seeds may name types and resources, which would meet in one context.
    shares_contexts: bool,
    /// How many of a case's first passes are tested, if not all.
    tested_passes: Option<usize>,
}

/// What a case did that makes it worth mutating.
#[derive(Default)]
pub struct Gain {
    /// Those that it was the first to reach.
    pub blocks: Vec<usize>,
    pub has_new_finding: bool,
    /// Whether the user's own passes did anything to its program.
    pub is_changed: bool,
}

fn internal(error: impl ToString) -> Error {
    OracleError::Internal(error.to_string()).into()
}

impl Job {
    /// A reduction starts a fresh worker, and so counts for no blocks.
    pub fn judge(&mut self, case: &Case) -> Result<(Verdict, Gain), Error> {
        self.probe.iter().try_for_each(|probe| self.oracle.cover(probe))?;
        let judge = |oracle: &mut Oracle| match self.tested_passes.filter(|_| !case.is_round_trip()) {
            Some(count) if oracle.is_unchanged_by_first_passes(case, count) => Ok((Verdict::Ok, false)),
            Some(count) => oracle.judge_first_passes(case, count).map(|verdict| (verdict, true)),
            None => oracle.judge(case).map(|verdict| (verdict, false)),
        };
        let (verdict, is_changed) = if self.shares_contexts {
            self.oracle.with_shared_contexts(judge)
        } else {
            judge(&mut self.oracle)
        }?;
        let blocks =
            self.probe.as_mut().map(Probe::take_new).transpose().map_err(internal)?.unwrap_or_default();
        let is_changed = is_changed && !verdict.is_drift();
        Ok((verdict, Gain { blocks, is_changed, has_new_finding: false }))
    }
}

fn watch_coverage(settings: &Settings, file: &Path) -> Result<Arc<Coverage>, Error> {
    let coverage = Arc::new(Coverage::of(file).map_err(internal)?);
    // A sandbox may refuse to map it.
    settings.oracle().cover(&coverage.probe().map_err(internal)?)?;
    Ok(coverage)
}

impl<'a> Hunt<'a> {
    pub fn open(
        settings: &'a Settings,
        access: Access,
        interrupted: &'a AtomicBool,
        notify: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self, Error> {
        let mut store = Store::open(&settings.out, &settings.oracle().compiler_name(), access)?;
        let paths = settings.toolchain.as_ref().map(|toolchain| toolchain.paths().clone());
        if settings.resumes && paths.is_none() && store.contents.campaign.compiler.is_some() {
            let why =
                "its campaign is not on the linked MLIR. To resume it, give the options that it began with";
            return unusable(&settings.out, why);
        }
        store.change_campaign(|campaign| campaign.compiler.clone_from(&paths))?;
        let tally = Tally::open(&mut store, settings, access)?;
        store.remember(&settings.known)?;
        let (findings, known) = (store.contents.findings.values(), &store.contents.known);
        let mut triage = Triage::knowing(findings.clone());
        known.entries().for_each(|(id, entry)| entry.signature.iter().for_each(|it| triage.know(id, it)));
        let news =
            findings.filter(|it| settings.resumes && !known.has(&it.id)).map(|it| it.id.clone()).collect();
        let watched = settings.watched_file().filter(|_| settings.coverage != CoverageUse::Off);
        let coverage = watched.map(|file| watch_coverage(settings, file));
        let coverage = coverage
            .and_then(|it| it.map_err(|why| notify(Event::Notice(&format!("coverage is off: {why}")))).ok());
        let (steering, twins, aliases, known_hit) = Default::default();
        let state = State {
            store,
            tally,
            steering,
            triage,
            twins,
            aliases,
            news,
            known_hit,
            finished: 0,
            changed: 0,
            errors: 0,
        };
        Ok(Self { settings, interrupted, notify, coverage, state: Mutex::new(state) })
    }

    pub fn new_job(&self) -> Result<Job, Error> {
        let probe = self.coverage.as_ref().map(Coverage::probe).transpose().map_err(internal)?;
        let Settings { seeds, passes, tests_own_passes, .. } = self.settings;
        let tested_passes = tests_own_passes.then_some(passes.passes.len());
        Ok(Job { oracle: self.settings.oracle(), probe, shares_contexts: seeds.is_empty(), tested_passes })
    }

    /// Runs one job's share of the known findings' reproducers.
    pub fn recheck_known(&self, job: usize) {
        let (known, share) = (self.state().store.contents.known.clone(), (job, self.settings.jobs));
        let rechecked = known::recheck(&known, &mut self.settings.oracle(), share, &|| self.is_interrupted());
        let mut state = self.state();
        state.tally.part.fixed.extend(rechecked.fixed);
        for (id, resemblances) in rechecked.resemblances {
            state.twins.add(&id, resemblances);
        }
        for (id, signature) in rechecked.aliases {
            state.triage.know(&id, &signature);
            state.aliases.insert(signature.id(), id);
        }
    }

    pub fn finish(&self, has_ended: bool) -> Result<Summary, Error> {
        let State { store, tally, news, known_hit, finished, changed, errors, .. } = &mut *self.state();
        tally.part.has_ended = has_ended;
        tally.write(store)?;
        let coverage = self.coverage.as_deref().filter(|_| *finished > 0).map(CoverageRecord::of);
        coverage.iter().try_for_each(|record| store.write_coverage(record))?;
        let contents = &store.contents;
        Ok(Summary {
            campaign: contents.campaign.clone(),
            findings: news.iter().filter_map(|id| contents.findings.get(id)).cloned().collect(),
            cases: *finished,
            changed: self.settings.tests_own_passes.then_some(*changed),
            errors: *errors,
            blocks: coverage.map(|record| record.reached),
            known_hit: (!contents.known.is_empty()).then_some(known_hit.len()),
            fixed: contents.fixed().iter().map(|id| contents.known.name_of(id).to_owned()).collect(),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Whether the steering lets a case through. `luck` is from 0 to 1.
    pub fn accepts(&self, drawn: &Drawn, luck: f64) -> bool {
        luck < self.state().steering.acceptance(&drawn.traits)
    }

    pub fn try_case(&self, job: &mut Job, position: u64, drawn: &Drawn) -> Result<Gain, Error> {
        // A case that trips a bug of ours must not end the night's hunt.
        let handled = panic::catch_unwind(AssertUnwindSafe(|| {
            let (verdict, gain) = job.judge(&drawn.case)?;
            Ok((self.handle(&mut job.oracle, drawn, verdict)?, gain))
        }));
        let (outcome, gain) = match handled.unwrap_or_else(|_| Err(internal("mlir-hunt panicked"))) {
            // A scheduler's signal reaches the workers too. The case is left for a later run.
            Err(Error::Oracle(_)) | Ok((Outcome { verdict: "limit" | CUT_SHORT, .. }, _))
                if self.is_interrupted() =>
            {
                return Ok(Gain::default());
            }
            // Some passes can be used only on some programs.
            Err(Error::Oracle(OracleError::Input(_))) if drawn.origin.is_mutant() => {
                ("unsupported".into(), Gain::default())
            }
            Err(Error::Oracle(OracleError::Drift(why))) => {
                (Outcome { reason: Some(why), .."unsupported".into() }, Gain::default())
            }
            Err(Error::Oracle(error)) => {
                let (mut state, message) = (self.state(), error.to_string());
                let name = format!("{}-{}", self.settings.seed, self.settings.shard.number_of(position));
                state.errors += 1;
                (self.notify)(Event::Error(&message, state.store.keep_error(&name, &drawn.case, &message)?));
                ("error".into(), Gain::default())
            }
            handled => handled?,
        };
        let mut state = self.state();
        let has_new_finding = state.count(position, outcome, gain.blocks.len())?;
        state.changed += u64::from(gain.is_changed);
        (self.notify)(Event::Progress { cases: state.finished, findings: state.news.len() });
        Ok(Gain { has_new_finding, ..gain })
    }

    fn handle(
        &self,
        oracle: &mut Oracle,
        Drawn { case, traits, origin }: &Drawn,
        verdict: Verdict,
    ) -> Result<Outcome, Error> {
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

        let finding = if let Verdict::Finding(finding) = &verdict { Some(finding) } else { None };
        let is_wasted = matches!(verdict, Verdict::Unsupported(_))
            || finding.is_some_and(|finding| state.triage.is_repeat_that_blocks(finding));
        state.steering.record(traits, is_wasted);
        let Some(finding) = finding else {
            return Ok(Outcome {
                reason: verdict.reason().map(|it| it.message.clone()),
                ..verdict.name().into()
            });
        };
        let case = finding.restated.as_deref().unwrap_or(case);
        let (cases, is_interrupted) = (state.finished, self.is_interrupted());
        if let Decision::Count(hit) = state.triage.decide_on_hit(finding, case, cases, is_interrupted) {
            return Ok(Outcome { hit, ..verdict.name().into() });
        }
        drop(state);
        (self.notify)(Event::Reducing(finding));
        self.investigate(oracle, case, finding)
    }

    fn investigate(&self, oracle: &mut Oracle, case: &Case, first_sight: &Finding) -> Result<Outcome, Error> {
        let confirmed = match oracle.confirm(case)? {
            Verdict::Finding(confirmed) if confirmed.kind == first_sight.kind => *confirmed,
            verdict => {
                self.state().triage.note_unconfirmed(first_sight);
                return Ok(match verdict.reason() {
                    _ if self.is_interrupted() => CUT_SHORT.into(),
                    Some(why) if verdict.is_drift() => {
                        Outcome { reason: Some(why.message.clone()), ..verdict.name().into() }
                    }
                    _ => Outcome {
                        reason: Some(format!("it did not show again: {}", first_sight.symptom())),
                        .."unconfirmed".into()
                    },
                });
            }
        };
        let reduced = shrink::shrink(oracle, case, confirmed, &|| self.is_interrupted())?;
        let Reduced { finding, case: smallest, tests, is_complete } = &reduced;
        let is_cut_short = !is_complete && self.is_interrupted();
        let mut state = self.state();
        let id = id_of(finding.kind, &finding.pass, &finding.signature(smallest));
        let id = state.aliases.get(&id).cloned().unwrap_or(id);
        // Half reduced, it would only be a known finding under a longer signature.
        if is_cut_short && state.triage.explains(finding, smallest) {
            return Ok(CUT_SHORT.into());
        }
        let is_written =
            state.store.contents.known.has(&id) || state.store.contents.findings.contains_key(&id);
        let twin = state.twins.add(&id, Resemblance::all_of(finding, smallest)).filter(|_| !is_written);
        let id = twin.clone().unwrap_or(id);
        let is_known = state.store.contents.known.has(&id);
        drop(state);
        let described =
            (!is_known && twin.is_none()).then(|| describe::describe(oracle, case, &reduced)).transpose()?;
        state = self.state();
        state.triage.note_reduced(first_sight, &id, &finding.needs(smallest), *tests);
        if let Some(described) = described
            && let Some(folder) = state.store.add(&described, |it| it.record.rank())?
        {
            state.tally.note_found(&id);
            (self.notify)(Event::NewFinding(&described.record, folder));
        }
        if is_cut_short && !is_known {
            // It is kept, and a run that resumes reduces it to the end.
            state.news.insert(id);
            return Ok(CUT_SHORT.into());
        }
        Ok(Outcome { hit: Some(id), .."finding".into() })
    }
}

impl State {
    /// Returns whether the case is this run's first to hit a finding that is not known.
    fn count(&mut self, position: u64, mut outcome: Outcome, new_blocks: usize) -> Result<bool, Error> {
        let mut is_news = false;
        match outcome.hit.clone() {
            Some(id) if self.store.contents.known.has(&id) => {
                outcome.verdict = "known";
                self.known_hit.insert(id);
            }
            Some(id) => is_news = self.news.insert(id),
            None => {}
        }
        self.finished += 1;
        self.tally.count(position, outcome, new_blocks);
        if is_news || self.tally.is_due() {
            self.tally.write(&mut self.store)?;
        }
        self.store.check_room().map(|()| is_news)
    }
}
