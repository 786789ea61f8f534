//! Makes programs that are valid, defined, terminating and independent of the schedule, by construction.
//!
//! A program grows one [production](productions) at a time. Three things keep it defined: each op guards its own
//! operands, [`ordering`] allows a memory access only where it cannot race, and a scope that ends joins its tasks
//! and passes on every value that nothing has used, so that it reaches the output.

mod builder;
mod choice;
mod digest;
mod feature;
mod genes;
mod operands;
mod ordering;
mod productions;
mod scope;

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use mlir_hunt_ir::{Module, Type};

pub use crate::feature::Feature;
pub use crate::genes::{Gene, first_genes, mutate_genes};

/// The largest size that can be asked for.
pub const MAX_OPS: usize = 100_000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    pub module: Module,
    /// The features that it really has, not just those that were allowed.
    pub features: BTreeSet<Feature>,
}

/// Makes a program of about `ops` ops, or fewer if `input` runs out, from a random subset of the allowed features.
pub fn generate(input: &mut Unstructured, ops: usize, is_allowed: impl Fn(Feature) -> bool) -> Program {
    let mut gene = Gene::take(input);
    let drawn = Feature::all().zip(gene.parts()).filter(|(feature, gene)| feature.is_drawn(gene.clone()));
    // OpenACC's runtime has one state, which tasks would race on.
    let clashes = |feature: Feature| feature.name().starts_with("async-") && is_allowed(Feature::AccCompute);
    let enabled = drawn
        .map(|(feature, _)| feature)
        .filter(|&feature| is_allowed(feature) && !clashes(feature))
        .collect();
    let mut generator = Generator {
        input,
        gene,
        enabled,
        used: BTreeSet::new(),
        palette: Vec::new(),
        module: Module::default(),
        cursor: builder::Cursor::default(),
        emitted: 0,
        scope: scope::Scope::default(),
        context: scope::Context::default(),
        order: ordering::Order::default(),
        reusable: Vec::new(),
        kernel: Default::default(),
        acc: Default::default(),
        symbols: 0,
    };
    generator.choose_palette();
    productions::func::main(&mut generator, ops.min(MAX_OPS));
    Program { module: generator.module, features: generator.used }
}

/// Enough pseudo-random bytes to make a program of `ops` ops and to draw a pipeline for it.
pub fn bytes_for_seed(seed: u64, ops: usize) -> Vec<u8> {
    genes::genes_for_seed(seed, 64 + 2 * ops.min(MAX_OPS))
}

struct Generator<'a, 'u> {
    input: &'a mut Unstructured<'u>,
    gene: Gene<'u>,
    enabled: BTreeSet<Feature>,
    used: BTreeSet<Feature>,
    /// The few types that this program computes with, so that its values meet.
    palette: Vec<Type>,
    module: Module,
    cursor: builder::Cursor,
    emitted: usize,
    scope: scope::Scope,
    context: scope::Context,
    order: ordering::Order,
    /// Functions without effects, which any place may call again.
    reusable: Vec<productions::func::Reusable>,
    /// The one that is being written, or else the last.
    kernel: productions::gpu::Kernel,
    acc: productions::acc::AccProgram,
    symbols: usize,
}
