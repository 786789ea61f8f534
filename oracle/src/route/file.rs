//! Reads a route from TOML.

use std::collections::BTreeMap;
use std::str::FromStr;

use mlir_hunt_interpreter::MemoryModel;
use mlir_hunt_ir::Position;
use serde::Deserialize;

use super::{Condition, Route, Stage, Twins};
use crate::fit::DIALECTS;
use crate::{Error, Pass, Pipeline, Reason};

const POOLS: &str = include_str!("../../routes/pools.toml");
/// What `then` and `include` can name besides a built-in route.
const PARTS: [(&str, &str); 6] = [
    ("acc-early", include_str!("../../routes/acc-early.toml")),
    ("acc-late", include_str!("../../routes/acc-late.toml")),
    ("tail", include_str!("../../routes/tail.toml")),
    ("gpu-outlining", include_str!("../../routes/gpu-outlining.toml")),
    ("gpu-nvvm", include_str!("../../routes/gpu-nvvm.toml")),
    ("gpu-lowering", include_str!("../../routes/gpu-lowering.toml")),
];
const MAX_REPEAT: u32 = 100;

type Pools = BTreeMap<String, BTreeMap<String, u16>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RouteFile {
    name: String,
    #[serde(default)]
    dialects: Vec<String>,
    #[serde(default)]
    features: Vec<String>,
    #[serde(default)]
    limits: Vec<Condition>,
    #[serde(default)]
    requires: BTreeMap<String, Condition>,
    #[serde(default)]
    may_leak: Vec<String>,
    #[serde(default)]
    accepts: Vec<String>,
    #[serde(default)]
    pools: Pools,
    #[serde(default)]
    stage: Vec<StageFile>,
    memory: Option<Memory>,
    executes: Option<bool>,
    #[serde(default)]
    twins: Vec<Twins>,
    then: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Memory {
    Separate,
    Managed,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StageFile {
    include: Option<String>,
    passes: Vec<String>,
    pools: Vec<String>,
    chance: Option<f64>,
    repeat: Option<u32>,
    by_default: bool,
    lowers: Vec<String>,
    counts_references: bool,
    limit: Option<Condition>,
    when: Option<Condition>,
    unless: Option<Condition>,
    ends_if: Option<Condition>,
}

fn read_toml<'t, T: Deserialize<'t>>(text: &'t str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let position = error.span().and_then(|span| text.get(..span.start)).map(Position::after);
        Error::Input(Reason { positions: Vec::from_iter(position), ..error.message().to_owned().into() })
    })
}

impl FromStr for Route {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let file: RouteFile = read_toml(text)?;
        let mut pools: Pools = read_toml(POOLS)?;
        pools.extend(file.pools);
        let known = DIALECTS.map(|(name, _)| name);
        if let Some(unknown) = file.dialects.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(Error::input(format!(
                "programs have no dialect `{unknown}`, only {}",
                known.join(", ")
            )));
        }

        let mut route = Self {
            name: file.name,
            text: text.to_owned(),
            dialects: file.dialects,
            features: file.features,
            lacks: Vec::new(),
            limits: file.limits,
            requires: file.requires,
            may_leak: file.may_leak,
            accepts: file.accepts,
            memory: MemoryModel::default(),
            executes: true,
            twins: file.twins,
            stages: Vec::new(),
        };
        for stage in file.stage {
            match &stage.include {
                Some(_)
                    if stage != (StageFile { include: stage.include.clone(), ..StageFile::default() }) =>
                {
                    return Err(Error::input("a stage with `include` can have no other key"));
                }
                Some(name) => route.append(name)?,
                None => route.stages.push(stage.resolve(&pools)?),
            }
        }
        file.then.iter().try_for_each(|name| route.append(name))?;
        route.executes = file.executes.unwrap_or(route.executes);
        route.memory = match file.memory {
            Some(Memory::Separate) => MemoryModel::Separate,
            Some(Memory::Managed) => MemoryModel::Managed,
            None => route.memory,
        };
        Ok(route)
    }
}

impl Route {
    /// Goes on as the built-in route, or the part of one, that has this name.
    fn append(&mut self, name: &str) -> Result<(), Error> {
        let next = match PARTS.iter().find(|(part, _)| *part == name) {
            Some((_, text)) => text.parse::<Self>()?.into(),
            None => Self::named(name).ok_or_else(|| {
                let parts = PARTS.map(|(part, _)| part).join(", ");
                Error::input(format!("`{name}` is neither a built-in route nor one of {parts}"))
            })?,
        };
        self.stages.extend(next.stages.iter().cloned());
        self.limits.extend(&next.limits);
        self.may_leak.extend(next.may_leak.clone());
        self.accepts.extend(next.accepts.clone());
        self.requires.extend(next.requires.clone());
        self.twins.extend(next.twins.clone());
        (self.memory, self.executes) = (next.memory, next.executes);
        if self.features.is_empty() {
            self.features.clone_from(&next.features);
        }
        Ok(())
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
        let Self { lowers, counts_references, limit, when, unless, ends_if, .. } = self;
        Ok(Stage {
            choices,
            chance,
            repeat,
            by_default: self.by_default || chance >= 1.0,
            lowers,
            counts_references,
            limit,
            when,
            unless,
            ends_if,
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
