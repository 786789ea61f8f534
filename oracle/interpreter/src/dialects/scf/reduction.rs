//! Reductions whose order is open. One has a result only if every order gives the same.

use mlir_hunt_ir::{Op, Region, Type};

use crate::combiner::Combiner;
use crate::datum::{Datum, width_of};
use crate::dialects::arith::combiners::combiner_of_region;
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, unsupported};
use crate::registry;
use crate::step::Step;

/// Combines terms, of which there is at least one, whose order is open.
pub fn reduce_by_combiner(combiner: Combiner, ty: &Type, terms: &[Datum]) -> Checked<Datum> {
    width_of(ty)?;
    Datum::from_lanes(ty, |lane| {
        terms[1..].iter().try_fold(terms[0].lane(lane)?, |total, term| {
            let term = term.lane(lane)?;
            if terms.len() > 2 && !combiner.is_order_free(ty.element(), total, term) {
                return fault(
                    FaultKind::Schedule,
                    "the result may depend on the schedule: a reduction of floats may round",
                );
            }
            Ok(combiner.apply(ty.element(), total, term))
        })
    })
}

pub fn reduce_by_region<'m>(
    step: &mut Step<'_, 'm>,
    region: &'m Region,
    ty: &Type,
    terms: &[Datum],
) -> Checked<Datum> {
    let arguments = &region.blocks.first().or_unsupported()?.arguments;
    if let Some((combiner, [a, b])) = combiner_of_region(region)
        && (*arguments == [a, b] || *arguments == [b, a])
    {
        return reduce_by_combiner(combiner, ty, terms);
    }
    // It is run twice.

    if !region.blocks.iter().flat_map(|block| &block.ops).flat_map(Op::walk).all(registry::is_effect_free) {
        return unsupported("a reduction that does more than compute");
    }
    let mut fold = |terms: &mut dyn Iterator<Item = &Datum>| {
        let first = terms.next().or_unsupported()?.clone();
        terms
            .cloned()
            .try_fold(first, |total, term| step.evaluate(region, vec![total, term])?.pop().or_unsupported())
    };
    let (forward, backward) = (fold(&mut terms.iter())?, fold(&mut terms.iter().rev())?);
    if forward.lanes()? != backward.lanes()? {
        fault(FaultKind::Schedule, "the result depends on the schedule: the order of a reduction matters")
    } else if terms.len() > 2 {
        unsupported("a reduction that it cannot show to be associative and commutative")
    } else {
        Ok(forward)
    }
}
