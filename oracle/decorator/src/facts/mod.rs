//! What can be proved of a value from the few ops that lead to it.

use mlir_hunt_ir::{Attribute, FloatKind, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

const DEPTH: u32 = 6;
const SIGNED_LESS_THAN: i64 = 2;

/// The least and the greatest value, read as signed.
pub type Range = (i128, i128);

/// Where an object comes from. Two that differ never overlap while both live.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object<'m> {
    Global(&'m str),
    Allocation(Value),
}

pub struct Facts<'m> {
    pub module: &'m Module,
    definers: FxHashMap<Value, &'m Op>,
    /// For the result of an op: that where the op runs, the first value is less than the second.
    guards: FxHashMap<Value, (Value, Value)>,
}

pub fn whole_range(width: u32) -> Range {
    (-1 << (width - 1), (1 << (width - 1)) - 1)
}

pub fn is_within(inner: Range, outer: Range) -> bool {
    outer.0 <= inner.0 && inner.1 <= outer.1
}

impl<'m> Facts<'m> {
    pub fn of(module: &'m Module) -> Self {
        let definers =
            module.ops().flat_map(|op| op.results.iter().map(move |&result| (result, op))).collect();
        let mut facts = Self { module, definers, guards: FxHashMap::default() };
        for region in module.body().iter().flat_map(|op| &op.regions) {
            let mut ways_in = vec![Vec::new(); region.blocks.len()];
            for branch in region.blocks.iter().filter_map(|block| block.ops.last()) {
                branch
                    .successors
                    .iter()
                    .enumerate()
                    .for_each(|(way, &block)| ways_in[block].push((branch, way)));
            }
            for (block, ways_in) in region.blocks.iter().zip(ways_in) {
                if let [(branch, 0)] = ways_in[..]
                    && branch.is("llvm.cond_br")
                    && let Some(test) =
                        facts.definers.get(&branch.operands[0]).filter(|it| it.is("llvm.icmp"))
                    && test.attribute("predicate").and_then(Attribute::as_integer) == Some(SIGNED_LESS_THAN)
                {
                    let guard = (test.operands[0], test.operands[1]);
                    facts
                        .guards
                        .extend(block.ops.iter().flat_map(|op| &op.results).map(|&result| (result, guard)));
                }
            }
        }
        facts
    }

    /// Of a scalar integer.
    pub fn width(&self, value: Value) -> Option<u32> {
        if let Type::Integer(width @ 1..=64, _) = self.module.type_of(value) { Some(*width) } else { None }
    }

    pub fn range(&self, value: Value) -> Option<Range> {
        self.range_within(value, DEPTH)
    }

    fn range_within(&self, value: Value, depth: u32) -> Option<Range> {
        let whole = whole_range(self.width(value)?);
        let known = self
            .definers
            .get(&value)
            .filter(|_| depth > 0)
            .and_then(|op| self.unwrapped_within(op, depth - 1));
        Some(known.filter(|&range| is_within(range, whole)).unwrap_or(whole))
    }

    /// What the op would give if its result were wide enough.
    pub fn unwrapped(&self, op: &Op) -> Option<Range> {
        self.unwrapped_within(op, DEPTH)
    }

