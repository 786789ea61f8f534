//! Whatever edits are made, one after another or together, a module stays whole and nothing panics.

use std::sync::LazyLock;

use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::{OpExt, Trait, definition};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Fixture;
use crate::analysis::Analysis;
use crate::edit::{Edit, apply};
use crate::passes::SCHEDULE;
use crate::size::Size;

static MODULES: LazyLock<Vec<Module>> =
    LazyLock::new(|| Fixture::all().into_iter().map(|fixture| fixture.module).collect());

/// Applies a chunk of the edits of some pass that has any.
fn step(module: &Module, [pass, start, length]: [Index; 3]) -> Option<(&'static str, Module)> {
    let analysis = Analysis::of(module);
    let lists = SCHEDULE.iter().map(|pass| (pass.name, (pass.edits)(&analysis)));
    let lists: Vec<(&str, Vec<Edit>)> = lists.filter(|(_, edits)| !edits.is_empty()).collect();
    let (name, edits) = lists.get(pass.index(lists.len().max(1)))?;
    let rest = &edits[start.index(edits.len())..];
    Some((name, apply(module, &rest[..=length.index(rest.len())], &FxHashMap::default())?))
}

/// Whether each use in the op's regions has a definition in a region around it that it may see.
fn has_no_dangling_use(op: &Op, outer: &FxHashSet<Value>) -> bool {
    op.regions.iter().all(|region| {
        let ops = || region.blocks.iter().flat_map(|block| &block.ops);
        let mut visible = if op.has(Trait::IsolatedFromAbove) { FxHashSet::default() } else { outer.clone() };
        visible.extend(region.blocks.iter().flat_map(|block| &block.arguments));
        visible.extend(ops().flat_map(|inner| &inner.results));
        ops().all(|inner| {
            inner.operands.iter().all(|operand| visible.contains(operand))
                && inner.successors.iter().all(|&block| block < region.blocks.len())
                && has_no_dangling_use(inner, &visible)
        })
    })
}

fn has_terminators(op: &Op) -> bool {
    definition(&op.name).is_none()
        || op.has(Trait::NoTerminator)
        || op.blocks().all(|block| block.ops.last().is_some_and(|last| last.has(Trait::Terminator)))
}

/// Takes away one operand, result, region, block argument or attribute of some op.
fn damage(module: &mut Module, [op, kind, position]: [Index; 3]) {
    fn remove<T>(items: &mut Vec<T>, position: Index) {
        if !items.is_empty() {
            items.remove(position.index(items.len()));
        }
    }
    let (target, mut next) = (op.index(module.ops().count().max(1)) + 1, 0..);
    module.root.walk_mut(&mut |op| match kind.index(6) {
        _ if next.next() != Some(target) => {}
        0 => remove(&mut op.operands, position),
        1 => remove(&mut op.results, position),
        2 => remove(&mut op.regions, position),
        3 => op.regions.iter_mut().take(1).for_each(|region| region.blocks.clear()),
        4 => op.blocks_mut().for_each(|block| remove(&mut block.arguments, position)),
        _ => op.properties = Default::default(),
    });
}

fn choices(most: usize) -> impl Strategy<Value = Vec<[Index; 3]>> {
    prop::collection::vec(any::<[Index; 3]>(), 1..=most)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_candidate_has_no_dangling_use_and_no_block_without_its_terminator(input: Index, steps in choices(4)) {
        let mut module = input.get(&MODULES).clone();
        for choice in steps {
            let Some((pass, candidate)) = step(&module, choice) else { continue };
            let is_whole = has_no_dangling_use(&candidate.root, &FxHashSet::default());
            prop_assert!(is_whole && candidate.ops().all(has_terminators), "after {pass}:\n{candidate}");
            module = candidate;
        }
    }

    #[test]
    fn a_malformed_module_causes_no_panic(input: Index, damages in choices(3), steps in choices(4)) {
        let mut module = input.get(&MODULES).clone();
        damages.into_iter().for_each(|choice| damage(&mut module, choice));
        steps.into_iter().filter_map(|choice| step(&module, choice)).for_each(|(_, it)| _ = Size::of(&it));
    }
}
