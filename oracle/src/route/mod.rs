//! A route is a way down to executable code, kept as plain data. `docs/routes.md` describes the format.

mod condition;
mod draw;
mod file;
mod foreign_types;
mod library;
mod restrict;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use mlir_hunt_compiler::OpNames;
use mlir_hunt_interpreter::MemoryModel;
use mlir_hunt_ir::Module;

pub(crate) use self::condition::{CodedCondition, Condition, Faults};
use crate::dialects::Dialect;
use crate::{Pass, Pipeline, Role};

#[derive(Clone, Debug)]
pub struct Route {
    name: String,
    /// The file that it was read from, so that a finding can carry it.
    text: String,
    /// Its weight among the routes of a hunt.
    share: usize,
    /// Of the built-in routes that fit a program equally well, the one with the lowest is taken.
    rank: u16,
    /// Those without which there is no point in it.
    dialects: Vec<String>,
    /// One that not every version has.
    needed_pass: Option<Pass>,
    features: Vec<String>,
    /// Those among them that the toolchain does not read.
    lacks: Vec<String>,
    limits: Vec<Condition>,
    requires: BTreeMap<String, Condition>,
    may_leak: Vec<String>,
    accepts: Vec<String>,
    memory: MemoryModel,
    executes: bool,
    library: Option<Arc<Module>>,
    coupled_options: Vec<CoupledOptions>,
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
    runs_once: bool,
    is_reference: bool,
    limit: Option<Condition>,
    when: Option<Condition>,
    unless: Option<Condition>,
    ends_if: Option<Condition>,
}

/// Options of two passes that must be given together.
#[derive(Clone, Debug)]
struct CoupledOptions {
    /// For the name of each pass, its option.
    options: BTreeMap<String, String>,
    chance: f64,
    when: Option<Condition>,
}

/// Whether an op can be translated to LLVM IR as it is.
pub fn is_executable(op_name: &str) -> bool {
    op_name == Module::ROOT_NAME || Dialect::all().any(|dialect| (dialect.is_executable)(op_name))
}

fn built_in_texts() -> impl Iterator<Item = &'static str> {
    Dialect::all().flat_map(|dialect| dialect.routes).map(|&(_, text)| text)
}

impl Stage {
    fn is_required(&self) -> bool {
        self.chance >= 1.0
    }

    fn offers(&self, pass: &Pass) -> bool {
        self.choices.iter().any(|(template, _)| template.is_like(pass))
    }

    fn lowers_op(&self, name: &str) -> bool {
        !is_executable(name) && self.lowers.iter().any(|prefix| name.starts_with(prefix))
    }

    fn first_lowered<'a>(&self, names: &'a OpNames) -> Option<&'a String> {
        let names = if self.choices[0].0.is_on_device() { &names.on_device } else { &names.all };
        names.iter().find(|name| self.lowers_op(name))
    }

    fn ends(&self, program: &Module) -> bool {
        self.ends_if.as_ref().is_some_and(|condition| condition.holds(program))
    }

    fn applies_to(&self, program: &Module) -> bool {
        self.when.as_ref().is_none_or(|condition| condition.holds(program))
            && self.unless.as_ref().is_none_or(|condition| !condition.holds(program))
    }
}

