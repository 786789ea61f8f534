//! A few accesses in a row to one small buffer, as forwarding, dead-store elimination and code motion look for them. Some are
//! through an alias, in a callee, or in a region that may not run.

use mlir_hunt_ir::{Attribute, Dim, Shaped, Type, Value};
use mlir_hunt_ops::arith::AtomicRMWKind;
use mlir_hunt_ops::{arith, func, memref, scf};

use super::{allocation, fixed_type};
use crate::Generator;
use crate::base::Loops;
use crate::dialects::func::{call_op, declare};
use crate::dialects::scf::if_op;

const ELEMENT: Type = Type::I32;
const SIZE: i64 = 3;

/// An element, as an access names it.
#[derive(Clone)]
struct Place {
    memref: Value,
    indices: Vec<Value>,
}

struct Episode {
    /// The first is used most. The others may be the same element.
    places: Vec<Place>,
    /// A buffer of the same type as the first place's.
    spare: Value,
    /// What has been loaded and not used yet.
    pending: Vec<Value>,
}

pub fn episode(g: &mut Generator) -> Option<()> {
    let sizes = if g.one_in(3) { Vec::new() } else { vec![SIZE] };
    // No other production sees them, so they need no claims.
    let is_on_stack = g.context.may_use_stack && g.context.depth == 0 && g.one_in(2);
    let [buffer, spare] = [(); 2].map(|()| {
        let (buffer, contents) = (
            g.emit_one(allocation(is_on_stack, &[]), &fixed_type(&sizes, &ELEMENT, None)),
            g.table(&sizes, &ELEMENT, true),
        );
        g.copy(contents, buffer);
        buffer
    });
    let index = g.below(SIZE as usize) as i64;
    let first =
        Place { memref: buffer, indices: sizes.iter().map(|_| g.known(index, &Type::Index)).collect() };
    let mut places = vec![first.clone()];
    places.extend((0..g.below(3)).map(|_| neighbour(g, &first, index, spare)));
    let mut episode = Episode { places, spare, pending: Vec::new() };
    for _ in 0..g.within(3..=6) {
        if g.one_in(3) { episode.in_region(g) } else { episode.access(g) }
    }
    if !g.one_in(3) {
        episode.pending.push(g.load(first.memref, &first.indices));
    }
    g.scope.unused.extend(episode.pending);
    [buffer, spare].into_iter().filter(|_| !is_on_stack).for_each(|it| g.dealloc(it));
    Some(())
}

/// The same element under another name, or another that looks alike.
fn neighbour(g: &mut Generator, first: &Place, index: i64, spare: Value) -> Place {
    let Place { memref, indices } = first.clone();
    match (g.below(6), indices.is_empty()) {
        (0, _) => Place { memref: spare, indices },
        (1, false) => {
            let ty = Type::MemRef(Shaped::new([Dim::Dynamic], ELEMENT).into());
            Place { memref: g.convert(memref::Cast::NAME, &[memref], &ty), indices }
        }
        (2, false) if index > 0 => {
            let layout = Attribute::Strided { strides: vec![Some(1)], offset: Some(1) };
            let op =
                memref::SubView::build().source(memref).static_offsets(vec![1]).static_sizes(vec![SIZE - 1]);
            let view =
                g.emit_one(op.static_strides(vec![1]), &fixed_type(&[SIZE - 1], &ELEMENT, Some(layout)));
            Place { memref: view, indices: vec![g.literal(index - 1, &Type::Index)] }
        }
        (3, false) => Place { memref, indices: vec![g.hidden(index, &Type::Index)] },
        (2 | 4, false) => Place { memref, indices: vec![g.known((index + 1) % SIZE, &Type::Index)] },
        _ => {
            let condition = hidden_condition(g);
            Place { memref: g.select(condition, memref, spare), indices }
        }
    }
}

fn hidden_condition(g: &mut Generator) -> Value {
    let holds = g.within(0..=1);
    g.hidden(holds, &Type::I1)
}

