//! Brings values to the output: printed, folded into a result, or added to a counter that `@main` prints.

use mlir_hunt_ir::{Attribute, Op, Shaped, Type, Value};

use crate::builder::{get_global, i64_attribute, is_float, width_of, with_element};
use crate::ordering::{Mode, OUTPUT, SINK};
use crate::{Feature, Generator};

const SINK_NAME: &str = "sink";
const ATOMIC_ADD: i64 = 1;
const UNORDERED: i64 = 14;

/// Whether a result of this type is wide enough to have a digest mixed into it.
pub fn can_carry(ty: &Type) -> bool {
    [Type::I32, Type::I64, Type::Index].contains(ty)
}

fn sink_type() -> Type {
    Type::MemRef(Shaped::new([], Type::I64).into())
}

impl Generator<'_, '_> {
    /// An integer, or a vector of them, that shows every bit of the value. All NaNs look alike.
    pub fn bits_of(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        if !is_float(&ty) {
            return value;
        }
        let integer = with_element(&ty, Type::int(width_of(&ty)));
        let (is_nan, canonical) = (self.compare(UNORDERED, value, value), self.literal(-1, &integer));
        let bits = self.convert("arith.bitcast", &[value], &integer);
        self.compute("arith.select", &[is_nan, canonical, bits])
    }

    /// One scalar of type `carrier` that depends on all of the value.
    pub fn digest_of(&mut self, value: Value, carrier: &Type) -> Value {
        let mut bits = self.bits_of(value);
        if let Some(lanes) = self.type_of(bits).shaped().and_then(Shaped::element_count) {
            let wide = Type::vector(lanes, Type::I64);
            let weights = self.constant(
                Attribute::Dense((0..lanes).map(|lane| 2 * lane + 1).collect(), wide.clone()),
                &wide,
            );
            let widened = self.resize(bits, &wide, false);
            let weighted = self.compute("arith.muli", &[widened, weights]);
            let sum = Op::new("vector.reduction")
                .with_operands(&[weighted])
                .with_property("kind", Attribute::opaque("#vector.kind<add>"));
            bits = self.emit_one(sum, &Type::I64);
        }
        if width_of(&self.type_of(bits)) > width_of(carrier) {
            let high = self.compute_with("arith.shrui", bits, 32);
            bits = self.compute("arith.addi", &[bits, high]);
        }
        self.resize(bits, carrier, false)
    }

    /// The order matters, and neither side can cancel the other by being equal to it.
    pub fn mix(&mut self, total: Value, value: Value) -> Value {
        let digest = self.digest_of(value, &self.type_of(total));
        let scaled = self.compute_with("arith.muli", total, 31);
        self.compute("arith.addi", &[scaled, digest])
    }

    pub fn print(&mut self, value: Value) {
        let is_vector = self.type_of(value).shaped().is_some();
        let shown = if is_vector && !self.one_in(3) {
            self.digest_of(value, &Type::I64)
        } else {
            self.bits_of(value)
        };
        self.effect("vector.print", &[shown]);
    }

    pub fn can_sink(&self) -> bool {
        self.may_access(OUTPUT, Mode::Write) || self.may_access(SINK, Mode::Atomic(ATOMIC_ADD))
    }

    /// Ends a scope: picks values of these types, and passes on with them whatever else is unused.
    pub fn conclude(&mut self, types: &[Type]) -> Vec<Value> {
        let mut results = self.values(types);
        let mut rest = std::mem::take(&mut self.scope.unused);
        rest.retain(|value| !results.contains(value));
        if let Some(carrier) = types.iter().rposition(can_carry) {
            results[carrier] = rest.into_iter().fold(results[carrier], |total, value| self.mix(total, value));
        } else {
            self.sink(&rest);
        }
        results
    }

    /// Where neither a print nor the counter is allowed, the values go unobserved.
    pub fn sink(&mut self, values: &[Value]) {
        let Some((&first, rest)) = values.split_first() else { return };
        let prefers_print = self.context.depth == 0 || self.has(Feature::CorePrints);
        let may_add = self.may_access(SINK, Mode::Atomic(ATOMIC_ADD));
        if (prefers_print || !may_add) && self.claim(OUTPUT, Mode::Write).is_some() {
            values.iter().for_each(|&value| self.print(value));
        } else if may_add {
            let first = self.digest_of(first, &Type::I64);
            let digest = rest.iter().fold(first, |total, &value| self.mix(total, value));
            let get = if self.is_accessed(SINK) {
                get_global(SINK_NAME)
            } else {
                self.global(SINK_NAME, &sink_type(), vec![0], false)
            };
            let sink = self.emit_one(get, &sink_type());
            self.record_access(SINK, Mode::Atomic(ATOMIC_ADD));
            self.emit_one(
                Op::new("memref.atomic_rmw")
                    .with_operands(&[digest, sink])
                    .with_property("kind", i64_attribute(ATOMIC_ADD)),
                &Type::I64,
            );
        }
    }

    /// For the end of `@main`, when every task with an effect is over.
    pub fn print_sink(&mut self) {
        if self.is_accessed(SINK) {
            let sink = self.emit_one(get_global(SINK_NAME), &sink_type());
            let total = self.convert("memref.load", &[sink], &Type::I64);
            self.print(total);
        }
    }
}
