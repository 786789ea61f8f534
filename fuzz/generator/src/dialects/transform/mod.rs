//! A transform script for the program: a few sequences of one step each, so that a route can judge after every one.

mod cores;
mod mapping;
mod steps;

use mlir_hunt_ir::{Attribute, Dictionary, FunctionType, Op, Region, Value};
use mlir_hunt_ops::{func, transform};

use self::steps::{PATTERN_SETS, STEPS, Step, Targets};
use crate::Generator;
use crate::dialect::Dialect;
use crate::production::on_host;

features! {
    TRANSFORM_SCRIPT = "transform-script", 8 in 8;
    MAPPING_SCRIPT = "mapping-script", 8 in 8;
    CORES_MATMUL = "cores-matmul", 8 in 8;
}

pub const DIALECT: Dialect = Dialect {
    features: FEATURES,
    productions: &[on_host(CORES_MATMUL, 100, cores::matmul)],
    device_work: &[CORES_MATMUL],
    fallback_device_work: &[(CORES_MATMUL, cores::matmul)],
    end_main: add_script,
    ..Dialect::EMPTY
};

/// The entry points that `oracle/routes/tensor-transform.toml` runs.
const SEQUENCES: [&str; 3] = ["step1", "step2", "step3"];

fn add_script(g: &mut Generator) {
    if g.tries(MAPPING_SCRIPT, 1) {
        mapping::add_sequences(g);
    } else if g.tries(TRANSFORM_SCRIPT, 1) {
        for (position, name) in SEQUENCES.into_iter().enumerate() {
            // Patterns mostly tidy up what a step has made.
            let is_patterns = g.below(SEQUENCES.len()) <= position;
            add_sequence(g, name, if is_patterns { apply_patterns } else { apply_step });
        }
    }
}

fn add_sequence(g: &mut Generator, name: &str, build: impl FnOnce(&mut Generator, Value)) {
    g.module.root.attributes.set(transform::WITH_NAMED_SEQUENCE, Attribute::Unit);
    let (body, mut readonly) = (with_handle(g, build), Dictionary::default());
    readonly.set(transform::READONLY, Attribute::Unit);
    let signature = FunctionType { inputs: vec![transform::handle_type()], results: Vec::new() };
    let op = transform::NamedSequence::build().sym_name(name).sym_visibility("private").signature(signature);
    g.add_function(op.arg_attrs(vec![Attribute::Dictionary(readonly)]).body(body));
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

fn apply_step(g: &mut Generator, root: Value) {
    let &Step { name, targets, complete, .. } =
        g.gene.weighted(STEPS, |step| step.weight).unwrap_or(&STEPS[0]);
    let found = find(g, root, targets);
    try_on_each(g, found, |g, target| {
        let (op, results) = complete(g, Op::new(name).with_operands(&[target]));
        g.emit(op, &vec![transform::handle_type(); results]);
    });
}

/// A step may say that it does not fit an op, and is then tried on the next.
fn try_on_each(g: &mut Generator, found: Value, build: impl FnOnce(&mut Generator, Value)) {
    let each = with_handle(g, |g, target| {
        let op = transform::Sequence::build()
            .root(Some(target))
            .failure_propagation_mode(transform::SUPPRESS_FAILURES);
        let attempt = with_handle(g, build);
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
