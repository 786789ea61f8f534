//! Gives a program in the LLVM dialect attributes that are true of it, and so must not change its result.
//!
//! A decoration goes on every op of which it can be proved. It draws nothing at random, so it stays while a case is
//! reduced. The proofs assume only that the program is defined and ends.

mod control_flow;
mod debug_info;
mod facts;
mod functions;
mod loops;
mod memory;
mod values;

use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::{OpExt, llvm};

/// It is given the option's value.
type Decoration = fn(&mut Module, &str);

/// In the order in which they are applied.
const DECORATIONS: &[(&str, Decoration)] = &[
    ("vectorize", loops::vectorize),
    ("interleave", |module, count| loops::hint(module, &format!("interleave = <count = {count} : i32>"))),
    ("unroll", loops::unroll),
    ("unroll-and-jam", |module, count| {
        loops::hint(module, &format!("unrollAndJam = <disable = false, count = {count} : i32>"))
    }),
    ("licm", |module, on| {
        loops::hint(module, &format!("licm = <disable = {}, versioningDisable = true>", on != "true"))
    }),
    ("distribute", |module, on| loops::hint(module, &format!("distribute = <disable = {}>", on != "true"))),
    ("pipeline", |module, interval| {
        loops::hint(module, &format!("pipeline = <initiationinterval = {interval} : i32>"))
    }),
    ("peeled", |module, count| loops::hint(module, &format!("peeled = <count = {count} : i32>"))),
    ("unswitch", |module, on| {
        loops::hint(module, &format!("unswitch = <partialDisable = {}>", on != "true"))
    }),
    ("must-progress", |module, _| loops::hint(module, "mustProgress = true")),
    ("parallel-accesses", loops::parallel_accesses),
    ("branch-weights", loops::branch_weights),
    ("overflow", values::overflow_flags),
    ("fast-math", values::fast_math_flags),
    ("ranges", values::result_ranges),
    ("alias-scopes", memory::alias_scopes),
    ("tbaa", memory::tbaa),
    ("memory-effects", memory::effects),
    ("linkage", functions::linkage),
    ("comdat", functions::comdat),
    ("calling-convention", functions::calling_convention),
    ("tail-calls", functions::tail_calls),
    ("frame-pointer", functions::frame_pointer),
    ("target-features", functions::target_features),
    ("inline", functions::inlining),
    ("debug-info", debug_info::describe),
];

/// Each option is `name=value`. The error says which is not known.
pub fn decorate(module: &mut Module, options: &[String]) -> Result<(), String> {
    let options: Vec<_> =
        options.iter().map(|option| option.split_once('=').unwrap_or((option, "true"))).collect();
    let is_word =
        |value: &str| value.chars().all(|next| next.is_ascii_alphanumeric() || "_.-".contains(next));
    for (name, value) in &options {
        if !DECORATIONS.iter().any(|(known, _)| known == name) || !is_word(value) {
            return Err(format!("there is no decoration `{name}={value}`"));
        }
    }
    for (name, decoration) in DECORATIONS {
        if let Some((_, value)) = options.iter().rfind(|(given, _)| given == name) {
            decoration(module, value);
        }
    }
    Ok(())
}

/// The host's functions that have bodies.
fn functions(module: &mut Module) -> impl Iterator<Item = &mut Op> {
    let top_level = module.root.blocks_mut().flat_map(|block| &mut block.ops);
    top_level.filter(|op| op.isa::<llvm::Func>() && op.blocks().next().is_some())
}

fn ops_in(function: &mut Op) -> impl Iterator<Item = &mut Op> {
    function.blocks_mut().flat_map(|block| &mut block.ops)
}

/// Takes its text as `format!` does.
macro_rules! attribute {
    ($($text:tt)+) => {
        mlir_hunt_ir::Attribute::opaque(&format!($($text)+))
    };
}
use attribute;
