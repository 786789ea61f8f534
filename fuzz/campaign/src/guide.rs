//! Steers a hunt by what its passes do.
//!
//! A program is kept for a pass if that touches an op in a [situation](Touched::situation) in which it has seldom done so, or
//! in more situations than in most programs. New cases then derive from kept ones, for each pass alike, so that a rare rewrite gets as many as a common one. They are near
//! misses, in which something around the touched ops is changed; other programs with its features and passes and more weight
//! on some features, so that over generations the weights shift to what the pass works on; and the same program with some statements drawn anew.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_generator::{Feature, Gene, bytes_for_seed, first_genes, mutate_genes};
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Effect, Pass, Route, Touched};
use rustc_hash::FxHashMap;

use crate::draw::{Drawn, LARGEST_SIZE, Origin, Recipe};

/// Of all passes together.
const MAX_KEPT: usize = 3000;
const MAX_KEPT_IN_A_POOL: usize = 200;
const MAX_RICHEST: usize = 8;
const MAX_FAVOURED: usize = 4;
/// A situation is rare until so many programs were kept for it.
const RARE: u8 = 2;
/// Of one pass. Past this, the counts begin anew.
const MAX_SITUATIONS: usize = 1 << 14;
const MAX_OPS: usize = 500;
/// They pick the route, the passes and the features.
const GENES_BEFORE_STATEMENTS: usize = 3;

/// The input of a pass that changed it.
pub struct Kept {
    pub program: Arc<Module>,
    pub route: Arc<Route>,
    pub pass: Pass,
    /// The positions of the ops that were touched in a rare situation.
    pub rare: Vec<usize>,
    /// Those of all that were touched.
    pub touched: Vec<usize>,
    /// What it descends from, if it was generated, and its features.
    pub input: Option<Arc<(Recipe, BTreeSet<Feature>)>>,
}

#[derive(Default)]
struct OfPass {
    /// By route, so that the first to succeed does not crowd out the others.
    pools: BTreeMap<String, Pool>,
    situations: FxHashMap<u64, u8>,
}

#[derive(Default)]
struct Pool {
    /// The oldest make room.
    rare: VecDeque<Arc<Kept>>,
    /// The generated programs with the most situations, and their number. The richest comes first.
    richest: Vec<(usize, Arc<Kept>)>,
}

#[derive(Default)]
pub struct Guide(BTreeMap<String, OfPass>);

/// What is learnt from one pass of a case. It takes time, so it is made before the guide is locked.
pub struct Lesson {
    kept: Kept,
    situations: Vec<u64>,
    is_generated: bool,
}

impl Lesson {
    pub fn of(Drawn { case, origin, .. }: &Drawn, effect: &Effect) -> Option<Self> {
        let [before, after] = effect.sides.as_ref().filter(|[before, _]| before.ops().count() <= MAX_OPS)?;
        let (touched, situations) =
            Touched::between(before, after).into_iter().map(|it| (it.position, it.situation)).unzip();
        let input = match origin {
            Origin::Input(input) => Some(input.clone()),
            Origin::NearMiss(parent) => parent.input.clone(),
            Origin::Mutant(_) => None,
        };
        let (program, route, pass) =
            (before.clone(), case.route.clone(), case.pipeline.passes[effect.step].clone());
        Some(Self {
            kept: Kept { program, route, pass, rare: Vec::new(), touched, input },
            situations,
            is_generated: !origin.is_mutant(),
        })
    }
}

impl Guide {
    /// Returns whether its program is kept.
    pub fn learn(&mut self, Lesson { mut kept, situations, is_generated }: Lesson) -> bool {
        let pools: usize = self.0.values().map(|it| it.pools.len()).sum();
        let room = (MAX_KEPT / 2 / pools.max(1)).clamp(1, MAX_KEPT_IN_A_POOL);
        let own = self.0.entry(kept.pass.name.clone()).or_default();
        if own.situations.len() > MAX_SITUATIONS {
            own.situations.clear();
        }
        let is_rare =
            |(_, situation): &(usize, &u64)| own.situations.get(situation).is_none_or(|&count| count < RARE);
        let (positions, mut rare): (_, Vec<u64>) =
            kept.touched.iter().copied().zip(&situations).filter(is_rare).unzip();
        rare.sort_unstable();
        rare.dedup();
        rare.iter().for_each(|&situation| *own.situations.entry(situation).or_default() += 1);
        kept.rare = if rare.is_empty() { kept.touched.clone() } else { positions };
        let (kept, richness) = (Arc::new(kept), situations.iter().unique().count());
        let pool = own.pools.entry(kept.route.name().to_owned()).or_default();
        if is_generated && richness > 0 {
            pool.richest.insert(pool.richest.partition_point(|it| it.0 > richness), (richness, kept.clone()));
            pool.richest.truncate(MAX_RICHEST.min(room));
        }
        pool.rare.extend((!rare.is_empty()).then_some(kept));
        pool.rare.drain(..pool.rare.len().saturating_sub(room));
        !rare.is_empty()
    }

    pub fn pick(&self, gene: &mut Gene) -> Option<Arc<Kept>> {
        let pools = Vec::from_iter(self.0.values().nth(gene.below(self.0.len()))?.pools.values());
        // The route on which a pass has the most to do may lack what it does wrongly.
        let Pool { rare, richest } =
            gene.weighted(&pools, |pool| pool.richest.first().map_or(1, |it| it.0.isqrt()))?;
        let rich = richest.get(gene.below(richest.len())).map(|it| &it.1).filter(|_| gene.below(2) == 0);
        rich.or_else(|| rare.get(gene.below(rare.len()))).cloned()
    }
}

impl Kept {
    /// For a new program of the kind that the pass took to, under the same passes.
    pub fn sibling(&self, gene: &mut Gene) -> Option<Recipe> {
        let ((recipe, features), statements) =
            (self.input.as_deref()?, bytes_for_seed(gene.bits(), LARGEST_SIZE));
        let (mut favoured, features) = (recipe.favoured.clone(), Vec::from_iter(features));
        favoured.retain(|_| gene.below(6) > 0);
        favoured.extend((0..gene.below(3)).filter_map(|_| features.get(gene.below(features.len())).copied()));
        favoured.drain(..favoured.len().saturating_sub(MAX_FAVOURED));
        Some(Recipe {
            bytes: [first_genes(&recipe.bytes, GENES_BEFORE_STATEMENTS), &statements].concat(),
            favoured,
        })
    }

    pub fn with_other_statements(&self, gene: &mut Gene) -> Option<Recipe> {
        let (Recipe { bytes, favoured }, other) = (&self.input.as_ref()?.0, bytes_for_seed(gene.bits(), 0));
        Some(Recipe {
            bytes: mutate_genes(bytes, &other, GENES_BEFORE_STATEMENTS, gene.bits()),
            favoured: favoured.clone(),
        })
    }
}
