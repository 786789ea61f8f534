//! Loops and layouts as tiling leaves them.

use mlir_hunt_ir::AffineExpr::{Constant, Dim};
use mlir_hunt_ir::AffineOperator::{Add, FloorDiv, Mod, Mul};
use mlir_hunt_ir::{Attribute, Type};
use mlir_hunt_ops::affine;

use super::map;
use crate::Generator;
use crate::base::Loops;
use crate::dialects::memref::{allocation, fixed_type};

/// A loop over strips, and in it a loop over one strip, of which the last may be short.
pub fn strip_mined(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.repetitions <= 8)?;
    let (first, end, width) = (g.pick(&[0, 0, 1]), g.within(0..=9), g.within(2..=4));
    // A near miss has strips that overlap, or gaps between them.
    let step = width + g.pick(&[0, 0, 0, 0, 1, -1]);
    let ([zero, one, first, step], end) =
        ([0, 1, first, step].map(|it| g.literal(it, &Type::Index)), g.known(end, &Type::Index));
    // Some passes take only loops that carry nothing.
    let cell = g.one_in(2).then(|| g.emit_one(allocation(false, &[]), &fixed_type(&[], &Type::Index, None)));
    cell.into_iter().for_each(|cell| g.store(one, cell, &[]));
    let mut total =
        g.emit_loop([first, end, step], cell.is_none().then_some(one).as_slice(), |g, strip, total| {
            let rest = Dim(1).apply(Add, Dim(0).apply(Mul, Constant(-1)));
            let op =
                affine::Min::build().arguments(&[strip, end]).map(map(2, 0, vec![Constant(width), rest]));
            let length = g.emit_one(op, &Type::Index);
            g.emit_loop([zero, length, one], total, |g, offset, total| {
                let op = affine::Apply::build().map_operands(&[strip, offset]).map(map(
                    2,
                    0,
                    vec![Dim(0).apply(Add, Dim(1))],
                ));
                let index = g.emit_one(op, &Type::Index);
                let Some(cell) = cell else { return vec![g.mix(total[0], index)] };
                let old = g.load(cell, &[]);
                let new = g.mix(old, index);
                g.store(new, cell, &[]);
                Vec::new()
            })
        });
    if let Some(cell) = cell {
        total.push(g.load(cell, &[]));
        g.dealloc(cell);
    }
    g.define_all(&total)
}

/// A buffer that is stored tile by tile. Each element is written, and one is read.
pub fn tiled_layout(g: &mut Generator) -> Option<()> {
    let (size, tile) = (g.within(1..=7), Constant(g.within(2..=4)));
    let mut parts = [FloorDiv, Mod].map(|operator| Dim(0).apply(operator, tile.clone()));
    parts.rotate_left(g.below(2));
    let ty = fixed_type(&[size], &Type::Index, Some(Attribute::AffineMap(map(1, 0, parts.into()).into())));
    let (buffer, counter) = (g.emit_one(allocation(false, &[]), &ty), g.fresh(&[Type::Index]));
    let body = g.region(&counter, false, |g| {
        g.emit(
            affine::Store::build().value(counter[0]).memref(buffer).indices(&counter).map(map(
                1,
                0,
                vec![Dim(0)],
            )),
            &[],
        );
        g.effect(affine::Yield::NAME, &[]);
    });
    let [lower, upper, place] = [0, size, g.within(0..=size - 1)].map(|it| map(0, 0, vec![Constant(it)]));
    g.emit(affine::For::build().lower_bound_map(lower).upper_bound_map(upper).step(1).body(body), &[]);
    let element = g.emit_one(affine::Load::build().memref(buffer).map(place), &Type::Index);
    g.dealloc(buffer);
    g.define(element)
}
