//! A route is a way down to executable code, kept as plain data. `docs/routes.md` describes the format.

mod condition;
mod draw;
mod file;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use mlir_hunt_ir::Module;

use self::condition::Condition;
use crate::{Pass, Pipeline};

const BUILT_IN: [&str; 2] = [include_str!("../../routes/cpu.toml"), include_str!("../../routes/async.toml")];

#[derive(Debug)]
pub struct Route {
    name: String,
    /// The file that it was read from, so that a finding can carry it.
    text: String,
    features: Vec<String>,
    limits: Vec<Condition>,
    requires: BTreeMap<String, Condition>,
    may_leak: Vec<String>,
    stages: Vec<Stage>,
}

#[derive(Clone, Debug)]
struct Stage {
    /// Pass templates with their weights. The first is the default.
    choices: Vec<(Pass, u32)>,
    chance: f64,
    repeat: u32,
    by_default: bool,
    lowers: Vec<String>,
    counts_references: bool,
    unless: Option<Condition>,
}

/// Whether an op can be translated to LLVM IR as it is.
pub fn is_executable(op_name: &str) -> bool {
    op_name.starts_with("llvm.") || op_name == "builtin.module"
}

impl Stage {
    fn is_required(&self) -> bool {
        self.chance >= 1.0
    }

    fn offers(&self, pass: &Pass) -> bool {
        self.choices.iter().any(|(template, _)| template.name == pass.name)
    }

    fn first_lowered<'a>(&self, op_names: &'a [String]) -> Option<&'a String> {
        op_names.iter().find(|name| self.lowers.iter().any(|prefix| name.starts_with(prefix)))
    }

    fn applies_to(&self, program: &Module) -> bool {
        self.unless.is_none_or(|condition| !condition.holds(program))
    }
}

impl Route {
    /// From the least to the most capable.
    pub fn built_in() -> &'static [Arc<Self>] {
        static ROUTES: LazyLock<Vec<Arc<Route>>> = LazyLock::new(|| {
            BUILT_IN
                .iter()
                .map(|text| Arc::new(text.parse().expect("the built-in routes are tested")))
                .collect()
        });
        &ROUTES
    }

    pub fn named(name: &str) -> Option<Arc<Self>> {
        Self::built_in().iter().find(|route| route.name == name).cloned()
    }

    /// The first built-in route that lowers the most of the program and knows the most of the passes.
    pub(crate) fn fitting(program: &Module, passes: &Pipeline) -> Arc<Self> {
        let misfits = |route: &&Arc<Self>| {
            program.ops().filter(|op| !route.lowers_op(&op.name)).count()
                + passes.passes.iter().filter(|pass| !route.offers(pass)).count()
        };
        Self::built_in().iter().min_by_key(misfits).expect("there are built-in routes").clone()
    }

    pub(crate) fn offers(&self, pass: &Pass) -> bool {
        self.stages.iter().any(|stage| stage.offers(pass))
    }

    /// Whether some stage lowers the op of this name, or none needs to.
    pub(crate) fn lowers_op(&self, name: &str) -> bool {
        is_executable(name)
            || self.stages.iter().flat_map(|stage| &stage.lowers).any(|prefix| name.starts_with(prefix))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The TOML of a route that is not built in.
    pub fn custom_text(&self) -> Option<&str> {
        (!BUILT_IN.contains(&self.text.as_str())).then_some(&self.text)
    }

    /// Whether it can lower what the generator's feature of this name makes.
    pub fn lowers_feature(&self, feature: &str) -> bool {
        self.features.iter().any(|prefix| feature.starts_with(prefix))
    }

    /// Whether a pipeline still leads down to executable code without the pass at `step`.
    pub fn is_optional(&self, pipeline: &Pipeline, step: usize) -> bool {
        self.stage_at(pipeline, step).is_none()
    }

    /// The required stage that the pass at `step` performs. Of several runs of one pass, that is the last.
    fn stage_at(&self, pipeline: &Pipeline, step: usize) -> Option<&Stage> {
        self.required_stages()
            .find(|stage| stage.offers(&pipeline.passes[step]))
            .filter(|_| pipeline.is_last_of_its_name(step))
    }

    fn required_stages(&self) -> impl Iterator<Item = &Stage> {
        self.stages.iter().filter(|stage| stage.is_required())
    }

    /// An op that the pass at `step` should have lowered.
    pub(crate) fn left_over<'a>(
        &self,
        pipeline: &Pipeline,
        step: usize,
        op_names: &'a [String],
    ) -> Option<&'a String> {
        self.stage_at(pipeline, step)?.first_lowered(op_names)
    }

    pub(crate) fn has_nothing_to_lower(&self, pipeline: &Pipeline, step: usize, op_names: &[String]) -> bool {
        self.stage_at(pipeline, step)
            .is_some_and(|stage| !stage.lowers.is_empty() && stage.first_lowered(op_names).is_none())
    }

    /// An op that should have been lowered before the pass at `step`, if that is one of the route's.
    pub(crate) fn too_early_for<'a>(
        &self,
        pipeline: &Pipeline,
        step: usize,
        op_names: &'a [String],
    ) -> Option<&'a String> {
        let position = self.required_stages().position(|stage| stage.offers(&pipeline.passes[step]))?;
        self.required_stages().take(position).find_map(|stage| stage.first_lowered(op_names))
    }

    /// Whether every async object must be released once this pass has run.
    pub(crate) fn counts_references(&self, pass: &Pass) -> bool {
        !self.may_leak.contains(&pass.name)
            && self.stages.iter().any(|stage| stage.counts_references && stage.offers(pass))
    }

    /// What in the program the route is documented not to lower.
    pub(crate) fn limit_hit(&self, program: &Module) -> Option<&'static str> {
        self.limits.iter().find(|limit| limit.holds(program)).map(|limit| limit.description())
    }

    /// What the pass is documented to assume, if the program does not keep to it.
    pub(crate) fn unmet_requirement(&self, pass: &Pass, program: &Module) -> Option<&'static str> {
        self.requires
            .get(&pass.name)
            .filter(|condition| !condition.holds(program))
            .map(|condition| condition.description())
    }
}