    fn unwrapped_within(&self, op: &Op, depth: u32) -> Option<Range> {
        let operand = |position: usize| {
            let value = *op.operands.get(position)?;
            let (least, most) = self.range_within(value, depth)?;
            let bound = self.guards.get(op.results.first()?).filter(|(less, _)| *less == value);
            let below = bound
                .and_then(|&(_, bound)| self.range_within(bound, depth))
                .map_or(most, |bound| bound.1 - 1);
            Some((least, most.min(below).max(least)))
        };
        let natural = |position| operand(position).filter(|range| range.0 >= 0);
        match &*op.name {
            "llvm.mlir.constant" => {
                op.attribute("value")?.as_integer().map(|value| (value.into(), value.into()))
            }
            "llvm.sext" | "llvm.trunc" => operand(0),
            "llvm.zext" => natural(0).or(Some((0, (1 << self.width(op.operands[0])?) - 1))),
            "llvm.and" => [natural(0), natural(1)].into_iter().flatten().map(|range| (0, range.1)).min(),
            "llvm.urem" => natural(1).filter(|divisor| divisor.0 > 0).map(|divisor| (0, divisor.1 - 1)),
            "llvm.select" => operand(1).zip(operand(2)).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))),
            "llvm.add" => operand(0).zip(operand(1)).map(|(a, b)| (a.0 + b.0, a.1 + b.1)),
            "llvm.sub" => operand(0).zip(operand(1)).map(|(a, b)| (a.0 - b.1, a.1 - b.0)),
            "llvm.mul" => {
                let (a, b) = operand(0).zip(operand(1))?;
                let corners = [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1];
                corners.into_iter().min().zip(corners.into_iter().max())
            }
            _ => None,
        }
    }

    /// Whether a scalar `f32` or `f64` is neither infinite nor a NaN.
    pub fn is_finite(&self, value: Value) -> bool {
        self.magnitude(value, DEPTH).is_some()
    }

    /// A bound, to within rounding, that is far below the largest `f32`.
    fn magnitude(&self, value: Value, depth: u32) -> Option<f64> {
        let is_wide = matches!(self.module.type_of(value), Type::Float(FloatKind::F32 | FloatKind::F64));
        let op = self.definers.get(&value).filter(|_| is_wide && depth > 0)?;
        let operand = |position: usize| self.magnitude(op.operands[position], depth - 1);
        let bound = match (&*op.name, op.attribute("value")) {
            ("llvm.mlir.constant", Some(&Attribute::Float(bits, kind))) => kind.decode(bits).abs(),
            ("llvm.sitofp" | "llvm.uitofp", _) => f64::from(self.width(op.operands[0])?).exp2(),
            ("llvm.fneg" | "llvm.fpext", _) => operand(0)?,
            ("llvm.fadd" | "llvm.fsub", _) => operand(0)? + operand(1)?,
            ("llvm.fmul", _) => operand(0)? * operand(1)?,
            _ => return None,
        };
        (bound < 1e36).then_some(bound)
    }

    /// What a load or a store accesses, and as which type.
    pub fn access(&self, op: &Op) -> Option<(Object<'m>, &'m Type)> {
        let (pointer, value) = match &*op.name {
            "llvm.load" => (op.operands[0], op.results[0]),
            "llvm.store" => (op.operands[1], op.operands[0]),
            _ => return None,
        };
        Some((self.object(pointer)?, self.module.type_of(value)))
    }

    fn object(&self, mut pointer: Value) -> Option<Object<'m>> {
        loop {
            let op = *self.definers.get(&pointer)?;
            pointer = match &*op.name {
                "llvm.mlir.addressof" => return op.attribute("global_name")?.as_str().map(Object::Global),
                "llvm.alloca" => return Some(Object::Allocation(pointer)),
                "llvm.call" if op.attribute("callee")?.as_str() == Some("malloc") => {
                    return Some(Object::Allocation(pointer));
                }
                "llvm.getelementptr" => op.operands[0],
                "llvm.extractvalue" => {
                    self.inserted(op.operands[0], op.attribute("position")?.as_integers()?)?
                }
                _ => return None,
            };
        }
    }

    fn inserted(&self, mut aggregate: Value, position: &[i64]) -> Option<Value> {
        loop {
            let op = self.definers.get(&aggregate).filter(|op| op.is("llvm.insertvalue"))?;
            let written = op.attribute("position")?.as_integers()?;
            if position.starts_with(written) {
                return (position == written).then_some(op.operands[1]);
            }
            aggregate = op.operands[0];
        }
    }

    /// Whether the op can read or write memory, or do anything else than compute and branch.
    pub fn has_effects(&self, op: &Op) -> bool {
        const EFFECTFUL: [&str; 10] = [
            "load",
            "store",
            "call",
            "invoke",
            "call_intrinsic",
            "alloca",
            "atomicrmw",
            "cmpxchg",
            "fence",
            "inline_asm",
        ];
        let has_pointer = || {
            op.operands
                .iter()
                .chain(&op.results)
                .any(|&it| self.module.type_of(it).to_string().contains("ptr"))
        };
        match op.name.strip_prefix("llvm.") {
            Some(name) if name.starts_with("intr.") => {
                op.results.is_empty() || name.contains("coro") || has_pointer()
            }
            Some(name) => EFFECTFUL.contains(&name) || name == "unreachable",
            None => true,
        }
    }
}
