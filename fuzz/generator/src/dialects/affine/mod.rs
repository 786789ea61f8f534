//! Affine maps, loops and accesses. Their operands are small, because an overflow in a map has no one meaning.

mod nests;
mod obstacles;
mod tiles;

use mlir_hunt_ir::AffineExpr::{self, Constant, Dim, Symbol};
use mlir_hunt_ir::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use mlir_hunt_ir::{AffineMap, IntegerSet, Type, Value};
use mlir_hunt_ops::{affine, arith};

use self::nests::Kind;
use crate::Generator;
use crate::dialect::Dialect;
use crate::dialects::scf::then_and_else;
use crate::operands::Range;
use crate::ordering::Mode;
use crate::production::{Production, anywhere, on_host};

features! {
    AFFINE_MAPS = "affine-maps", 4 in 8;
    AFFINE_FOR = "affine-for", 4 in 8;
    NEST_AFFINE = "nest-affine", 7 in 8;
    NEST_SEQUENTIAL = "nest-sequential", 2 in 8;
    NEST_PARALLEL = "nest-parallel", 3 in 8;
    NEST_LAYOUTS = "nest-layouts", 2 in 8;
    NEST_STRIPS = "nest-strips", 3 in 8;
    /// Accesses that an analysis of dependences may overlook.
    NEST_OBSTACLES = "nest-obstacles", 4 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(AFFINE_MAPS, 3, apply),
    anywhere(AFFINE_FOR, 4, for_loop),
    anywhere(AFFINE_FOR, 8, access),
    anywhere(AFFINE_FOR, 5, conditional),
    on_host(NEST_AFFINE, 5, |g| nests::neighbours(g, Kind::Affine)),
    on_host(NEST_SEQUENTIAL, 3, |g| nests::neighbours(g, Kind::Sequential)),
    on_host(NEST_PARALLEL, 4, |g| nests::neighbours(g, Kind::Parallel)),
    on_host(NEST_LAYOUTS, 2, tiles::tiled_layout),
    on_host(NEST_STRIPS, 4, tiles::strip_mined),
];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

/// The induction variables that an affine op may take as dimensions, with their ranges.
pub type ScopeState = Vec<(Value, Range)>;

pub fn map(dims: usize, symbols: usize, results: Vec<AffineExpr>) -> AffineMap {
    AffineMap { dims, symbols, results }
}

/// From so many loops to these of them.
pub fn projection(loops: usize, dims: &[usize]) -> AffineMap {
    map(loops, 0, dims.iter().copied().map(AffineExpr::Dim).collect())
}

fn expression(g: &mut Generator, inputs: &[AffineExpr], depth: usize) -> AffineExpr {
    if depth == 0 || g.one_in(4) {
        return if inputs.is_empty() || g.one_in(6) { Constant(g.within(-4..=9)) } else { g.pick(inputs) };
    }
    let (left, operator) =
        (expression(g, inputs, depth - 1), g.pick(&[Add, Add, Mul, Mod, FloorDiv, CeilDiv]));
    let right = match operator {
        Add => expression(g, inputs, depth - 1),
        Mul => Constant(g.pick(&[2, -1, 3, 4, -2, 6])),
        _ => Constant(g.pick(&[2, 3, 4, 1, 6, 8])),
    };
    left.apply(operator, right)
}

fn small_index(g: &mut Generator) -> Value {
    let counters = g
        .scope
        .counters
        .iter()
        .map(|&(counter, _)| counter)
        .filter(|&counter| *g.module.type_of(counter) == Type::Index)
        .collect();
    g.pick_recent(counters).filter(|_| !g.one_in(3)).unwrap_or_else(|| {
        let any = g.value(&Type::Index);
        g.compute_with(arith::RemSI::NAME, any, 23)
    })
}

