//! Nothing verifies a module before it is interpreted, so no module may make the interpreter panic.

use mlir_hunt_interpreter::{MemoryModel, interpret_despite_races, interpret_with, supported_ops};
use mlir_hunt_ir::{Attribute, Module, Op, Type, Value};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::programs;

const FUEL: u64 = 5_000;
const EDGES: [i64; 7] = [0, 1, -1, -2, 64, i64::MAX, i64::MIN];

#[derive(Clone, Copy, Debug)]
enum Damage {
    Rename,
    DropOperand,
    ReplaceOperand,
    DropResult,
    DropRegion,
    EmptyRegion,
    DropArgument,
    Retarget,
    BlankProperty,
    ChangeNumber,
    ChangeType,
}

const DAMAGES: &[Damage] = {
    use Damage::*;
    &[
        Rename,
        DropOperand,
        ReplaceOperand,
        DropResult,
        DropRegion,
        EmptyRegion,
        DropArgument,
        Retarget,
        BlankProperty,
        ChangeNumber,
        ChangeType,
    ]
};

/// The op at this position of [`Op::walk`].
fn nth_op(op: &mut Op, position: usize) -> Option<&mut Op> {
    let Some(mut position) = position.checked_sub(1) else { return Some(op) };
    for inner in op.blocks_mut().flat_map(|block| &mut block.ops) {
        match position.checked_sub(inner.walk().count()) {
            Some(rest) => position = rest,
            None => return nth_op(inner, position),
        }
    }
    None
}

fn pick<T>(items: impl IntoIterator<Item = T>, choice: Index) -> Option<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    (!items.is_empty()).then(|| items.swap_remove(choice.index(items.len())))
}

/// `None` where the op lacks what would be damaged.
fn damage(module: &mut Module, damage: Damage, [site, part, choice]: [Index; 3]) -> Option<()> {
    let position = 1 + site.index(module.ops().count());
    let value = pick(module.root.walk().take(position).flat_map(|op| &op.results).copied(), choice);
    let op = nth_op(&mut module.root, position)?;
    match damage {
        Damage::Rename => op.name = pick(supported_ops(), choice)?.into(),
        Damage::DropOperand => _ = op.operands.pop()?,
        Damage::ReplaceOperand => *pick(&mut op.operands, part)? = value?,
        Damage::DropResult => _ = op.results.pop()?,
        Damage::DropRegion => _ = op.regions.pop()?,
        Damage::EmptyRegion => pick(&mut op.regions, part)?.blocks.clear(),
        Damage::DropArgument => _ = pick(op.blocks_mut(), part)?.arguments.pop()?,
        Damage::Retarget => *pick(&mut op.successors, part)? = choice.index(8),
        Damage::BlankProperty => *pick(op.properties.values_mut(), part)? = Attribute::Unit,
        Damage::ChangeNumber => match pick(op.properties.values_mut(), part)? {
            Attribute::Integer(number, _) => *number = pick(EDGES, choice)?.into(),
            Attribute::IntegerArray(numbers, _) => *pick(numbers, site)? = pick(EDGES, choice)?,
            _ => return None,
        },
        Damage::ChangeType => {
            let old = *pick(&op.results, part)?;
            let odd = [Type::int(0), Type::int(128), Type::vector(0, Type::I1), Type::vector(3, Type::I1)];
            let ty = pick(
                module.root.definitions().map(|value| module.type_of(value).clone()).chain(odd),
                choice,
            )?;
            let new = module.new_value(ty);
            replace_value(&mut module.root, old, new);
        }
    }
    Some(())
}

fn replace_value(op: &mut Op, old: Value, new: Value) {
    op.operands
        .iter_mut()
        .chain(&mut op.results)
        .filter(|value| **value == old)
        .for_each(|value| *value = new);
    op.blocks_mut().flat_map(|block| &mut block.ops).for_each(|inner| replace_value(inner, old, new));
}

#[test]
fn no_module_makes_the_interpreter_panic() {
    let modules = [programs("pass"), programs("fail")].concat();
    let cases = std::env::var("PROPTEST_CASES").map_or(10_000, |cases| cases.parse().unwrap());
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let damages = prop::collection::vec((prop::sample::select(DAMAGES), any::<[Index; 3]>()), 1..4);
    let outcome = TestRunner::new(config).run(&(any::<Index>(), damages), |(program, damages)| {
        let mut module = program.get(&modules).1.clone();
        for (kind, choices) in damages {
            if module.ops().next().is_some() {
                damage(&mut module, kind, choices);
            }
        }
        interpret_with(&module, FUEL, MemoryModel::Separate);
        interpret_despite_races(&module, FUEL, MemoryModel::HostFallback);
        Ok(())
    });
    outcome.unwrap();
}
