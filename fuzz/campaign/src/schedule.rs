//! A campaign that draws its own cases: which comes next, on which thread, and until when.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use mlir_hunt_oracle::Oracle;

use crate::draw::{self, Drawn, Origin};
use crate::guide::Guide;
use crate::hunt::{Gain, Hunt, Job};
use crate::seeds::Seeds;
use crate::shard_progress::Counts;
use crate::store::Access;
use crate::{CoverageUse, Error, Event, STACK_BYTES, Settings, Summary};

/// So many cases in a row that fresh workers could not handle mean that the machine or the build is broken.
const MAX_ERRORS_IN_A_ROW: u64 = 50;
/// For the reductions that are under way when the time is up.
const GRACE: Duration = Duration::from_secs(60);
/// After this many cases are steered away from, the next is taken whatever it is.
const MAX_REDRAWS: u64 = 16;

/// The other cases keep them, because one pattern can have several faults.
const CASES_FOR_ONE_PAST_KNOWN_PATTERNS: u64 = 2;

struct Schedule<'a> {
    hunt: Hunt<'a>,
    seeds: Option<Seeds>,
    guide: RwLock<Guide>,
    /// What earlier runs kept. These come first, so that coverage goes on from where it was.
    stored: Mutex<std::vec::IntoIter<Vec<u8>>>,
    /// In the shard, of the cases that are yet to start.
    positions: Mutex<Box<dyn Iterator<Item = u64> + Send>>,
    began: Instant,
    time: Option<Duration>,
    has_failed: AtomicBool,
}

pub fn run(
    settings: &Settings,
    interrupted: &AtomicBool,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Summary, Error> {
    let mut settings = settings.for_subject(notify)?;
    let seeds = prepare(&settings, notify)?;
    settings.untested.notes.extend(seeds.iter().flat_map(Seeds::notes));
    let settings = &settings;
    let hunt = Hunt::open(settings, Access::Exclusive, interrupted, notify)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.jobs).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| mlir_hunt_oracle::Error::Internal(error.to_string()))?;
    if !hunt.state().store.contents.known.is_empty() {
        notify(Event::Notice("running the reproducers of the known findings"));
        hunt.state().tally.progress.fixed.clear();
        pool.broadcast(|job| hunt.recheck_known(job.index())).into_iter().collect::<Result<(), Error>>()?;
    }
    if settings.resumes {
        finish_reductions(&hunt, &pool, notify)?;
    }
    if !settings.tests_own_passes {
        pool.install(|| hunt.try_failed_probes())?;
    }
    let schedule = Schedule::new(hunt, seeds)?;
    let results = pool
        .broadcast(|_| schedule.work().inspect_err(|_| schedule.has_failed.store(true, Ordering::Relaxed)));
    let summary = schedule.hunt.finish(!schedule.is_cut_short());
    results.into_iter().collect::<Result<(), Error>>().and(summary)
}

