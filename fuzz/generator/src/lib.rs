//! Makes programs that are valid, defined, terminating and independent of the schedule, by construction.
//!
//! A program grows one [production] at a time, which a [dialect] brings. Three things keep it defined: each op guards
//! its own operands, [`ordering`] allows a memory access only where it cannot race, and a scope that ends joins its
//! tasks and passes on every value that nothing has used, so that it reaches the output.

#[macro_use]
mod feature;

mod base;
mod buffer;
mod builder;
mod choice;
mod context;
mod device;
mod dialect;
mod dialects;
mod digest;
mod genes;
mod operands;
mod ordering;
mod production;
mod released;
mod scope;

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use mlir_hunt_ir::{Module, Op, Type};

use crate::base::EntryPoint;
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
    generate_favouring(input, ops, is_allowed, &[])
}

/// As [`generate`], with more weight on the productions of each feature in `favoured`, for each time that it is there.
pub fn generate_favouring(
    input: &mut Unstructured,
    ops: usize,
    is_allowed: impl Fn(Feature) -> bool,
    favoured: &[Feature],
) -> Program {
    let mut gene = Gene::take(input);
    let enabled = feature::draw_features(&mut gene, is_allowed);
    let mut generator = Generator {
        input,
        gene,
        productions: production::productions_of(&enabled, favoured),
        enabled,
        used: BTreeSet::new(),
        palette: Vec::new(),
        module: Module::default(),
        cursor: builder::Cursor::default(),
        emitted: 0,
        scope: scope::Scope::default(),
        context: context::Context::default(),
        order: ordering::Order::default(),
        state: dialects::ProgramStates::default(),
        nested_functions: None,
        units: 0,
        symbols: 0,
    };
    generator.choose_palette();
    generator.write_main(ops.min(MAX_OPS));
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
    /// Those of the enabled features.
    productions: Vec<&'static production::Production>,
    used: BTreeSet<Feature>,
    /// The few types that this program computes with, so that its values meet.
    palette: Vec<Type>,
    module: Module,
    cursor: builder::Cursor,
    emitted: usize,
    scope: scope::Scope,
    context: context::Context,
    order: ordering::Order,
    state: dialects::ProgramStates,
    /// The functions of the nested module that is being written, if one is.
    nested_functions: Option<Vec<Op>>,
    /// How many [units](context::Context::unit) there are for devices.
    units: usize,
    symbols: usize,
}

impl Generator<'_, '_> {
    fn write_main(&mut self, ops: usize) {
        // Ending the scopes takes the rest.
        self.context.limit = ops - (ops * 3 / 10).min(40);
        let results = Vec::from_iter(self.tries(feature::CORE_MAIN_RESULT, 4).then_some(Type::I32));
        self.add_main(&results, |g| {
            g.grow_from_input();
            g.ensure_device_work();
            g.finish_scope();
            let returned = g.values(&results);
            g.choose_results(&[]);
            g.print_sink();
            dialect::dialects().for_each(|dialect| (dialect.end_main)(g));
            returned
        });
    }
}