impl Route {
    /// By their ranks.
    pub fn built_in() -> &'static [Arc<Self>] {
        static ROUTES: LazyLock<Vec<Arc<Route>>> = LazyLock::new(|| {
            let routes =
                built_in_texts().map(|text| text.parse::<Route>().expect("the built-in routes are tested"));
            routes.sorted_by_key(Route::rank).map(Arc::new).collect()
        });
        &ROUTES
    }

    pub fn named(name: &str) -> Option<Arc<Self>> {
        Self::built_in().iter().find(|route| route.name == name).cloned()
    }

    /// The first built-in route that lowers the most of the program and knows the most of the passes. Among
    /// equals, one that can take it to the end.
    pub fn fitting(program: &Module, passes: &Pipeline) -> Arc<Self> {
        let counts = program.ops().map(|op| &*op.name).counts();
        let misfits = |route: &&Arc<Self>| {
            counts.iter().filter(|(name, _)| !route.lowers_op(name)).map(|(_, count)| count).sum::<usize>()
                + passes.passes.iter().filter(|pass| !route.offers(pass)).count()
        };
        // An option may choose another lowering.
        let strange_options = |route: &&Arc<Self>| {
            let is_offered = |pass: &Pass, option| {
                route.templates().any(|it| it.is_like(pass) && it.options.contains(option))
            };
            let switches =
                passes.passes.iter().flat_map(|pass| pass.options.iter().map(move |option| (pass, option)));
            switches.filter(|&(pass, option)| !option.contains('=') && !is_offered(pass, option)).count()
        };
        let ends_early = |route: &Arc<Self>| {
            let is_barred = |stage: &Stage| {
                stage.applies_to(program)
                    && route.unmet_requirement(&stage.choices[0].0, program, &[]).is_some()
            };
            route.stages.iter().any(|stage| stage.ends(program)) || route.required_stages().any(is_barred)
        };
        let is_perfect =
            |route: &&Arc<Self>| misfits(route) + strange_options(route) == 0 && !ends_early(route);
        let best = Self::built_in().iter().find(is_perfect).unwrap_or_else(|| {
            let fitting =
                Self::built_in().iter().min_set_by_key(|route| (misfits(route), strange_options(route)));
            fitting.iter().find(|route| !ends_early(route)).unwrap_or(&fitting[0])
        });
        best.clone()
    }

    /// One with separate memories, and with a reference lowering if the program needs one.
    pub fn for_interpreting(program: &Module) -> Arc<Self> {
        let fitting = Self::fitting(program, &Pipeline::default());
        if fitting.memory == MemoryModel::Separate { fitting } else { Self::built_in()[0].clone() }
    }

    /// The passes of all stages, each with all the values that its options may take.
    fn templates(&self) -> impl Iterator<Item = &Pass> {
        self.stages.iter().flat_map(|stage| &stage.choices).map(|(template, _)| template)
    }

    pub(crate) fn offers(&self, pass: &Pass) -> bool {
        self.stages.iter().any(|stage| stage.offers(pass))
    }

    /// Whether some stage lowers the op of this name, or none needs to.
    pub(crate) fn lowers_op(&self, name: &str) -> bool {
        is_executable(name)
            || self.accepts.iter().any(|prefix| name.starts_with(prefix))
            || self.stages.iter().any(|stage| stage.lowers_op(name))
    }

    /// Whether its reference lowering may get rid of the op.
    pub(crate) fn has_reference_for(&self, name: &str) -> bool {
        self.stages.iter().any(|stage| stage.is_reference) && !is_executable(name)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn share(&self) -> usize {
        self.share
    }

    /// As a campaign's settings take it.
    pub fn with_share(self: Arc<Self>) -> (Arc<Self>, usize) {
        let share = self.share;
        (self, share)
    }

    pub(crate) fn rank(&self) -> u16 {
        self.rank
    }

    pub fn needs_dialect(&self, dialect: &str) -> bool {
        self.dialects.iter().any(|own| own == dialect)
    }

    /// A compiler that lacks it does without the route.
    pub fn needed_pass(&self) -> Option<&Pass> {
        self.needed_pass.as_ref()
    }

    pub fn memory_model(&self) -> MemoryModel {
        self.memory
    }

    /// Whether it leads to code that can run. If not, the interpreter is the only judge.
    pub fn executes(&self) -> bool {
        self.executes
    }

    /// The TOML of a route that is not built in.
    pub fn custom_text(&self) -> Option<&str> {
        built_in_texts().all(|text| text != self.text).then_some(&self.text)
    }

    /// Whether it can lower what the generator's feature of this name makes.
    pub fn lowers_feature(&self, feature: &str) -> bool {
        self.features.iter().any(|prefix| feature.starts_with(prefix))
            && !self.lacks.iter().any(|name| name == feature)
    }

    /// Whether a pipeline still leads down to executable code without the pass at `step`.
    pub fn is_optional(&self, pipeline: &Pipeline, step: usize) -> bool {
        self.stage_at(pipeline, step).is_none()
    }

    /// The required stage that the pass at `step` performs. Of several runs of one pass, that is the last.
    fn stage_at(&self, pipeline: &Pipeline, step: usize) -> Option<&Stage> {
        self.required_stages()
            .find(|stage| stage.offers(&pipeline.passes[step]))
            .filter(|_| pipeline.is_last_of_its_kind(step))
    }

    fn required_stages(&self) -> impl Iterator<Item = &Stage> {
        self.stages.iter().filter(|stage| stage.is_required())
    }

    /// Whether a drawn pipeline goes all the way, and was not ended by a stage's `ends_if`.
    pub fn is_complete(&self, pipeline: &Pipeline) -> bool {
        let mut stages = self.required_stages().filter(|stage| stage.ends_if.is_some());
        stages.all(|stage| pipeline.passes.iter().any(|pass| stage.offers(pass)))
    }

    /// How many of the passes run before the output of one is no longer interpretable.
    pub(crate) fn interpretable_steps(&self, pipeline: &Pipeline) -> usize {
        let to_llvm = (0..pipeline.passes.len())
            .find(|&step| pipeline.passes[step].has_role(Role::ToLlvm) && !self.is_optional(pipeline, step));
        let ends = [to_llvm, self.kernel_lowering(pipeline), pipeline.own_lowering()];
        ends.into_iter().flatten().min().unwrap_or(pipeline.passes.len())
    }

    /// The position of the pass that must lower the op of this name.
    pub(crate) fn step_that_lowers(&self, pipeline: &Pipeline, name: &str) -> Option<usize> {
        (0..pipeline.passes.len())
            .find(|&step| self.stage_at(pipeline, step).is_some_and(|stage| stage.lowers_op(name)))
    }

    /// An op that the pass at `step` should have lowered.
    pub(crate) fn left_over<'a>(
        &self,
        pipeline: &Pipeline,
        step: usize,
        op_names: &'a OpNames,
    ) -> Option<&'a String> {
        self.stage_at(pipeline, step)?.first_lowered(op_names)
    }

    pub(crate) fn has_nothing_to_lower(&self, pipeline: &Pipeline, step: usize, op_names: &OpNames) -> bool {
        self.stage_at(pipeline, step)
            .is_some_and(|stage| !stage.lowers.is_empty() && stage.first_lowered(op_names).is_none())
    }

    /// An op that should have been lowered before the pass at `step`, if that is one of the route's.
    pub(crate) fn too_early_for<'a>(
        &self,
        pipeline: &Pipeline,
        step: usize,
        op_names: &'a OpNames,
    ) -> Option<&'a String> {
        let position = self.required_stages().position(|stage| stage.offers(&pipeline.passes[step]))?;
        self.required_stages().take(position).find_map(|stage| stage.first_lowered(op_names))
    }

    pub(crate) fn may_leak(&self, pass: &Pass) -> bool {
        self.may_leak.contains(&pass.name)
    }

    /// Whether every async object must be released once this pass has run.
    pub(crate) fn counts_references(&self, pass: &Pass) -> bool {
        !self.may_leak(pass) && self.stages.iter().any(|stage| stage.counts_references && stage.offers(pass))
    }

    /// What it says that it does not lower.
    pub(crate) fn limits(&self) -> impl Iterator<Item = &Condition> {
        self.limits.iter()
    }

    /// Whether the program is none of those that it says it does not lower.
    pub fn covers(&self, program: &Module) -> bool {
        !self.limits().any(|limit| limit.holds(program))
    }

    /// Whether some required stage does the job of this pass.
    pub(crate) fn requires_like(&self, pass: &Pass) -> bool {
        self.required_stages().any(|stage| stage.offers(pass))
    }

    /// What the pass must not be given.
    pub(crate) fn stage_limit(&self, pass: &Pass) -> Option<&Condition> {
        self.required_stages().find(|stage| stage.offers(pass))?.limit.as_ref()
    }

    /// What the pass assumes of its own input, and not only of the program.
    pub(crate) fn prohibition(&self, pass: &Pass) -> Option<&Condition> {
        self.requires.get(&pass.name).filter(|condition| condition.is_prohibition())
    }

    /// What the pass is documented to assume, if the program or the `earlier` passes do not keep to it.
    pub(crate) fn unmet_requirement(&self, pass: &Pass, program: &Module, earlier: &[Pass]) -> Option<&str> {
        let unmet = self.requires.get(&pass.name).filter(|condition| !condition.holds_for(program, pass));
        unmet.map(|condition| condition.description()).or_else(|| pass.unmet_order(earlier))
    }
}
