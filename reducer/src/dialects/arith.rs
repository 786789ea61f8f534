//! `arith`.

use mlir_hunt_ir::{Attribute, Module, Op, Type, Value};
use mlir_hunt_ops::arith::{Constant, Select};

use crate::dialect::Dialect;
use crate::edit::StandIn;

pub const DIALECT: Dialect = Dialect {
    namespace: "arith",
    is_fallback: true,
    constants: &[Constant::NAME],
    constant: Some(constant),
    bounded_constant: Some(select_from_neighbours),
    keeps_operands: |_| true,
    is_arithmetic: true,
    ..Dialect::DEFAULT
};

fn constant(value: Attribute) -> Op {
    Constant::build().value(value).finish()
}

fn select_from_neighbours(module: &mut Module, bits: u64, result: Value) -> Option<StandIn> {
    let ty = module.type_of(result).clone();
    let [condition, wanted, neighbour] = [Type::I1, ty.clone(), ty.clone()].map(|ty| module.new_value(ty));
    let mut stand_in = Dialect::first(|it| it.hidden_constant)?(module, 1, condition)?;
    for (bits, value) in [(bits, wanted), (bits ^ 1, neighbour)] {
        stand_in.ops.push(constant(Attribute::from_bits(bits, &ty)?).with_results(&[value]));
    }
    let select = Select::build().condition(condition).true_value(wanted).false_value(neighbour);
    stand_in.ops.push(select.results(&[result]).finish());
    Some(stand_in)
}
