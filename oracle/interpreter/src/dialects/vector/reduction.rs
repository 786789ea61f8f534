//! `vector.reduction`.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::vector::{self, CombiningKind};

use crate::combiner::Combiner;
use crate::datum::{Datum, Scalar, Taint, width_of};
use crate::outcome::{OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

/// The order of a reduction is not documented, so a sum or product of floats that could round has no one value.
pub fn reduce<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Reduction = step.view()?;
    let (ty, combiner) = (step.result_type()?, combiner_of(op.kind().or_unsupported()?));
    width_of(ty)?;
    if !op.fastmath().is_empty() {
        return unsupported("fast-math flags on a reduction");
    }
    step.world.consume_fuel(step.get(op.vector())?.lanes()?.len() as u64)?;
    let accumulator = op.acc().map(|value| step.get(value)?.lane(0)).transpose()?;
    let terms = accumulator.into_iter().chain(step.get(op.vector())?.lanes()?.iter().copied());
    let combine = |a: Scalar, b: Scalar| {
        if combiner.is_order_free(ty, a, b) {
            combiner.apply(ty, a, b)
        } else {
            a.and(b).and(Err(Taint::UNSPECIFIED))
        }
    };
    // Whether a sum starts from +0 is open too, and shows if all its terms are -0.
    let is_open_zero =
        |bits| combiner == Combiner::Add && matches!(ty, Type::Float(kind) if bits == kind.encode(-0.0));
    let total = terms.reduce(combine).or_unsupported()?;
    Ok(Flow::Result(Datum::Scalar(
        total.and_then(|bits| if is_open_zero(bits) { Err(Taint::UNSPECIFIED) } else { Ok(bits) }),
    )))
}

fn combiner_of(kind: CombiningKind) -> Combiner {
    match kind {
        CombiningKind::Add => Combiner::Add,
        CombiningKind::Mul => Combiner::Mul,
        CombiningKind::And => Combiner::And,
        CombiningKind::Or => Combiner::Or,
        CombiningKind::Xor => Combiner::Xor,
        CombiningKind::Maxsi => Combiner::MaxSigned,
        CombiningKind::Maxui => Combiner::MaxUnsigned,
        CombiningKind::Minsi => Combiner::MinSigned,
        CombiningKind::Minui => Combiner::MinUnsigned,
        CombiningKind::Maximumf => Combiner::Maximum,
        CombiningKind::Maxnumf => Combiner::MaxNumber,
        CombiningKind::Minimumf => Combiner::Minimum,
        CombiningKind::Minnumf => Combiner::MinNumber,
    }
}
