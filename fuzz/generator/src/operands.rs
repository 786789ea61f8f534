//! Finds or makes operands: types, constants, values and ranges, with a taste for edges.

use mlir_hunt_ir::{Attribute, FloatKind, Shaped, Type, Value};

use crate::Generator;
use crate::base::{Arithmetic, Globals, Vectors};
use crate::builder::{is_float, width_of};
use crate::dialect::dialects;
use crate::feature::{
    CORE_EMPTY_RANGES, CORE_FLOATS, CORE_HALF_FLOATS, CORE_HIDDEN_INPUTS, CORE_NARROW_INTEGERS,
    CORE_NEGATIVE_RANGES, CORE_ODD_INTEGERS, CORE_REPEATED_OPERANDS, CORE_REVERSED_RANGES,
    CORE_STRIDED_RANGES,
};

/// How often any one op may run. It bounds the product of the trip counts around it.
pub const MAX_REPETITIONS: i64 = 96;

/// The bounds of a loop. They are small enough for any integer type of 8 bits or more.
#[derive(Clone, Copy)]
pub struct Range {
    pub first: i64,
    pub end: i64,
    pub step: i64,
}

impl Range {
    pub fn count(self) -> i64 {
        ((self.end - self.first).max(0) + self.step - 1) / self.step
    }
}

impl Generator<'_, '_> {
    pub fn choose_palette(&mut self) {
        self.palette = vec![self.pick(&[Type::I32, Type::Index, Type::I64])];
        for _ in 0..self.within(1..=3) {
            let scalar = self.scalar_type();
            for dialect in dialects() {
                let derived = (dialect.derived_type)(self, &scalar);
                self.palette.extend(derived);
            }
            self.palette.push(scalar);
        }
    }

    fn scalar_type(&mut self) -> Type {
        if self.tries(CORE_HALF_FLOATS, 4) {
            Type::Float(self.pick(&[FloatKind::F16, FloatKind::BF16]))
        } else if self.tries(CORE_FLOATS, 2) {
            Type::Float(self.pick(&[FloatKind::F32, FloatKind::F64]))
        } else if self.tries(CORE_ODD_INTEGERS, 2) {
            Type::int(self.within(2..=63) as u32)
        } else if self.tries(CORE_NARROW_INTEGERS, 2) {
            Type::int(self.pick(&[8, 16, 1]))
        } else {
            self.pick(&[Type::I32, Type::Index, Type::I64])
        }
    }

    pub fn type_where(&mut self, fits: impl Fn(&Type) -> bool) -> Option<Type> {
        let fitting: Vec<Type> = self.palette.iter().filter(|ty| fits(ty)).cloned().collect();
        (!fitting.is_empty()).then(|| self.pick(&fitting))
    }

    pub fn any_type(&mut self) -> Type {
        self.pick(&self.palette.clone())
    }

    /// Of integers or of a vector of them.
    pub fn integer_type(&mut self) -> Type {
        self.type_where(|ty| !is_float(ty)).unwrap_or(Type::I32)
    }

    /// The bits of one element, often at a boundary.
    pub fn interesting_bits(&mut self, ty: &Type) -> u64 {
        let width = width_of(ty);
        let random = self.one_in(6).then(|| self.gene.bits());
        let edge = self.one_in(2).then(|| ty.element().edge_bits(&mut |bound| self.below(bound))).flatten();
        let small = self.within(-3..=8);
        match *ty.element() {
            // All NaNs become one.
            Type::Float(kind) => kind.encode(
                random
                    .map(|bits| bits >> (64 - width))
                    .or(edge)
                    .map_or(small as f64, |bits| kind.decode(bits)),
            ),
            _ => random.or(edge).unwrap_or(small as u64) & u64::MAX >> (64 - width),
        }
    }

    pub fn constant(&mut self, attribute: Attribute, ty: &Type) -> Value {
        if let Some(&(_, value)) =
            self.scope.constants.iter().rev().take(32).find(|(known, _)| *known == attribute)
        {
            return value;
        }
        let value = self.emit_constant(attribute.clone(), ty);
        self.scope.constants.push((attribute, value));
        value
    }

    /// A scalar or a splat with these bits.
    pub fn literal(&mut self, bits: i64, ty: &Type) -> Value {
        self.constant(
            Attribute::from_bits(bits as u64, ty).expect("programs compute with scalars and vectors of them"),
            ty,
        )
    }

    /// A known scalar that is sometimes hidden from constant folding, in a global that others could write.
    pub fn known(&mut self, bits: i64, ty: &Type) -> Value {
        if ty.shaped().is_some() || self.context.is_on_device || !self.tries(CORE_HIDDEN_INPUTS, 4) {
            return self.literal(bits, ty);
        }
        self.hidden(bits, ty)
    }