impl Episode {
    fn operand(&mut self, g: &mut Generator) -> Value {
        let number = g.within(1..=99);
        match self.pending.pop_if(|_| g.one_in(2)) {
            Some(loaded) if g.one_in(2) => g.compute_with(arith::AddI::NAME, loaded, number),
            Some(loaded) => loaded,
            None => g.literal(number, &ELEMENT),
        }
    }

    fn access(&mut self, g: &mut Generator) {
        let Place { memref, indices } =
            if g.one_in(2) { self.places[0].clone() } else { g.pick(&self.places) };
        match g.below(12) {
            0..5 => {
                let value = self.operand(g);
                g.store(value, memref, &indices);
            }
            5..9 => self.pending.push(g.load(memref, &indices)),
            9 => {
                let value = self.operand(g);
                self.pending.push(g.atomic_rmw(AtomicRMWKind::Addi, value, memref, &indices));
            }
            10 => {
                let mut pair = [self.places[0].memref, self.spare];
                pair.rotate_left(g.below(2));
                g.copy(pair[0], pair[1]);
            }
            _ => self.pending.push(access_in_callee(g, &[vec![memref], indices].concat())),
        }
    }

    /// One or two accesses, which hand what they load out of their region. They may use what was loaded before it.
    fn body(&self, g: &mut Generator) -> Value {
        let earlier = self.pending.last().copied().filter(|_| g.one_in(2));
        let mut inner = Self { places: self.places.clone(), spare: self.spare, pending: Vec::new() };
        (0..g.pick(&[0, 1, 1, 1, 2])).for_each(|_| inner.access(g));
        let mut loaded = inner.pending.into_iter().chain(earlier);
        let first = loaded.next().unwrap_or_else(|| g.literal(0, &ELEMENT));
        loaded.fold(first, |total, value| g.compute(arith::SubI::NAME, &[total, value]))
    }

    fn in_region(&mut self, g: &mut Generator) {
        let result = match g.below(6) {
            0..3 => {
                let (condition, regions) =
                    (hidden_condition(g), [(); 2].map(|()| g.yielding(&[], |g| vec![self.body(g)])));
                g.emit_one(if_op(condition, regions), &ELEMENT)
            }
            3 | 4 => {
                let (trips, initial) = (g.within(0..=2), g.literal(1, &ELEMENT));
                let end =
                    if g.one_in(3) { g.literal(trips, &Type::Index) } else { g.hidden(trips, &Type::Index) };
                let (bounds, is_summed) =
                    ([g.literal(0, &Type::Index), end, g.literal(1, &Type::Index)], g.one_in(2));
                g.emit_loop(bounds, &[initial], |g, _, carried| {
                    let value = self.body(g);
                    vec![if is_summed { g.compute(arith::AddI::NAME, &[carried[0], value]) } else { value }]
                })[0]
            }
            _ => {
                let body = g.yielding(&[], |g| vec![self.body(g)]);
                g.emit_one(scf::ExecuteRegion::build().body(body), &ELEMENT)
            }
        };
        // What a region may have used is then often used nowhere else.
        self.pending.pop_if(|_| g.one_in(2));
        self.pending.push(result);
    }
}

/// It reads the element, and may write it.
fn access_in_callee(g: &mut Generator, arguments: &[Value]) -> Value {
    let (name, parameters) = (g.fresh_symbol("access"), g.fresh(&g.types_of(arguments)));
    let body = g.region(&parameters, false, |g| {
        g.isolated(|g| {
            let old = g.load(parameters[0], &parameters[1..]);
            if g.one_in(2) {
                let new = g.compute_with(arith::XOrI::NAME, old, 85);
                g.store(new, parameters[0], &parameters[1..]);
            }
            g.effect(func::Return::NAME, &[old]);
        })
    });
    declare(g, &name, body, &[ELEMENT]);
    g.emit_one(call_op(&name, arguments), &ELEMENT)
}
