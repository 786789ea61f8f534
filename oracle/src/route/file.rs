//! Reads a route from TOML.

use std::collections::BTreeMap;
use std::str::FromStr;

use mlir_hunt_ir::Position;
use serde::Deserialize;

use super::{Condition, Route, Stage};
use crate::{Error, Pass, Pipeline, Reason};

const POOLS: &str = include_str!("../../routes/pools.toml");
/// What `then` can name besides a built-in route.
const TAIL: (&str, &str) = ("tail", include_str!("../../routes/tail.toml"));
const MAX_REPEAT: u32 = 100;

type Pools = BTreeMap<String, BTreeMap<String, u16>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RouteFile {
    name: String,
    #[serde(default)]
    features: Vec<String>,
    #[serde(default)]
    limits: Vec<Condition>,
    #[serde(default)]
    requires: BTreeMap<String, Condition>,
    #[serde(default)]
    may_leak: Vec<String>,
    #[serde(default)]
    pools: Pools,
    #[serde(default)]
    stage: Vec<StageFile>,
    then: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StageFile {
    passes: Vec<String>,
    pools: Vec<String>,
    chance: Option<f64>,
    repeat: Option<u32>,
    by_default: bool,
    lowers: Vec<String>,
    counts_references: bool,
    unless: Option<Condition>,
}

fn read_toml<'t, T: Deserialize<'t>>(text: &'t str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let position = error.span().and_then(|span| text.get(..span.start)).map(Position::after);
        Error::Input(Reason { message: error.message().to_owned(), positions: Vec::from_iter(position) })
    })
}

impl FromStr for Route {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let file: RouteFile = read_toml(text)?;
        let mut pools: Pools = read_toml(POOLS)?;
        pools.extend(file.pools);
        let stages = file.stage.into_iter().map(|stage| stage.resolve(&pools)).collect::<Result<_, _>>()?;
        let mut route = Self {
            name: file.name,
            text: text.to_owned(),
            features: file.features,
            limits: file.limits,
            requires: file.requires,
            may_leak: file.may_leak,
            stages,
        };
        if let Some(name) = file.then {
            let next = if name == TAIL.0 { Some(TAIL.1.parse::<Self>()?.into()) } else { Self::named(&name) };
            let next = next.ok_or_else(|| {
                Error::input(format!("`then` names `{name}`, which is neither `tail` nor a built-in route"))
            })?;
            route.stages.extend(next.stages.iter().cloned());
            route.limits.extend(&next.limits);
            route.may_leak.extend(next.may_leak.clone());
            route.requires.extend(next.requires.clone());
            if route.features.is_empty() {
                route.features.clone_from(&next.features);
            }
        }
        Ok(route)
    }
}

impl StageFile {
    fn resolve(self, pools: &Pools) -> Result<Stage, Error> {
        let mut choices = Vec::new();
        for text in &self.passes {
            choices.push((template(text)?, 1));
        }
        for name in &self.pools {
            for (text, &weight) in
                pools.get(name).ok_or_else(|| Error::input(format!("there is no pool `{name}`")))?
            {
                choices.push((template(text)?, weight.into()));
            }
        }
        choices.retain(|&(_, weight)| weight > 0);
        let (chance, repeat) = (self.chance.unwrap_or(1.0), self.repeat.unwrap_or(1));
        if choices.is_empty() || !(0.0..=1.0).contains(&chance) || !(1..=MAX_REPEAT).contains(&repeat) {
            return Err(Error::input(format!(
                "a stage needs a pass, a `chance` from 0 to 1 and a `repeat` from 1 to {MAX_REPEAT}"
            )));
        }
        let Self { lowers, counts_references, unless, .. } = self;
        Ok(Stage {
            choices,
            chance,
            repeat,
            by_default: self.by_default || chance >= 1.0,
            lowers,
            counts_references,
            unless,
        })
    }
}

fn template(text: &str) -> Result<Pass, Error> {
    let [pass] = text
        .parse::<Pipeline>()?
        .passes
        .try_into()
        .map_err(|_| Error::input(format!("`{text}` must be exactly one pass")))?;
    Ok(pass)
}
