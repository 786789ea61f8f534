//! What stands between the accesses of a [nest](super::nests), and touches its arrays in a way that is easy to overlook.

use mlir_hunt_ir::AffineExpr::{Constant, Dim};
use mlir_hunt_ir::AffineOperator::{Add, Mod};
use mlir_hunt_ir::{IntegerSet, Region, Shaped, Type};
use mlir_hunt_ops::arith::{self, CmpIPredicate};
use mlir_hunt_ops::{affine, func, memref, vector};

use super::map;
use super::nests::{Element, Kind, Nest, SIZE};
use crate::Generator;
use crate::base::Vectors;
use crate::dialects::func::{call_op, declare};

const OBSTACLES: &[fn(&mut Generator, &mut Nest, Element)] =
    &[call, plain_update, through_alias, wide_access, guard];

pub fn any(g: &mut Generator, nest: &mut Nest) {
    let element = nest.written.clone().filter(|_| !g.one_in(3)).unwrap_or_else(|| nest.element(g, false));
    g.pick(OBSTACLES)(g, nest, element);
}

fn increment(g: &mut Generator, array: mlir_hunt_ir::Value, indices: &[mlir_hunt_ir::Value]) {
    let old = g.load(array, indices);
    let new = g.compute_with(arith::AddI::NAME, old, 7);
    g.store(new, array, indices);
}

fn call(g: &mut Generator, nest: &mut Nest, element: Element) {
    let element =
        if g.one_in(2) { Element { array: element.array, ..nest.element(g, false) } } else { element };
    let arguments = [vec![element.array.value], nest.indices_of(g, &element)].concat();
    let (name, parameters) = (g.fresh_symbol("update"), g.fresh(&g.types_of(&arguments)));
    let body = g.region(&parameters, false, |g| {
        g.isolated(|g| increment(g, parameters[0], &parameters[1..]));
        g.effect(func::Return::NAME, &[]);
    });
    declare(g, &name, body, &[]);
    g.emit(call_op(&name, &arguments), &[]);
}

fn plain_update(g: &mut Generator, nest: &mut Nest, element: Element) {
    let indices = nest.indices_of(g, &element);
    increment(g, element.array.value, &indices);
}

fn through_alias(g: &mut Generator, nest: &mut Nest, mut element: Element) {
    let dims = vec![mlir_hunt_ir::Dim::Dynamic; element.subscripts.len()];
    let ty = Type::MemRef(Shaped::new(dims, element.array.element.clone()).into());
    element.array.value = g.convert(memref::Cast::NAME, &[element.array.value], &ty);
    let old = nest.load(g, &element);
    let new = g.compute_with(arith::XOrI::NAME, old, 85);
    nest.store(g, new, &element);
}

/// Writes the element and its neighbour.
fn wide_access(g: &mut Generator, nest: &mut Nest, element: Element) {
    if element.subscripts.last().is_none_or(|&last| nest.greatest(last) + 1 >= SIZE) {
        return;
    }
    let (array, scalar) = (element.array.value, nest.leaf(g, &element.array.element));
    let pair = g.broadcast(scalar, &Type::vector(2, element.array.element.clone()));
    if nest.kind == Kind::Affine {
        let op = affine::VectorStore::build().value(pair).memref(array).indices(&nest.counters);
        g.emit(op.map(nest.map_of(&element)), &[]);
    } else {
        let indices = nest.indices_of(g, &element);
        g.emit(vector::Store::build().value_to_store(pair).base(array).indices(&indices), &[]);
    }
    *nest.written = Some(element);
}

/// A statement that only some iterations run.
fn guard(g: &mut Generator, nest: &mut Nest, _: Element) {
    let Some(&counter) = nest.counters.last() else { return };
    let bound = g.within(1..=3);
    if nest.kind != Kind::Affine {
        let condition = g.compare_with(CmpIPredicate::Sge, counter, bound);
        g.guarded(condition, &[], |g| {
            nest.statement(g);
            Vec::new()
        });
        return;
    }
    let is_equality = g.one_in(3);
    let test = if is_equality { Dim(0).apply(Mod, Constant(2)) } else { Dim(0).apply(Add, Constant(-bound)) };
    let then = g.region(&[], false, |g| {
        nest.statement(g);
        g.effect(affine::Yield::NAME, &[]);
    });
    let set = IntegerSet { map: map(1, 0, vec![test]), is_equality: vec![is_equality] };
    let op = affine::If::build().condition(set).arguments(&[counter]);
    g.emit(op.then_region(then).else_region(Region::default()), &[]);
}
