//! A campaign that draws its own cases: which comes next, on which thread, and until when.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use arbitrary::Unstructured;
use mlir_hunt_generator::{Gene, bytes_for_seed};
use mlir_hunt_ir::Module;
use mlir_hunt_mutator::{Material, WRAPPERS};
use mlir_hunt_oracle::{Oracle, Source};

use crate::draw::{self, Drawn, Origin};
use crate::guide::{Guide, Lesson};
use crate::hunt::{Gain, Hunt, Job};
use crate::seeds::Seeds;
use crate::shard_progress::Counts;
use crate::store::Access;
use crate::{Error, Event, STACK_BYTES, Settings, Summary, near_miss};

/// So many cases in a row that fresh workers could not handle mean that the machine or the build is broken.
const MAX_ERRORS_IN_A_ROW: u64 = 50;
/// For the reductions that are under way when the time is up.
const GRACE: Duration = Duration::from_secs(60);
/// After this many cases are steered away from, the next is taken whatever it is.
const MAX_REDRAWS: u64 = 16;

/// The other cases keep them, because one pattern can have several faults.
const CASES_FOR_ONE_PAST_KNOWN_PATTERNS: u64 = 2;

#[derive(Clone, Copy)]
enum Derivation {
    Fresh,
    Sibling,
    OtherStatements,
    NearMiss,
}

const SHARES: [(Derivation, usize); 4] = [
    (Derivation::Fresh, 9),
    (Derivation::Sibling, 2),
    (Derivation::OtherStatements, 1),
    (Derivation::NearMiss, 4),
];
/// Most fresh programs give one pass nothing to do.
const SHARES_FOR_OWN_PASSES: [(Derivation, usize); 4] = [
    (Derivation::Fresh, 3),
    (Derivation::Sibling, 4),
    (Derivation::OtherStatements, 1),
    (Derivation::NearMiss, 8),
];

struct Schedule<'a> {
    hunt: Hunt<'a>,
    seeds: Option<Seeds>,
    guide: RwLock<Guide>,
    /// [`WRAPPERS`], as it was read.
    wrappers: Module,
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
    let seeds = Seeds::read(settings)?;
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
        let (Settings { cases, time, shard, resumes, .. }, mut state) = (hunt.settings, hunt.state());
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
        let wrappers =
            Oracle::new(hunt.settings.worker.clone()).read_bare(&Source::whole(WRAPPERS.as_bytes()))?;
        Ok(Self {
            time,
            hunt,
            seeds,
            guide: RwLock::default(),
            wrappers,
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
            let mut drawn = self.steered(self.hunt.settings.shard.number_of(position), &mut job.oracle);
            if position % CASES_FOR_ONE_PAST_KNOWN_PATTERNS == 1 {
                let (passes, named) =
                    (&mut drawn.case.pipeline.passes, self.hunt.settings.passes.passes.len());
                self.hunt.state().faulty_patterns.switch_off_in(passes.get_mut(named..).unwrap_or_default());
            }
            self.try_case(&mut job, position, drawn)?;
        }
        Ok(())
    }

    fn try_case(&self, job: &mut Job, position: u64, drawn: Drawn) -> Result<(), Error> {
        let Gain { feedback, .. } = self.hunt.try_case(job, position, &drawn)?;
        let effects = feedback.effects.iter().filter(|_| self.hunt.settings.is_guided());
        let lessons = Vec::from_iter(effects.filter_map(|effect| Lesson::of(&drawn, effect)));
        let mut guide = self.guide.write().unwrap_or_else(PoisonError::into_inner);
        let is_kept = lessons.into_iter().fold(false, |is_kept, lesson| guide.learn(lesson) | is_kept);
        if let (Origin::Mutant(seed), Some(seeds), true) = (drawn.origin, &self.seeds, is_kept) {
            seeds.keep(seed);
        }
        Ok(())
    }

    /// Draws until a case passes the steering.
    fn steered(&self, number: u64, oracle: &mut Oracle) -> Drawn {
        let (settings, mut attempt) = (self.hunt.settings, 0);
        loop {
            let (seed, luck) = draw::seed_of(settings.seed, number, attempt);
            let drawn = self.derived(seed, oracle).unwrap_or_else(|| match &self.seeds {
                Some(seeds) => seeds.draw(settings, seed, oracle),
                None => draw::generated(settings, &bytes_for_seed(seed, draw::LARGEST_SIZE)),
            });
            attempt += 1;
            let is_readable = |oracle: &mut Oracle| oracle.lacking_dialect_of(&drawn.case.program).is_none();
            if attempt > MAX_REDRAWS || self.hunt.accepts(&drawn, luck) && is_readable(oracle) {
                return drawn;
            }
        }
    }

    /// From a program that the guide has kept. `None` if it is the turn of a fresh one.
    fn derived(&self, seed: u64, oracle: &mut Oracle) -> Option<Drawn> {
        let (settings, bytes) = (self.hunt.settings, bytes_for_seed(!seed, 0));
        let gene = &mut Gene::take(&mut Unstructured::new(&bytes));
        let guide = self.guide.read().unwrap_or_else(PoisonError::into_inner);
        let (kept, donor) = (guide.pick(gene)?, guide.pick(gene)?);
        drop(guide);
        let shares = if settings.tests_own_passes { SHARES_FOR_OWN_PASSES } else { SHARES };
        match gene.weighted(&shares, |&(_, share)| share)?.0 {
            Derivation::Fresh => None,
            Derivation::Sibling => Some(draw::from_recipe(settings, &kept.sibling(gene)?)),
            Derivation::OtherStatements => {
                Some(draw::from_recipe(settings, &kept.with_other_statements(gene)?))
            }
            Derivation::NearMiss => {
                let donor = if gene.below(2) == 0 { &kept.program } else { &donor.program };
                let material = Material { donor, wrappers: &self.wrappers };
                let mut draw =
                    |oracle: &mut Oracle| near_miss::draw(settings, &kept, &material, gene, oracle);
                // Users' seeds may name types and resources, which would meet in one context.
                if self.seeds.is_none() { oracle.with_shared_contexts(draw) } else { draw(oracle) }
            }
        }
    }
}