    /// One that always is, for the host.
    pub fn hidden(&mut self, bits: i64, ty: &Type) -> Value {
        let name = self.fresh_symbol("input");
        self.add_scalar_global(&name, bits as u64 & u64::MAX >> (64 - width_of(ty)), ty);
        self.load_global(&name, ty)
    }

    pub fn new_input(&mut self, ty: &Type) -> Value {
        let Some(lanes) = ty.shaped().and_then(Shaped::element_count) else {
            let bits = self.interesting_bits(ty);
            return self.known(bits as i64, ty);
        };
        if self.one_in(3) {
            let scalar = self.value(ty.element());
            return self.broadcast(scalar, ty);
        }
        let elements = (0..lanes).map(|_| self.interesting_bits(ty)).collect();
        self.constant(Attribute::Dense(elements, ty.clone()), ty)
    }

    /// Any value of this type: best one that nothing uses yet.
    pub fn value(&mut self, ty: &Type) -> Value {
        /// Looking further back would make large programs quadratic.
        const REACH: usize = 48;
        let [unused, visible] = [&self.scope.unused, &self.scope.values]
            .map(|values| values[values.len().saturating_sub(REACH)..].to_vec());
        let candidates =
            if self.one_in(4) { visible.clone() } else { [&visible[..], &unused, &unused].concat() };
        let of_type: Vec<Value> =
            candidates.iter().copied().filter(|&value| self.module.type_of(value) == ty).collect();
        let is_integer = |ty: &Type| matches!(ty, Type::Integer(..) | Type::Index);
        let convertible = candidates
            .into_iter()
            .filter(|&value| is_integer(ty) && is_integer(self.module.type_of(value)))
            .collect();
        if self.one_in(5) {
            self.new_input(ty)
        } else if let Some(value) = self.pick_recent(of_type) {
            value
        } else if let Some(other) = self.pick_recent(convertible) {
            let is_signed = self.one_in(2);
            self.resize(other, ty, is_signed)
        } else {
            self.new_input(ty)
        }
    }

    /// A value for each type. Sometimes one stands twice.
    pub fn values(&mut self, types: &[Type]) -> Vec<Value> {
        let mut values: Vec<Value> = Vec::new();
        for ty in types {
            let earlier = values.iter().copied().rfind(|&value| self.module.type_of(value) == ty);
            let repeated = earlier.filter(|_| self.tries(CORE_REPEATED_OPERANDS, 4));
            values.push(repeated.unwrap_or_else(|| self.value(ty)));
        }
        values
    }

    pub fn pair(&mut self, ty: &Type) -> [Value; 2] {
        let values = self.values(&[ty.clone(), ty.clone()]);
        [values[0], values[1]]
    }

    pub fn condition(&mut self) -> Value {
        if self.one_in(4) {
            return self.value(&Type::I1);
        }
        let ty = self.type_where(|ty| ty.shaped().is_none()).unwrap_or(Type::I32);
        self.comparison(&ty)
    }

    pub fn comparison(&mut self, ty: &Type) -> Value {
        let [a, b] = self.pair(ty);
        self.compare_somehow(a, b)
    }

    /// An index from 0 up to `bound`, which is positive.
    pub fn index_below(&mut self, bound: i64) -> Value {
        let fits = |&(value, range): &(Value, Range)| {
            (range.first >= 0 && range.end <= bound && *self.module.type_of(value) == Type::Index)
                .then_some(value)
        };
        let counters = self.scope.counters.iter().filter_map(fits).collect();
        if let Some(counter) = self.pick_recent(counters).filter(|_| !self.one_in(4)) {
            counter
        } else if self.one_in(3) {
            let any = self.value(&Type::Index);
            self.unsigned_remainder(any, bound)
        } else {
            let index = self.within(0..=bound - 1);
            self.known(index, &Type::Index)
        }
    }

    /// A range for a loop at this place. It charges the context for the repetitions.
    pub fn range(&mut self, may_be_negative: bool) -> Range {
        let longest = self.pick(&[4, 4, 2, 9, 17]).min(MAX_REPETITIONS / self.context.repetitions).max(1);
        let step = if self.tries(CORE_STRIDED_RANGES, 2) { self.within(2..=5) } else { 1 };
        let first = if may_be_negative && self.tries(CORE_NEGATIVE_RANGES, 3) {
            self.within(-9..=-1)
        } else {
            self.pick(&[0, 0, 0, 1, 5])
        };
        let length = if self.tries(CORE_EMPTY_RANGES, 6) {
            0
        } else if (may_be_negative || first > 0) && self.tries(CORE_REVERSED_RANGES, 4) {
            -self.within(1..=if may_be_negative { 7 } else { first })
        } else {
            self.within(1..=longest) * step - self.within(0..=step - 1)
        };
        let range = Range { first, end: first + length, step };
        self.context.repetitions *= range.count().max(1);
        range
    }
}
