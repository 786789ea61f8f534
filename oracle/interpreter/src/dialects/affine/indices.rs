//! From a linear index to one for each element of a basis, and back.
//!
//! An outer bound and `disjoint` take no part in the computation. They are promises on which a pass may rely, so a result
//! is open if one is broken.

use mlir_hunt_ir::Value;
use mlir_hunt_ops::affine;

use crate::datum::{Datum, Scalar, Taint};
use crate::dialect::Table;
use crate::handlers::speculatable;
use crate::outcome::{Checked, OrUnsupported, undefined};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (affine::DelinearizeIndex::NAME, |step| speculatable(delinearize(step))),
    (affine::LinearizeIndex::NAME, |step| speculatable(linearize(step))),
];

struct Basis {
    outer_bound: Option<i64>,
    /// The sizes of all the indices but the first.
    inner: Vec<i64>,
}

impl Basis {
    fn of(step: &Step, fixed: Option<&[i64]>, dynamic: &[Value], rank: usize) -> Checked<Self> {
        let mut inner = step.mixed_indices(fixed, dynamic)?;
        let outer_bound = (inner.len() == rank && rank > 0).then(|| inner.remove(0));
        (inner.len() + 1 == rank).then_some(Self { outer_bound, inner }).or_unsupported()
    }
}

fn delinearize<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::DelinearizeIndex = step.view()?;
    let Basis { outer_bound, inner } =
        Basis::of(step, op.static_basis(), op.dynamic_basis(), op.results.len())?;
    let times = |product: i64, &size: &i64| product.checked_mul(size).filter(|_| size > 0);
    let Some(total) = outer_bound.iter().chain(&inner).try_fold(1, times) else {
        return undefined("the basis of an index is not positive, or overflows");
    };
    let mut rest = step.get(op.linear_index())?.lane(0)?.map(|bits| bits as i64);
    if outer_bound.is_some() && rest.is_ok_and(|linear| !(0..total).contains(&linear)) {
        rest = Err(Taint::UNSPECIFIED);
    }
    let mut indices = Vec::new();
    for size in inner.into_iter().rev() {
        indices.push(rest.map(|rest| rest.rem_euclid(size)));
        rest = rest.map(|rest| rest.div_euclid(size));
    }
    indices.push(rest);
    Ok(Flow::Results(
        indices.into_iter().rev().map(|index| Datum::Scalar(index.map(|it| it as u64))).collect(),
    ))
}

fn linearize<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::LinearizeIndex = step.view()?;
    let basis = Basis::of(step, op.static_basis(), op.dynamic_basis(), op.multi_index().len())?;
    let indices =
        op.multi_index().iter().map(|&index| step.get(index)?.lane(0)).collect::<Checked<Vec<_>>>()?;
    Ok(Flow::Result(Datum::Scalar(linear_index(&indices, &basis, op.is_disjoint()))))
}

/// There is one index more than there are inner sizes.
fn linear_index(indices: &[Scalar], basis: &Basis, is_disjoint: bool) -> Scalar {
    let mut linear = indices[0]? as i64;
    let mut is_promise_kept = basis.outer_bound.is_none_or(|bound| linear < bound);
    for (&index, &size) in indices[1..].iter().zip(&basis.inner) {
        let index = index? as i64;
        is_promise_kept &= !is_disjoint || (0..size).contains(&index);
        linear = linear.checked_mul(size).and_then(|it| it.checked_add(index)).ok_or(Taint::UNSPECIFIED)?;
    }
    if is_promise_kept { Ok(linear as u64) } else { Err(Taint::UNSPECIFIED) }
}