fn finish_reductions(
    hunt: &Hunt,
    pool: &rayon::ThreadPool,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<(), Error> {
    let findings = hunt.state().store.contents.findings.clone();
    let unfinished = findings.values().filter(|record| !record.is_fully_reduced);
    let mut oracle = hunt.settings.oracle();
    for record in unfinished.take_while(|_| !hunt.is_interrupted()) {
        match pool.install(|| hunt.finish_reduction(&mut oracle, &record.id)) {
            Err(Error::Oracle(why)) => notify(Event::Notice(&format!("{} stays as it is: {why}", record.id))),
            finished => finished?,
        }
    }
    Ok(())
}

/// Bad settings are refused before the folder is touched.
fn prepare(settings: &Settings, notify: &(dyn Fn(Event) + Sync)) -> Result<Option<Seeds>, Error> {
    const MOST_NAMED: usize = 5;
    if settings.seeds.is_empty() {
        settings.routes.iter().try_for_each(|(route, _)| draw::check_features(route))?;
        return Ok(None);
    }
    let seeds = Seeds::read(&settings.seeds, &mut settings.oracle())?;
    notify(Event::Notice(&format!(
        "mutating {} programs, and skipping {}",
        seeds.count(),
        seeds.skipped.len()
    )));
    seeds.skipped.iter().take(MOST_NAMED).for_each(|why| notify(Event::Notice(&format!("skipped {why}"))));
    Ok(Some(seeds))
}

impl<'a> Schedule<'a> {
    fn new(hunt: Hunt<'a>, seeds: Option<Seeds>) -> Result<Self, Error> {
        let (Settings { cases, time, shard, coverage, resumes, .. }, mut state) =
            (hunt.settings, hunt.state());
        let stored = if *coverage == CoverageUse::Guide && seeds.is_none() {
            state.store.inputs()?
        } else {
            Vec::new()
        };
        let stored: Vec<_> = stored
            .into_iter()
            .enumerate()
            .filter(|&(number, _)| shard.owns(number))
            .map(|(_, input)| input)
            .collect();
        let spent = if *resumes { state.tally.progress.counts.clone() } else { Counts::default() };
        let cases = cases.map_or(u64::MAX, |cases| shard.share_of(cases).saturating_sub(spent.cases));
        let positions = state.tally.progress.cursor.clone().remaining().take(cases as usize);
        state.tally.start_clock();
        drop(state);
        let time = time
            .map(|time| time.saturating_sub(Duration::try_from_secs_f64(spent.seconds).unwrap_or_default()));
        if let Some(deadline) = time.and_then(|time| Instant::now().checked_add(time.saturating_add(GRACE))) {
            hunt.deadline.get_or_init(|| deadline);
        }
        Ok(Self {
            time,
            hunt,
            seeds,
            guide: RwLock::default(),
            stored: Mutex::new(stored.into_iter()),
            positions: Mutex::new(Box::new(positions)),
            began: Instant::now(),
            has_failed: AtomicBool::new(false),
        })
    }

    fn is_cut_short(&self) -> bool {
        self.hunt.is_interrupted()
            || self.has_failed.load(Ordering::Relaxed)
            || self.hunt.state().errors_in_a_row >= MAX_ERRORS_IN_A_ROW
    }

    fn is_out_of_time(&self) -> bool {
        self.time.is_some_and(|time| self.began.elapsed() >= time)
    }

    fn next_position(&self) -> Option<u64> {
        let next = || self.positions.lock().unwrap_or_else(PoisonError::into_inner).next();
        (!self.is_cut_short() && !self.is_out_of_time()).then(next).flatten()
    }

    fn work(&self) -> Result<(), Error> {
        let mut job = self.hunt.new_job()?;
        while let Some(position) = self.next_position() {
            let mut drawn = self.draw(position, &mut job.oracle);
            if position % CASES_FOR_ONE_PAST_KNOWN_PATTERNS == 1 {
                let (passes, named) =
                    (&mut drawn.case.pipeline.passes, self.hunt.settings.passes.passes.len());
                self.hunt.state().faulty_patterns.switch_off_in(passes.get_mut(named..).unwrap_or_default());
            }
            self.try_case(&mut job, position, drawn)?;
        }
        Ok(())
    }

    fn draw(&self, position: u64, oracle: &mut Oracle) -> Drawn {
        let stored = self.stored.lock().unwrap_or_else(PoisonError::into_inner).next();
        match stored {
            Some(input) => draw::generated(self.hunt.settings, &input),
            None => self.steered(self.hunt.settings.shard.number_of(position), oracle),
        }
    }

    fn try_case(&self, job: &mut Job, position: u64, drawn: Drawn) -> Result<(), Error> {
        let Gain { blocks, has_new_finding, is_changed, .. } = self.hunt.try_case(job, position, &drawn)?;
        let is_new = has_new_finding || !blocks.is_empty();
        match (drawn.origin, &self.seeds) {
            (Origin::Input(input), _) if is_changed => {
                self.guide.write().unwrap_or_else(PoisonError::into_inner).keep_changed(input)
            }
            _ if !is_new || self.hunt.settings.coverage != CoverageUse::Guide => {}
            (Origin::Mutant(seed), seeds) => seeds.iter().for_each(|seeds| seeds.keep(seed.clone())),
            (Origin::Input(input), _) => {
                self.hunt.state().store.keep_input(&input)?;
                self.guide.write().unwrap_or_else(PoisonError::into_inner).keep(input);
            }
        }
        Ok(())
    }

    /// Draws until a case passes the steering.
    fn steered(&self, number: u64, oracle: &mut Oracle) -> Drawn {
        let (settings, mut attempt) = (self.hunt.settings, 0);
        loop {
            let (seed, luck) = draw::seed_of(settings.seed, number, attempt);
            let drawn = match &self.seeds {
                Some(seeds) => seeds.draw(settings, seed, oracle),
                None => {
                    let input = self.guide.read().unwrap_or_else(PoisonError::into_inner).next_input(seed);
                    draw::generated(settings, &input)
                }
            };
            attempt += 1;
            if attempt > MAX_REDRAWS || self.hunt.accepts(&drawn, luck) {
                return drawn;
            }
        }
    }
}
