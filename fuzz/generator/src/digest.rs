//! Brings values to the output: printed, folded into a result, or added to a counter that `@main` prints.

use mlir_hunt_ir::{Attribute, Shaped, Type, Value};

use crate::Generator;
use crate::base::{Arithmetic, Globals, Output, Vectors};
use crate::builder::width_of;
use crate::feature::CORE_PRINTS;
use crate::ordering::{Mode, OUTPUT, SINK};

const SINK_NAME: &str = "sink";
/// The only way in which the counter is updated.
const ADDITION: Mode = Mode::Atomic(0);

/// Whether a result of this type is wide enough to have a digest mixed into it.
pub fn can_carry(ty: &Type) -> bool {
    [Type::I32, Type::I64, Type::Index].contains(ty)
}

impl Generator<'_, '_> {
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
            let weighted = self.multiply(widened, weights);
            bits = self.sum_of_lanes(weighted);
        }
        if width_of(&self.type_of(bits)) > width_of(carrier) {
            let high = self.unsigned_shift_right(bits, 32);
            bits = self.add(bits, high);
        }
        self.resize(bits, carrier, false)
    }

    /// The order matters, and neither side can cancel the other by being equal to it.
    pub fn mix(&mut self, total: Value, value: Value) -> Value {
        let digest = self.digest_of(value, &self.type_of(total));
        let factor = self.literal(31, &self.type_of(total));
        let scaled = self.multiply(total, factor);
        self.add(scaled, digest)
    }

    pub fn print(&mut self, value: Value) {
        let is_vector = self.type_of(value).shaped().is_some();
        let shown = if is_vector && !self.one_in(3) {
            self.digest_of(value, &Type::I64)
        } else {
            self.bits_of(value)
        };
        self.emit_print(shown);
    }

    pub fn can_sink(&self) -> bool {
        self.may_access(OUTPUT, Mode::Write) || self.may_access(SINK, ADDITION)
    }

    /// Ends a scope: picks values of these types, and passes on with them whatever else is unused.
    pub fn choose_results(&mut self, types: &[Type]) -> Vec<Value> {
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
        let prefers_print = self.context.depth == 0 || self.has(CORE_PRINTS);
        let may_add = self.may_access(SINK, ADDITION);
        if (prefers_print || !may_add) && self.claim(OUTPUT, Mode::Write).is_some() {
            values.iter().for_each(|&value| self.print(value));
        } else if may_add {
            let first = self.digest_of(first, &Type::I64);
            let digest = rest.iter().fold(first, |total, &value| self.mix(total, value));
            if !self.is_accessed(SINK) {
                self.add_scalar_global(SINK_NAME, 0, &Type::I64);
            }
            self.record_access(SINK, ADDITION);
            self.add_atomically(SINK_NAME, digest);
        }
    }

    /// For the end of `@main`, when every task with an effect is over.
    pub fn print_sink(&mut self) {
        if self.is_accessed(SINK) {
            let total = self.load_global(SINK_NAME, &Type::I64);
            self.print(total);
        }
    }
}
