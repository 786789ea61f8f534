//! A transform script for the program: a few sequences of one step each, so that a route can judge after every one.

mod steps;

use mlir_hunt_ir::{Attribute, Dictionary, FunctionType, Op, Region, Value};
use mlir_hunt_ops::{func, transform};

use self::steps::{PATTERN_SETS, STEPS, Step, Targets};
use crate::Generator;
use crate::dialect::Dialect;

features! {
    TRANSFORM_SCRIPT = "transform-script", 8 in 8;
}

pub const DIALECT: Dialect = Dialect { features: FEATURES, end_main: add_script, ..Dialect::EMPTY };

/// The entry points that `oracle/routes/tensor-transform.toml` runs.
const SEQUENCES: [&str; 3] = ["step1", "step2", "step3"];

fn add_script(g: &mut Generator) {
    if !g.tries(TRANSFORM_SCRIPT, 1) {
        return;
    }
    g.module.root.attributes.set(transform::WITH_NAMED_SEQUENCE, Attribute::Unit);
    for (position, name) in SEQUENCES.into_iter().enumerate() {
        // Patterns mostly tidy up what a step has made.
        let is_patterns = g.below(SEQUENCES.len()) <= position;
        let body =
            with_handle(g, |g, root| if is_patterns { apply_patterns(g, root) } else { apply_step(g, root) });
        let mut readonly = Dictionary::default();
        readonly.set(transform::READONLY, Attribute::Unit);
        let signature = FunctionType { inputs: vec![transform::handle_type()], results: Vec::new() };
        let op =
            transform::NamedSequence::build().sym_name(name).sym_visibility("private").signature(signature);
        g.add_function(op.arg_attrs(vec![Attribute::Dictionary(readonly)]).body(body));
    }
}

fn with_handle(g: &mut Generator, build: impl FnOnce(&mut Generator, Value)) -> Region {
    let handle = g.fresh(&[transform::handle_type()]);
    g.region(&handle, false, |g| {
        build(g, handle[0]);
        g.effect(transform::Yield::NAME, &[]);
    })
}

fn find(g: &mut Generator, root: Value, targets: Targets) -> Value {
    let op = transform::Match::build().target(root);
    let op = match targets {
        Targets::Structured => op.interface(transform::LINALG_INTERFACE),
        Targets::Named(names) => op.names(Vec::from_iter(names.iter().copied().map(Attribute::string))),
    };
    g.emit_one(op, &transform::handle_type())
}

/// A step may say that it does not fit an op, and is then tried on the next.
fn apply_step(g: &mut Generator, root: Value) {
    let &Step { name, targets, complete, .. } =
        g.gene.weighted(STEPS, |step| step.weight).unwrap_or(&STEPS[0]);
    let found = find(g, root, targets);
    let each = with_handle(g, |g, target| {
        let attempt = with_handle(g, |g, target| {
            let (op, results) = complete(g, Op::new(name).with_operands(&[target]));
            g.emit(op, &vec![transform::handle_type(); results]);
        });
        let op = transform::Sequence::build()
            .root(Some(target))
            .failure_propagation_mode(transform::SUPPRESS_FAILURES);
        g.emit(op.body(attempt), &[]);
    });
    g.emit(transform::Foreach::build().targets(&[found]).body(each), &[]);
}

/// One set alone: the patterns of two may undo each other for ever.
fn apply_patterns(g: &mut Generator, root: Value) {
    let (functions, set) = (find(g, root, Targets::Named(&[func::Func::NAME])), g.pick(PATTERN_SETS));
    let patterns =
        g.region(&[], false, |g| g.effect(&format!("{}.{set}", transform::ApplyPatterns::NAME), &[]));
    g.emit(transform::ApplyPatterns::build().target(functions).patterns(patterns), &[]);
}
