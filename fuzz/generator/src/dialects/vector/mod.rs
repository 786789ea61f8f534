//! Ops on one-dimensional vectors, and on those of any rank that are read from tensors.

mod lanes;
mod shapes;
mod transfers;

use mlir_hunt_ir::{DYNAMIC, Type, Value};
use mlir_hunt_ops::vector::{self, CombiningKind};

use crate::Generator;
use crate::base::{Output, Vectors};
use crate::builder::{is_float, width_of};
use crate::dialect::Dialect;
use crate::feature::CORE_PRINTS;
use crate::ordering::{Mode, OUTPUT};
use crate::production::{Production, anywhere, on_host};

features! {
    VECTOR_TYPES = "vector-types", 3 in 8;
    VECTOR_OPS = "vector-ops", 4 in 8;
    VECTOR_MEMORY = "vector-memory", 4 in 8;
    SHAPE_LANES = "shape-lanes", 3 in 8;
    TRANSFERS = "tensor-transfers", 5 in 8;
    TRANSFER_MASKS = "tensor-transfer-masks", 5 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(VECTOR_OPS, 6, rearrange),
    anywhere(VECTOR_OPS, 5, reduce),
    anywhere(VECTOR_MEMORY, 3, transfer),
    anywhere(CORE_PRINTS, 2, print),
    on_host(SHAPE_LANES, 16, lanes::chain),
    on_host(TRANSFERS, 60, transfers::read_and_write),
    on_host(TRANSFERS, 20, transfers::update_in_loop),
    on_host(TRANSFERS, 25, shapes::chain),
];

pub const DIALECT: Dialect =
    Dialect { features: FEATURES, productions: PRODUCTIONS, derived_type, ..Dialect::EMPTY };

fn derived_type(g: &mut Generator, scalar: &Type) -> Option<Type> {
    let lanes: &[u64] = if g.spirv_target().is_some() { &[4, 2, 3] } else { &[4, 2, 1, 3, 8] };
    g.tries(VECTOR_TYPES, 2).then(|| Type::vector(g.pick(lanes), scalar.clone()))
}

impl Vectors for Generator<'_, '_> {
    fn broadcast(&mut self, scalar: Value, ty: &Type) -> Value {
        self.emit_one(vector::Broadcast::build().source(scalar), ty)
    }

    fn sum_of_lanes(&mut self, vector: Value) -> Value {
        let element = self.type_of(vector).element().clone();
        self.emit_one(vector::Reduction::build().kind(CombiningKind::Add).vector(vector), &element)
    }
}

impl Output for Generator<'_, '_> {
    fn emit_print(&mut self, value: Value) {
        self.emit(vector::Print::build().source(Some(value)), &[]);
    }
}

fn print(g: &mut Generator) -> Option<()> {
    let value = *g.scope.unused.last()?;
    g.claim(OUTPUT, Mode::Write).map(|()| g.print(value))
}

fn lanes_of(ty: &Type) -> Option<i64> {
    Some(ty.shaped()?.element_count()? as i64)
}

/// The static position, and the dynamic one.
fn some_lane(g: &mut Generator, lanes: i64) -> (Vec<i64>, Vec<Value>) {
    if g.one_in(3) {
        (vec![DYNAMIC], vec![g.index_below(lanes)])
    } else {
        (vec![g.within(0..=lanes - 1)], Vec::new())
    }
}

fn rearrange(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| lanes_of(ty).is_some())?;
    let (lanes, element) = (lanes_of(&ty)?, ty.element().clone());
    let (op, result_type) = match g.below(5) {
        0 => {
            let (op, (fixed, dynamic)) = (vector::Extract::build().source(g.value(&ty)), some_lane(g, lanes));
            (op.static_position(fixed).dynamic_position(&dynamic).finish(), element)
        }
        1 => {
            let op = vector::Insert::build().value_to_store(g.value(&element)).dest(g.value(&ty));
            let (fixed, dynamic) = some_lane(g, lanes);
            (op.static_position(fixed).dynamic_position(&dynamic).finish(), ty)
        }
        2 => {
            let mask: Vec<i64> = (0..lanes).map(|_| g.within(0..=2 * lanes - 1)).collect();
            let [v1, v2] = g.pair(&ty);
            (vector::Shuffle::build().v1(v1).v2(v2).mask(mask).finish(), ty)
        }
        4 => {
            let ([lhs, rhs], both) = (g.pair(&ty), Type::vector(2 * lanes as u64, element));
            let zipped = g.emit_one(vector::Interleave::build().lhs(lhs).rhs(rhs), &both);
            let halves = g.emit(vector::Deinterleave::build().source(zipped), &[ty.clone(), ty]);
            let half = g.pick(&halves);
            return g.define(half);
        }
        _ => (vector::FromElements::build().elements(&g.values(&vec![element; lanes as usize])).finish(), ty),
    };
    let result = g.emit_one(op, &result_type);
    g.define(result)
}

/// Often one vector in several ways, which only an attribute tells apart.
fn reduce(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| lanes_of(ty).is_some())?;
    use CombiningKind::*;
    let kinds: &[CombiningKind] = if is_float(&ty) {
        &[Maximumf, Minimumf]
    } else if g.spirv_target().is_some() {
        &[Add, Mul, Maxsi, Maxui, Minsi, Minui]
    } else {
        &[Add, Mul, And, Or, Xor, Maxsi, Maxui, Minsi, Minui]
    };
    let (reduced, initial) = (g.value(&ty), g.one_in(2).then(|| g.value(ty.element())));
    (0..g.within(1..=4)).try_for_each(|_| {
        let op = vector::Reduction::build().kind(g.pick(kinds)).vector(reduced).acc(initial);
        let result = g.emit_one(op, ty.element());
        g.define(result)
    })
}

fn transfer(g: &mut Generator) -> Option<()> {
    let mode = g.pick(&[Mode::Read, Mode::Write]);
    let buffer = g.buffer_for(mode, |buffer| {
        buffer.strides.last() == Some(&Some(1)) && matches!(width_of(&buffer.element), 8 | 16 | 32 | 64)
    })?;
    let (&row, outer) = buffer.sizes.split_last()?;
    let lanes = g.within(1..=row.min(4));
    let indices: Vec<Value> =
        outer.iter().chain(&[row - lanes + 1]).map(|&bound| g.index_below(bound)).collect();
    let ty = Type::vector(lanes as u64, buffer.element);
    if mode == Mode::Read {
        let loaded = g.emit_one(vector::Load::build().base(buffer.value).indices(&indices), &ty);
        return g.define(loaded);
    }
    let value = g.value(&ty);
    g.emit(vector::Store::build().value_to_store(value).base(buffer.value).indices(&indices), &[]);
    Some(())
}
