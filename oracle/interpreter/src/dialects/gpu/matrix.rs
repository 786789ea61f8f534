//! `gpu.subgroup_mma_*`. Which lane holds which element is not stated, so here each holds the whole matrix.

use std::cmp::Ordering::{Greater, Less};
use std::rc::Rc;

use mlir_hunt_ir::{FloatKind, Signedness, Type, Value};
use mlir_hunt_ops::gpu::{self, MatrixOperation, MatrixRole, MatrixType};

use super::collectives::{Group, once};
use super::shared;
use crate::combiner::extreme;
use crate::datum::{Datum, Scalar, Taint, sign_extend, truncate, width_of};
use crate::descriptor::Address;
use crate::dialect::Table;
use crate::exactness::Sum;
use crate::outcome::{Checked, OrUnsupported, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::world::WORK_PER_FUEL;

pub const OPS: Table = &[
    (gpu::MatrixLoad::NAME, |step| once(step, Group::Subgroup, load)),
    (gpu::MatrixStore::NAME, |step| once(step, Group::Subgroup, store)),
    (gpu::MatrixCompute::NAME, |step| once(step, Group::Subgroup, compute)),
    (gpu::MatrixConstant::NAME, |step| once(step, Group::Subgroup, constant)),
    (gpu::MatrixElementwise::NAME, |step| once(step, Group::Subgroup, elementwise)),
];

/// The bytes to which the hardware needs each row of a matrix aligned.
pub const ROW_ALIGNMENT: i64 = 16;

/// In row-major order.
pub struct Matrix {
    pub columns: usize,
    pub element: Type,
    pub scalars: Rc<[Scalar]>,
}

impl Matrix {
    /// The tensor cores keep only the 11 highest digits of an `f32` factor, and may flush a subnormal number.
    fn numbers(&self, is_factor: bool) -> Checked<Vec<Result<f64, Taint>>> {
        let width = width_of(&self.element)?;
        let number = |bits: u64| match self.element {
            Type::Float(FloatKind::F32) if is_factor && bits.trailing_zeros() < 13 => Err(Taint::UNSPECIFIED),
            Type::Float(kind) => {
                let least_normal =
                    if kind == FloatKind::F64 { 0.0 } else { kind.decode(1 << kind.fraction_width()) };
                let is_specified = |it: &f64| *it == 0.0 || it.is_finite() && it.abs() >= least_normal;
                Some(kind.decode(bits)).filter(is_specified).ok_or(Taint::UNSPECIFIED)
            }
            Type::Integer(_, Signedness::Unsigned) => Ok(bits as f64),
            _ => Ok(sign_extend(bits, width) as f64),
        };
        Ok(self.scalars.iter().map(|scalar| scalar.and_then(number)).collect())
    }

    /// `self + a × b`. Rounding and overflow are left to the hardware, so an element is open unless it is exact in every order.
    pub fn plus_product(&self, step: &mut Step, a: &Self, b: &Self) -> Checked<Rc<[Scalar]>> {
        let (columns, depth) = (self.columns, a.columns);
        let fits = b.columns == columns
            && b.scalars.len() == depth * columns
            && a.scalars.len() * columns == self.scalars.len() * depth;
        fits.then_some(()).or_unsupported()?;
        step.world.consume_fuel_in_bulk((self.scalars.len() * depth) as u64, WORK_PER_FUEL)?;
        let (left, right) = (a.numbers(true)?, b.numbers(true)?);
        let element = |(position, start): (usize, Result<f64, Taint>)| {
            let (mut total, mut sum) = (start?, Sum::EMPTY);
            sum.include(total, 1.0);
            for k in 0..depth {
                let (a, b) =
                    (left[position / columns * depth + k]?, right[k * columns + position % columns]?);
                total += a * b;
                sum.include(a, b);
            }
            match self.element {
                Type::Float(kind) => Some(kind.encode(total)).filter(|&bits| sum.is_order_free(kind, bits)),
                _ => (sum.magnitude <= i32::MAX.into()).then(|| truncate(total as i128, 32)),
            }
            .ok_or(Taint::UNSPECIFIED)
        };
        Ok(self.numbers(false)?.into_iter().enumerate().map(element).collect())
    }
}

fn type_of(step: &Step, matrix: Value) -> Checked<MatrixType> {
    MatrixType::of(step.type_of(matrix)).or_unsupported()
}

fn matrix(step: &Step, value: Value) -> Checked<Matrix> {
    let (MatrixType { size: [_, columns], element, .. }, Datum::Aggregate(scalars)) =
        (type_of(step, value)?, step.get(value)?)
    else {
        return None.or_unsupported();
    };
    Ok(Matrix { columns: columns as usize, element, scalars: scalars.clone() })
}

/// The bytes of so many elements of a memref, which hold no vectors.
pub fn bytes_of(step: &Step, memref: Value, elements: i64) -> Checked<i64> {
    match step.type_of(memref).element().bit_width() {
        Some(width @ (8 | 16 | 32 | 64)) => Ok(elements.saturating_mul(i64::from(width / 8))),
        _ => unsupported(format_args!("`{}` on {}", step.op.name, step.type_of(memref))),
    }
}

/// Of an element of a memref, from an address that is taken to be aligned for any use.
pub fn byte_offset(step: &Step, memref: Value, address: Address) -> Checked<i64> {
    Ok(bytes_of(step, memref, address.cell)?.saturating_add(shared::shift_of(step, address.allocation)))
}

/// Of each element, in row-major order. The leading dimension counts in the allocation, whatever the memref's shape is.
fn addresses(
    step: &Step,
    matrix: Value,
    (memref, indices): (Value, &[Value]),
    (lead_dimension, is_transposed): (Option<i64>, bool),
) -> Checked<Vec<Address>> {
    let (MatrixType { size: [rows, columns], element, role }, lead) =
        (type_of(step, matrix)?, lead_dimension.or_unsupported()?);
    let first = step.memref(memref)?.address(&step.indices(indices)?)?;
    let stored = step.type_of(memref).element();
    // The ISA asks for the bytes that one lane holds.
    let alignment = match (role, element.bit_width()) {
        (MatrixRole::A | MatrixRole::B, Some(16)) | (MatrixRole::C, Some(32)) => 2 * ROW_ALIGNMENT,
        _ => ROW_ALIGNMENT,
    };
    if *stored != element
        && !matches!((stored, &element), (Type::Integer(a, _), Type::Integer(b, _)) if a == b)
    {
        return unsupported("a matrix in a memref of another element type");
    } else if (byte_offset(step, memref, first)? | bytes_of(step, memref, lead)?) % ROW_ALIGNMENT != 0 {
        return unspecified(format!("a row of `{}` is not aligned to {ROW_ALIGNMENT} bytes", step.op.name));
    } else if byte_offset(step, memref, first)? % alignment != 0 {
        return unspecified(format!("the matrix of `{}` is not aligned to {alignment} bytes", step.op.name));
    } else if !(if is_transposed { rows } else { columns }..=i32::MAX.into()).contains(&lead) {
        return unspecified(format!("the rows of `{}` overlap", step.op.name));
    }
    let (down, across) = if is_transposed { (1, lead) } else { (lead, 1) };
    Ok((0..rows * columns).map(|nth| first.plus(nth / columns * down + nth % columns * across)).collect())
}

fn load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: gpu::MatrixLoad = step.view()?;
    let addresses =
        addresses(step, step.result()?, (op.memref(), op.indices()), (op.lead_dimension(), op.transpose()))?;
    let scalars = addresses.into_iter().map(|address| step.load(address)?.lane(0));
    Ok(Flow::Result(Datum::Aggregate(scalars.collect::<Checked<_>>()?)))
}

