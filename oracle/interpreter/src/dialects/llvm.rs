//! The integer arithmetic of `llvm`, which is enough to judge one pattern of a lowering by itself, and its structs of scalars,
//! which the lowering of sparse tensors has.

use mlir_hunt_ir::{Attribute, Module, Type, Value};
use mlir_hunt_ops::llvm;

use super::arith::cast::{narrow, resize};
use super::arith::choose;
use super::arith::integer::{
    Division, Sign, compare, divide, operand_width, shift_left, shift_right, wrapping,
};
use crate::combiner::Combiner;
use crate::datum::{Datum, Scalar, Taint};
use crate::dialect::{Dialect, DialectState, Table};
use crate::outcome::{Checked, Ending, Fault, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::DEFAULT };

const OPS: Table = &[
    (llvm::Constant::NAME, constant),
    (llvm::Add::NAME, |step| wrapping(step, i128::wrapping_add)),
    (llvm::Sub::NAME, |step| wrapping(step, i128::wrapping_sub)),
    (llvm::Mul::NAME, |step| wrapping(step, i128::wrapping_mul)),
    (llvm::And::NAME, |step| Combiner::And.apply_to_operands(step)),
    (llvm::Or::NAME, or),
    (llvm::XOr::NAME, |step| Combiner::Xor.apply_to_operands(step)),
    (llvm::SMax::NAME, |step| Combiner::MaxSigned.apply_to_operands(step)),
    (llvm::UMax::NAME, |step| Combiner::MaxUnsigned.apply_to_operands(step)),
    (llvm::SMin::NAME, |step| Combiner::MinSigned.apply_to_operands(step)),
    (llvm::UMin::NAME, |step| Combiner::MinUnsigned.apply_to_operands(step)),
    (llvm::SDiv::NAME, |step| divide(step, Sign::Signed, Division::Truncated)),
    (llvm::UDiv::NAME, |step| divide(step, Sign::Unsigned, Division::Truncated)),
    (llvm::SRem::NAME, |step| divide(step, Sign::Signed, Division::Remainder)),
    (llvm::URem::NAME, |step| divide(step, Sign::Unsigned, Division::Remainder)),
    (llvm::Shl::NAME, shift_left),
    (llvm::AShr::NAME, |step| shift_right(step, Sign::Signed)),
    (llvm::LShr::NAME, |step| shift_right(step, Sign::Unsigned)),
    (llvm::ICmp::NAME, |step| compare(step, step.view::<llvm::ICmp>()?.predicate().or_unsupported()?.into())),
    (llvm::Select::NAME, select),
    (llvm::SExt::NAME, |step| resize(step, Sign::Signed)),
    (llvm::ZExt::NAME, zero_extend),
    (llvm::Trunc::NAME, narrow),
    (llvm::Poison::NAME, |step| Datum::tainted(step.result_type()?, Taint::POISON).map(Flow::Result)),
    (llvm::ExtractValue::NAME, extract_value),
    (llvm::InsertValue::NAME, insert_value),
];

#[derive(Default)]
pub struct State<'m> {
    /// A struct keeps each scalar in the field that has the number of its position here.
    positions: Vec<&'m [i64]>,
}

impl DialectState for State<'_> {
    type PerTask = ();
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}

fn field_at<'m>(step: &mut Step<'_, 'm>, position: Option<&'m [i64]>, ty: &Type) -> Checked<usize> {
    if ty.bit_width().is_none() {
        return unsupported(format_args!("a field of the type {ty}"));
    }
    let (positions, position) = (&mut step.world.state.llvm.positions, position.or_unsupported()?);
    Ok(positions.iter().position(|&it| it == position).unwrap_or_else(|| {
        positions.push(position);
        positions.len() - 1
    }))
}

fn fields_of(step: &Step, container: Value) -> Checked<Vec<Scalar>> {
    Ok(if let Datum::Aggregate(fields) = step.get(container)? { fields.to_vec() } else { Vec::new() })
}

fn extract_value<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: llvm::ExtractValue = step.view()?;
    let field = field_at(step, op.position(), step.result_type()?)?;
    let scalar = fields_of(step, op.container())?.get(field).copied();
    Ok(Flow::Result(Datum::Scalar(scalar.unwrap_or(Err(Taint::POISON)))))
}

fn insert_value<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: llvm::InsertValue = step.view()?;
    let (field, mut fields) =
        (field_at(step, op.position(), step.type_of(op.value()))?, fields_of(step, op.container())?);
    fields.resize(fields.len().max(field + 1), Err(Taint::POISON));
    fields[field] = step.get(op.value())?.lane(0)?;
    Ok(Flow::Result(Datum::Aggregate(fields.into())))
}

fn constant<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (value, ty) = (step.view::<llvm::Constant>()?.value().or_unsupported()?, step.result_type()?);
    match value {
        Attribute::Integer(_, stated) if stated == ty || (stated, ty) == (&Type::Index, &Type::I64) => {
            step.constant(value, ty).map(Flow::Result)
        }
        _ => unsupported("this kind of constant"),
    }
}

fn or<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let is_disjoint = step.view::<llvm::Or>()?.is_disjoint();
    step.map(|[a, b]| if is_disjoint && a & b != 0 { Err(Taint::POISON) } else { Ok(a | b) })
        .map(Flow::Result)
}

fn select<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: llvm::Select = step.view()?;
    if matches!(step.result_type()?.element(), Type::Float(_)) {
        return unsupported("the floats of `llvm`");
    }
    choose(step, op.condition(), op.true_value(), op.false_value())
}

fn zero_extend<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (is_non_negative, width) = (step.view::<llvm::ZExt>()?.non_neg(), operand_width(step)?);
    let is_poison = |bits| is_non_negative && Sign::Signed.read(bits, width) < 0;
    step.map(|[bits]| if is_poison(bits) { Err(Taint::POISON) } else { Ok(bits) }).map(Flow::Result)
}
