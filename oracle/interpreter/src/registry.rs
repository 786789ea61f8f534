//! Looks things up in all the dialects at once.

use std::sync::LazyLock;

use mlir_hunt_ir::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::combiner::Combiner;
use crate::dialect::{BeforeAccess, Dialect, Handler};
use crate::dialects::DIALECTS;

/// Of the ops that have a handler.
pub fn op_names() -> impl Iterator<Item = &'static str> {
    DIALECTS.iter().flat_map(rows).map(|(name, _)| name)
}

fn rows(dialect: &Dialect) -> impl Iterator<Item = (&'static str, Handler)> {
    dialect.ops.iter().copied().flatten().copied()
}

pub fn handler(op_name: &str) -> Option<Handler> {
    static HANDLERS: LazyLock<FxHashMap<&str, Handler>> =
        LazyLock::new(|| DIALECTS.iter().flat_map(rows).collect());
    HANDLERS.get(op_name).copied()
}

/// The entry for the op in a table.
pub fn row_for<T: Copy>(table: &[(&str, T)], op: &Op) -> Option<T> {
    table.iter().find(|(name, _)| op.is(name)).map(|&(_, entry)| entry)
}

pub fn entry_point(main: &Op) -> Option<Handler> {
    DIALECTS.iter().find_map(|dialect| row_for(dialect.entry_points, main))
}

pub fn combiner(op: &Op) -> Option<Combiner> {
    DIALECTS.iter().find_map(|dialect| row_for(dialect.combiners, op))
}

/// Goes by the op's dialect, so it holds for an op without a handler too.
pub fn is_effect_free(op: &Op) -> bool {
    static NAMESPACES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let names: FxHashSet<&str> = DIALECTS
            .iter()
            .filter(|dialect| dialect.is_effect_free)
            .flat_map(rows)
            .map(|(name, _)| name)
            .collect();
        let declared = mlir_hunt_ops::DIALECTS.iter();
        declared
            .filter(|it| it.definitions().any(|op| names.contains(op.name)))
            .map(|it| it.namespace)
            .collect()
    });
    NAMESPACES.contains(&op.dialect())
}

/// Gathered once, because they run for every element that is read or written.
pub static BEFORE_ACCESS: LazyLock<Vec<BeforeAccess>> =
    LazyLock::new(|| hooks(|it| it.before_access).collect());

/// One hook of each dialect that has it.
#[inline]
pub fn hooks<H>(select: impl Fn(&Dialect) -> Option<H>) -> impl DoubleEndedIterator<Item = H> {
    DIALECTS.iter().filter_map(select)
}
