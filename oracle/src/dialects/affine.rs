//! `affine`.

use mlir_hunt_interpreter::{DEFAULT_FUEL, MemoryModel, interpret_with};
use mlir_hunt_ir::{AffineExpr, AffineMap, Attribute, Block, Module, Op, Type, Value};
use mlir_hunt_ops::{OpExt, Trait, affine};

use super::{Dialect, Hunt};
use crate::debatable::{OpenContract, has, is_inside};
use crate::route::CodedCondition;
use crate::{Kind, Pass};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "Nests of affine loops with dependences", is_default: true }),
    routes: route_files!["affine"],
    conditions: &[CodedCondition::new(
        "affine-nests-parallel",
        "each outermost `affine.for` is a perfect nest of enough parallel loops",
        nests_are_parallel,
    )],
    open_contracts: OPEN_CONTRACTS,
    feature_prefixes: &["offload-affine-", "nest-affine"],
    ..Dialect::EMPTY
};

const OPEN_CONTRACTS: &[OpenContract] = &[
    ("whether making a reduction parallel may reassociate floats", |it, case| {
        let carries_float =
            |op: &Op| op.results.iter().any(|&it| matches!(case.program.type_of(it), Type::Float(_)));
        (it.kind, &*it.pass) == (Kind::WrongResult, "affine-parallelize")
            && has(case, |op| op.isa::<affine::For>() && carries_float(op))
    }),
    ("whether unroll-and-jam or its caller must see to the order of effects", |it, case| {
        let has_effect = |op: &Op| op.regions.is_empty() && !op.has(Trait::Pure);
        (it.kind, &*it.pass) == (Kind::WrongResult, "affine-loop-unroll-jam")
            && is_inside(case, Op::isa::<affine::For>, has_effect)
    }),
];

/// `convert-affine-for-to-gpu` maps loops without looking at their dependences. So they are made parallel here, and
/// the interpreter looks.
fn nests_are_parallel(program: &Module, pass: &Pass) -> bool {
    let dims = |key: &str| {
        pass.options.iter().find_map(|option| option.strip_prefix(key)?.parse().ok()).unwrap_or(1usize)
    };
    let depth = dims("gpu-block-dims=").saturating_add(dims("gpu-thread-dims="));
    let mut parallel = program.clone();
    let functions = parallel.root.blocks_mut().flat_map(|block| &mut block.ops);
    let ops = functions.flat_map(Op::blocks_mut).flat_map(|block| &mut block.ops);
    let nests: Vec<&mut Op> = ops.filter(|op| op.isa::<affine::For>()).collect();
    !nests.is_empty()
        && nests
            .into_iter()
            .all(|nest| make_parallel(nest, depth, &nest.definitions().collect::<Vec<_>>()).is_some())
        && interpret_with(&parallel, DEFAULT_FUEL, MemoryModel::Managed).ending.is_ok()
}

/// The bounds must have one result each, and be known before the nest, inside which `inner` are defined.
fn make_parallel(nest: &mut Op, depth: usize, inner: &[Value]) -> Option<()> {
    let outer: affine::For = nest.view()?;
    let (lower, upper) = (outer.lower_bound_map()?, outer.upper_bound_map()?);
    let is_supported = match [lower, upper].map(|AffineMap { results, .. }| &results[..]) {
        // An empty loop would become a launch with no threads.
        [[AffineExpr::Constant(first)], [AffineExpr::Constant(end)]] => first < end,
        bounds => bounds.iter().all(|results| results.len() == 1),
    };
    if !is_supported || !nest.results.is_empty() || nest.operands.iter().any(|it| inner.contains(it)) {
        return None;
    }
    let one_group = Attribute::Dense([1].into(), Type::vector(1, Type::I32));
    *nest = affine::Parallel::build()
        .map_operands(&nest.operands)
        .lower_bounds_map(lower.clone())
        .upper_bounds_map(upper.clone())
        .lower_bounds_groups(one_group.clone())
        .upper_bounds_groups(one_group)
        .reductions(&[][..])
        .steps(vec![Attribute::Integer(outer.step()?.into(), Type::I64)])
        .body(outer.body().clone())
        .finish();
    match nest.blocks_mut().next()? {
        _ if depth <= 1 => Some(()),
        Block { ops, .. } if ops.len() == 2 => make_parallel(&mut ops[0], depth - 1, inner),
        _ => None,
    }
}
