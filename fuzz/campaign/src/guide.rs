//! Steers a hunt by what its passes do.
//!
//! A program is kept for a pass if that touches an op in a [situation](Touched::situation) in which it has seldom done so, or
//! in more situations than in most programs. New cases then derive from kept ones, for each pass alike, so that a rare rewrite gets as many as a common one. They are near
//! misses, in which something around the touched ops is changed; other programs with some of its features, under the same
//! passes, so that over generations the weights shift to what the pass works on; and the same program with some statements drawn anew.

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
const MAX_KEPT_FOR_A_PASS: usize = 400;
const MAX_RICHEST: usize = 16;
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
    /// The oldest make room.
    kept: VecDeque<Arc<Kept>>,
    /// The generated programs in which it met the most situations, with their number. The richest comes first.
    richest: Vec<(usize, Arc<Kept>)>,
    situations: FxHashMap<u64, u8>,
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
        Some(Self { kept: Kept { program, route, pass, rare: Vec::new(), touched, input }, situations, is_generated: !origin.is_mutant() })
    }
}

impl Guide {
    /// Returns whether its program is kept.
    pub fn learn(&mut self, Lesson { mut kept, situations, is_generated }: Lesson) -> bool {
        let room = (MAX_KEPT / self.0.len().max(1)).min(MAX_KEPT_FOR_A_PASS);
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
        if is_generated && richness > 0 {
            own.richest.insert(own.richest.partition_point(|it| it.0 > richness), (richness, kept.clone()));
            own.richest.truncate(MAX_RICHEST);
        }
        own.kept.extend((!rare.is_empty()).then_some(kept));
        own.kept.drain(..own.kept.len().saturating_sub(room));
        !rare.is_empty()
    }

    pub fn pick(&self, gene: &mut Gene) -> Option<Arc<Kept>> {
        let OfPass { kept, richest, .. } = self.0.values().nth(gene.below(self.0.len()))?;
        let rich = richest.get(gene.below(2 * richest.len())).map(|it| &it.1);
        rich.or_else(|| kept.get(gene.below(kept.len()))).cloned()
    }
}

impl Kept {
    /// For a new program of the kind that the pass took to, under the same passes.
    pub fn sibling(&self, gene: &mut Gene) -> Option<Recipe> {
        let ((recipe, features), statements) = (self.input.as_deref()?, bytes_for_seed(gene.bits(), LARGEST_SIZE));
        // Some come back, because what spoils a rewrite need not be what makes it apply.
        let mut left_out = recipe.left_out.clone();
        left_out.retain(|_| gene.below(8) > 0);
        let eighths = gene.below(5);
        left_out.extend(features.iter().filter(|_| gene.below(8) < eighths));
        Some(Recipe { bytes: [first_genes(&recipe.bytes, GENES_BEFORE_STATEMENTS), &statements].concat(), left_out })
    }

    pub fn with_other_statements(&self, gene: &mut Gene) -> Option<Recipe> {
        let (Recipe { bytes, left_out }, other) = (&self.input.as_ref()?.0, bytes_for_seed(gene.bits(), 0));
        Some(Recipe { bytes: mutate_genes(bytes, &other, GENES_BEFORE_STATEMENTS, gene.bits()), left_out: left_out.clone() })
    }
}
