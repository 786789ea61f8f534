//! Loops and branches that yield tensors. Those are of integers, because a float could grow in each round.

use mlir_hunt_ir::{AffineExpr, AffineOperator, DYNAMIC, Region, Type, Value};
use mlir_hunt_ops::{affine, scf};

use super::slices::Slice;
use super::{Tensor, dims_from};
use crate::Generator;
use crate::dialects::affine::map;
use crate::dialects::scf::{for_op, if_op};
use crate::operands::Range;

fn some_carried(g: &mut Generator) -> Option<Vec<Tensor>> {
    g.may_nest()?;
    let first = g.tensor_that(|it| !it.is_float())?;
    let second = g.one_in(3).then(|| g.tensor_like(&first));
    Some([first].into_iter().chain(second).collect())
}

fn values_of(tensors: &[Tensor]) -> Vec<Value> {
    tensors.iter().map(|it| it.value).collect()
}

fn define_as(g: &mut Generator, models: &[Tensor], values: &[Value]) -> Option<()> {
    models.iter().zip(values).try_for_each(|(model, &value)| g.define_tensor(model.with(value, &model.sizes)))
}

/// Fills a scope, and ends it with tensors like these.
fn fill_and_choose(g: &mut Generator, models: &[Tensor]) -> Vec<Tensor> {
    g.produce_any();
    g.grow();
    let chosen = models.iter().map(|model| g.tensor_like(model)).collect();
    g.finish_scope();
    g.choose_results(&[]);
    chosen
}

fn branch(g: &mut Generator, models: &[Tensor]) -> Region {
    g.yielding(&[], |g| g.controlled(true, |g| values_of(&fill_and_choose(g, models))))
}

pub fn conditional(g: &mut Generator) -> Option<()> {
    let models = some_carried(g)?;
    let (condition, regions) = (g.condition(), [(); 2].map(|()| branch(g, &models)));
    let results = g.emit(if_op(condition, regions), &g.types_of(&values_of(&models)));
    define_as(g, &models, &results)
}

pub fn for_loop(g: &mut Generator) -> Option<()> {
    let carried = some_carried(g)?;
    let types = g.types_of(&values_of(&carried));
    let op = g.in_context(|g| {
        let range = g.range(false);
        let bounds = [range.first, range.end, range.step].map(|bound| g.known(bound, &Type::Index));
        let arguments = g.fresh(&[&[Type::Index], &types[..]].concat());
        let body = g.yielding(&arguments, |g| {
            g.controlled(true, |g| {
                g.scope.counters.push((arguments[0], range));
                define_as(g, &carried, &arguments[1..]);
                values_of(&fill_and_choose(g, &carried))
            })
        });
        for_op(bounds, &values_of(&carried), body)
    });
    let results = g.emit(op, &types);
    define_as(g, &carried, &results)
}

/// Rows `first..first + tile` of a tensor, or as many of them as it has.
fn tile_at(g: &mut Generator, tensor: &Tensor, dim: usize, first: Value, tile: i64) -> Slice {
    let (rank, size) = (tensor.sizes.len(), tensor.sizes[dim]);
    let (mut offsets, mut sizes) = (vec![0; rank], tensor.sizes.clone());
    let rest = (size % tile != 0).then(|| {
        let left = AffineExpr::Dim(0).apply(AffineOperator::Mul, AffineExpr::Constant(-1));
        let left = left.apply(AffineOperator::Add, AffineExpr::Constant(size));
        let op =
            affine::Min::build().arguments(&[first]).map(map(1, 0, vec![left, AffineExpr::Constant(tile)]));
        g.emit_one(op, &Type::Index)
    });
    (offsets[dim], sizes[dim]) = (DYNAMIC, if rest.is_some() { DYNAMIC } else { tile });
    let (dims, lists) = (
        dims_from(&sizes),
        [(offsets, vec![first]), (sizes.clone(), Vec::from_iter(rest)), (vec![1; rank], Vec::new())],
    );
    Slice { lists, sizes, dims }
}

/// As tiling makes them: each round computes one tile of a result from that tile of two tensors.
pub fn tiled_loop(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.has_linalg())?;
    let dest = g.tensor_that(|it| !it.is_float() && it.can_be_sliced())?;
    let (other, dim, tile) = (g.tensor_like(&dest), g.below(dest.sizes.len()), g.within(1..=3));
    let (ty, is_parallel) = (g.type_of(dest.value), g.one_in(2));
    let arguments = g.fresh(&[Type::Index, ty.clone()]);
    let carried = dest.with(arguments[1], &dest.sizes);
    let compute = |g: &mut Generator| {
        let slice = tile_at(g, &dest, dim, arguments[0], tile);
        let [input, output] = [&other, &carried].map(|it| slice.extract(g, it));
        (g.pointwise_generic(&input, &output), slice)
    };
    let range = Range { first: 0, end: dest.sizes[dim], step: tile };
    let op = if is_parallel {
        let body = g.region(&arguments, false, |g| {
            let (result, slice) = compute(g);
            let insertions =
                g.region(&[], false, |g| slice.insert_in_parallel(g, result.value, carried.value));
            g.emit(scf::InParallel::build().body(insertions), &[]);
        });
        let op = scf::Forall::build().outputs(&[dest.value]).static_lower_bound(vec![range.first]);
        op.static_upper_bound(vec![range.end]).static_step(vec![range.step]).body(body).finish()
    } else {
        let bounds = [range.first, range.end, range.step].map(|bound| g.literal(bound, &Type::Index));
        let body = g.yielding(&arguments, |g| {
            let (result, slice) = compute(g);
            vec![slice.insert(g, &result, &carried).value]
        });
        for_op(bounds, &[dest.value], body).finish()
    };
    let value = g.emit_one(op, &ty);
    g.define_tensor(Tensor { value, ..dest })
}