/// A chain, so that maps are composed.
fn apply(g: &mut Generator) -> Option<()> {
    let mut operands: Vec<Value> = (0..g.within(1..=2)).map(|_| small_index(g)).collect();
    for _ in 0..g.within(1..=2) {
        let name = g.pick(&[affine::Apply::NAME, affine::Apply::NAME, affine::Min::NAME, affine::Max::NAME]);
        let inputs: Vec<AffineExpr> = (0..operands.len()).map(Dim).collect();
        let results = (0..if name == affine::Apply::NAME { 1 } else { g.within(1..=3) })
            .map(|_| expression(g, &inputs, 3))
            .collect();
        let map = map(inputs.len(), 0, results);
        let op = if name == affine::Apply::NAME {
            affine::Apply::build().map(map).map_operands(&operands).finish()
        } else {
            affine::Extreme::build(name).map(map).arguments(&operands).finish()
        };
        operands[0] = g.emit_one(op, &Type::Index);
    }
    g.define(operands[0])
}

fn for_loop(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let types = g.result_types();
    let initial = g.values(&types);
    let op = g.in_context(|g| {
        let range = g.range(true);
        // Only what is defined at the top of a function may be a symbol.
        let symbol = (g.context.depth == 0 && g.one_in(2)).then(|| g.known(range.end, &Type::Index));
        let outer = g.scope.of.affine.last().map(|&(counter, _)| counter).filter(|_| g.one_in(3));
        let mut ends = vec![if symbol.is_some() { Symbol(0) } else { Constant(range.end) }];
        ends.extend(outer.map(|_| expression(g, &[Dim(0)], 1)));
        let arguments = g.fresh(&[&[Type::Index], &types[..]].concat());
        let body = g.region(&arguments, false, |g| {
            g.controlled(true, |g| {
                g.define_counter(arguments[0], range);
                g.scope.of.affine.push((arguments[0], range));
                g.define_all(&arguments[1..]);
                let yielded = g.fill_and_yield(&types);
                g.effect(affine::Yield::NAME, &yielded);
            })
        });
        affine::For::build()
            .lower_bound_map(map(0, 0, vec![Constant(range.first)]))
            .upper_bound_map(map(outer.as_slice().len(), symbol.as_slice().len(), ends))
            .upper_bound_operands(&[outer.as_slice(), symbol.as_slice()].concat())
            .step(range.step)
            .inits(&initial)
            .body(body)
    });
    let results = g.emit(op, &types);
    g.define_all(&results)
}

fn conditional(g: &mut Generator) -> Option<()> {
    let counters: Vec<Value> = g.scope.of.affine.iter().map(|&(counter, _)| counter).collect();
    g.may_nest().filter(|()| !counters.is_empty())?;
    let inputs: Vec<AffineExpr> = (0..counters.len()).map(Dim).collect();
    let (results, is_equality) =
        (0..g.within(1..=2)).map(|_| (expression(g, &inputs, 2), g.one_in(3))).unzip();
    let set = IntegerSet { map: AffineMap { dims: counters.len(), symbols: 0, results }, is_equality };
    let ([then, otherwise], types) = then_and_else(g, affine::Yield::NAME);
    let op = affine::If::build().condition(set).arguments(&counters).then_region(then).else_region(otherwise);
    let results = g.emit(op, &types);
    g.define_all(&results)
}

fn access(g: &mut Generator) -> Option<()> {
    let (counters, ranges): (Vec<Value>, Vec<_>) = g.scope.of.affine.iter().copied().unzip();
    let mode = Some(g.pick(&[Mode::Read, Mode::Write])).filter(|_| !counters.is_empty())?;
    let buffer = g.buffer_for(mode, |_| true)?;
    let inputs: Vec<AffineExpr> = (0..counters.len()).map(Dim).collect();
    let mut subscript = |&size: &i64| match ranges
        .iter()
        .rposition(|range| range.first >= 0 && range.end <= size)
    {
        Some(counter) if g.one_in(3) => Dim(counter).apply(Mul, Constant(-1)).apply(Add, Constant(size - 1)),
        Some(counter) if g.one_in(2) => Dim(counter),
        _ => expression(g, &inputs, 1).apply(Mod, Constant(size)),
    };
    let subscripts = map(counters.len(), 0, buffer.sizes.iter().map(&mut subscript).collect());
    if mode == Mode::Read {
        let op = affine::Load::build().memref(buffer.value).indices(&counters).map(subscripts);
        let loaded = g.emit_one(op, &buffer.element);
        return g.define(loaded);
    }
    let op = affine::Store::build().value(g.value(&buffer.element)).memref(buffer.value);
    g.emit(op.indices(&counters).map(subscripts), &[]);
    Some(())
}
