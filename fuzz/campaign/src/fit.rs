//! What a campaign leaves out so that a toolchain of another version can take its cases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_generator::{Feature, Program};
use mlir_hunt_oracle::{Error, ExecutionPlan, OptLevel, Oracle, Pass, Pipeline, Route, Source, StockResult};

use crate::draw::program_for_seed;

/// Enough for each feature to be seen several times with and without each other.
const PROGRAMS_PER_FEATURE: usize = 12;
/// Making a program costs far less than trying it, so many are made to find those with rare features.
const CANDIDATES_PER_ROUTE: u64 = 500;
const OPS_PER_PROGRAM: usize = 30;

/// What a toolchain lacks of some routes. The linked MLIR lacks nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fit {
    /// Each with no option, or with the one that is refused.
    pub passes: Vec<Pass>,
    /// The generator's.
    pub features: Vec<String>,
    /// The routes that end before there is code to run.
    pub shortened_routes: Vec<String>,
    pub lacks_async_runtime: bool,
    /// What is left of each route, in their order.
    pub routes: Vec<Option<Arc<Route>>>,
}

impl Fit {
    pub fn probe(oracle: &mut Oracle, routes: &[Arc<Route>]) -> Result<Self, Error> {
        if oracle.toolchain().is_none() {
            return Ok(Self { routes: routes.iter().cloned().map(Some).collect(), ..Self::default() });
        }
        // Or every trial would fail, each in a process of its own.
        oracle.read(&Source::whole(b"module {}")).map_err(|error| {
            Error::Input(format!("{} cannot read an empty module: {error}", oracle.compiler_name()).into())
        })?;
        let lacking = oracle.lacking_passes(routes)?;

        // A pass may need an option to run at all.
        let trials = routes.iter().flat_map(|route| route.trial_passes()).collect_vec();
        let is_absent =
            |pass: &Pass| trials.iter().all(|trial| trial.name != pass.name || lacking.contains(trial));
        let passes = lacking.iter().filter(|pass| pass.options.is_empty() == is_absent(pass));
        let features = unread_features(oracle, routes)?;
        let mut fit = Self { passes: passes.cloned().collect(), features, ..Self::default() };
        for route in routes {
            let fitted = oracle.fitted(route)?;
            if fitted.as_ref().is_none_or(|fitted| fitted.executes() != route.executes()) {
                fit.shortened_routes.push(route.name().to_owned());
            }
            let without = |route: Arc<Route>| Route::clone(&route).without_features(fit.features.clone());
            fit.routes.push(fitted.map(without).map(Arc::new));
        }
        fit.lacks_async_runtime = !has_async_runtime(oracle)?;
        Ok(fit)
    }

    /// One line for each kind of thing that is left out.
    pub fn notes(&self) -> Vec<String> {
        let passes = self.passes.iter().map(|pass| Pass { anchors: Vec::new(), ..pass.clone() });
        let lists = [
            ("passes and options that it lacks", passes.map(|pass| pass.to_string()).unique().join(", ")),
            ("features that it does not read", self.features.join(", ")),
            ("compiled runs on the routes", self.shortened_routes.join(", ")),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let runtime = self.lacks_async_runtime.then(|| "runs on its own async runtime".to_owned());
        lists.map(|(what, list)| format!("{what}: {list}")).chain(runtime).collect()
    }
}

fn has_async_runtime(oracle: &mut Oracle) -> Result<bool, Error> {
    const PROGRAM: &[u8] =
        b"func.func @main() { %t = async.execute { async.yield } async.await %t : !async.token return }";
    let program = oracle.read(&Source::whole(PROGRAM))?;
    let case = oracle.complete(program, None, Pipeline::default(), ExecutionPlan::at(OptLevel::O0))?;
    Ok(oracle.try_on_stock(&case)? == StockResult::No)
}

fn unread_features(oracle: &mut Oracle, routes: &[Arc<Route>]) -> Result<Vec<String>, Error> {
    let seeds = (0..CANDIDATES_PER_ROUTE).cartesian_product(routes).zip(0..);
    let candidates = seeds.map(|((_, route), seed)| program_for_seed(route, seed, OPS_PER_PROGRAM, false));
    let mut seen = BTreeMap::<Feature, usize>::new();
    let is_needed = |Program { features, .. }: &Program| {
        let is_needed =
            features.iter().any(|it| seen.get(it).is_none_or(|&count| count < PROGRAMS_PER_FEATURE));
        features.iter().filter(|_| is_needed).for_each(|&feature| *seen.entry(feature).or_default() += 1);
        is_needed
    };
    let programs: Vec<Program> = candidates.filter(is_needed).collect();
    let trials: Vec<_> = programs.iter().map(|program| (&program.module, &[][..])).collect();
    let answers = oracle.accepts(&trials)?;
    let samples = programs.iter().map(|program| &program.features).zip(answers).collect();
    Ok(culprits(samples).into_iter().map(|feature| feature.name().to_owned()).collect())
}

/// Again and again, the feature whose programs are most often refused, for as long as that is most of them.
fn culprits(mut samples: Vec<(&BTreeSet<Feature>, bool)>) -> BTreeSet<Feature> {
    let mut culprits = BTreeSet::new();
    loop {
        let refused_share = |feature: Feature| {
            let having = || samples.iter().filter(|(features, _)| features.contains(&feature));
            having().filter(|(_, is_accepted)| !is_accepted).count() as f64 / (having().count() + 1) as f64
        };
        let shares = Feature::all().map(|feature| (feature, refused_share(feature)));
        let worst = shares.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, share)| share > 0.5);
        let Some((worst, _)) = worst else { return culprits };
        samples.retain(|(features, _)| !features.contains(&worst));
        culprits.insert(worst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_that_only_keeps_bad_company_stays() {
        let [bad, companion, other] = [0, 1, 2].map(|position| Feature::all().nth(position).unwrap());
        let (refused, accepted) = (BTreeSet::from([bad, companion]), BTreeSet::from([companion, other]));
        let samples = [vec![(&refused, false); 9], vec![(&accepted, true); 2]].concat();
        assert_eq!(culprits(samples), BTreeSet::from([bad]));
    }
}