fn store<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: gpu::MatrixStore = step.view()?;
    let addresses =
        addresses(step, op.matrix(), (op.memref(), op.indices()), (op.lead_dimension(), op.transpose()))?;
    for (address, &scalar) in addresses.into_iter().zip(&*matrix(step, op.matrix())?.scalars) {
        step.store(address, Datum::Scalar(scalar))?;
    }
    Flow::DONE
}

/// Its two attributes only repeat how the factors were loaded.
fn compute<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: gpu::MatrixCompute = step.view()?;
    let (a, b, c) = (matrix(step, op.a())?, matrix(step, op.b())?, matrix(step, op.c())?);
    Ok(Flow::Result(Datum::Aggregate(c.plus_product(step, &a, &b)?)))
}

fn constant<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let ([rows, columns], value) =
        (type_of(step, step.result()?)?.size, step.view::<gpu::MatrixConstant>()?.value());
    Ok(Flow::Result(Datum::Aggregate(vec![step.get(value)?.lane(0)?; (rows * columns) as usize].into())))
}

fn elementwise<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: gpu::MatrixElementwise = step.view()?;
    let (&first, &last) = op.args().first().zip(op.args().last()).or_unsupported()?;
    let (own, result) = (type_of(step, first)?, type_of(step, step.result()?)?);
    (own == type_of(step, last)? && (own.size, own.role) == (result.size, result.role))
        .then_some(())
        .or_unsupported()?;
    let (operation, width) = (op.operation().or_unsupported()?, width_of(&result.element)?);
    let is_unary =
        matches!(operation, MatrixOperation::NegateF | MatrixOperation::NegateS | MatrixOperation::ExtF);
    (op.args().len() == if is_unary { 1 } else { 2 }).then_some(()).or_unsupported()?;
    let (a, b) = (matrix(step, first)?.scalars, matrix(step, last)?.scalars);
    let combine = |(&a, &b): (&Scalar, &Scalar)| {
        let (a, b) = (a?, b?);
        let bits = match (&own.element, &result.element) {
            (Type::Float(from), Type::Float(to)) => {
                on_floats(operation, from.decode(a), from.decode(b)).and_then(|it| to.try_encode(it))
            }
            _ => on_integers(operation, a, b, width).map(|it| truncate(it, width)),
        };
        bits.ok_or(Taint::UNSPECIFIED)
    };
    Ok(Flow::Result(Datum::Aggregate(a.iter().zip(&*b).map(combine).collect())))
}

fn on_floats(operation: MatrixOperation, a: f64, b: f64) -> Option<f64> {
    use MatrixOperation::*;
    // Nothing says which of two zeros is the greater, or what a NaN does.
    let are_ordered = a.to_bits() == b.to_bits() || a < b || b < a;
    Some(match operation {
        AddF => a + b,
        SubF => a - b,
        MulF => a * b,
        DivF => a / b,
        MaxF if are_ordered => extreme(a, b, Greater),
        MinF if are_ordered => extreme(a, b, Less),
        NegateF => -a,
        ExtF => a,
        _ => return None,
    })
}

fn on_integers(operation: MatrixOperation, a: u64, b: u64, width: u32) -> Option<i128> {
    use MatrixOperation::*;
    let [x, y] = [a, b].map(|bits| i128::from(sign_extend(bits, width)));
    match operation {
        AddI => Some(x + y),
        SubI => Some(x - y),
        MulI => Some(x * y),
        DivS => x.checked_div(y).filter(|quotient| quotient >> (width - 1) <= 0),
        DivU => a.checked_div(b).map(i128::from),
        NegateS => Some(-x),
        _ => None,
    }
}
