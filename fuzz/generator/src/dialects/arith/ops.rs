//! Single ops, for the core and for other dialects.

use mlir_hunt_ir::{Attribute, Type, Value};
use mlir_hunt_ops::arith::{CmpFPredicate, CmpIPredicate};
use mlir_hunt_ops::{Keyword, arith};

use crate::Generator;
use crate::base::Arithmetic;
use crate::builder::{is_float, width_of, with_element};

impl Generator<'_, '_> {
    pub fn compare(&mut self, predicate: CmpIPredicate, a: Value, b: Value) -> Value {
        let ty = with_element(&self.type_of(a), Type::I1);
        self.emit_one(arith::CmpI::build().predicate(predicate).lhs(a).rhs(b), &ty)
    }

    pub fn compare_with(&mut self, predicate: CmpIPredicate, value: Value, constant: i64) -> Value {
        let constant = self.literal(constant, &self.type_of(value));
        self.compare(predicate, value, constant)
    }

    pub fn compare_floats(&mut self, predicate: CmpFPredicate, a: Value, b: Value) -> Value {
        let ty = with_element(&self.type_of(a), Type::I1);
        self.emit_one(arith::CmpF::build().predicate(predicate).lhs(a).rhs(b), &ty)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.emit_one(
            arith::Select::build().condition(condition).true_value(yes).false_value(no),
            &self.type_of(no),
        )
    }
}

impl Arithmetic for Generator<'_, '_> {
    fn emit_constant(&mut self, attribute: Attribute, ty: &Type) -> Value {
        self.emit_one(arith::Constant::build().value(attribute), ty)
    }

    fn resize(&mut self, value: Value, to: &Type, is_signed: bool) -> Value {
        let from = self.type_of(value);
        let name = match (from.element(), to.element()) {
            _ if from == *to => return value,
            (Type::Index, &Type::I1) | (&Type::I1, Type::Index) if self.spirv_target().is_some() => {
                let between = self.resize(value, &with_element(to, Type::I32), is_signed);
                return self.resize(between, to, is_signed);
            }
            (Type::Index, _) | (_, Type::Index) => {
                [arith::IndexCastUI::NAME, arith::IndexCast::NAME][usize::from(is_signed)]
            }
            _ if width_of(&from) > width_of(to) => arith::TruncI::NAME,
            _ => [arith::ExtUI::NAME, arith::ExtSI::NAME][usize::from(is_signed)],
        };
        self.convert(name, &[value], to)
    }

    fn bits_of(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        if !is_float(&ty) {
            return value;
        }
        let integer = with_element(&ty, Type::int(width_of(&ty)));
        let (is_nan, canonical) =
            (self.compare_floats(CmpFPredicate::Uno, value, value), self.literal(-1, &integer));
        let bits = self.convert(arith::Bitcast::NAME, &[value], &integer);
        self.select(is_nan, canonical, bits)
    }

    fn compare_somehow(&mut self, a: Value, b: Value) -> Value {
        if is_float(self.module.type_of(a)) {
            let predicate = self.pick(CmpFPredicate::ALL);
            self.compare_floats(predicate, a, b)
        } else {
            let predicate = self.pick(CmpIPredicate::ALL);
            self.compare(predicate, a, b)
        }
    }

    fn add(&mut self, a: Value, b: Value) -> Value {
        self.compute(arith::AddI::NAME, &[a, b])
    }

    fn multiply(&mut self, a: Value, b: Value) -> Value {
        self.compute(arith::MulI::NAME, &[a, b])
    }

    fn unsigned_remainder(&mut self, value: Value, divisor: i64) -> Value {
        self.compute_with(arith::RemUI::NAME, value, divisor)
    }

    fn unsigned_shift_right(&mut self, value: Value, distance: i64) -> Value {
        self.compute_with(arith::ShRUI::NAME, value, distance)
    }
}
