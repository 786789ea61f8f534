//! Gathers and scatters, whose indices move along the last dimension.

use itertools::Itertools;
use mlir_hunt_ir::{Signedness, Type, Value};
use mlir_hunt_ops::vector;

use super::access::{Base, Place};
use super::lanes::lane_count;
use super::masks::Masking;
use crate::datum::{observed, sign_extend, width_of};
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;
use crate::task::Next;

pub const OPS: Table = &[(vector::Gather::NAME, gather), (vector::Scatter::NAME, scatter)];

fn places(step: &Step, base: &Base, offsets: &[Value], indices: Value, mask: Value) -> Checked<Vec<Place>> {
    let (offsets, masking, ty) = (step.indices(offsets)?, Masking::around(step)?, step.type_of(indices));
    let (&last, outer) = offsets.split_last().or_unsupported()?;
    let place = |lane| {
        if observed(masking.mask.lane(lane)?)? == 0 || observed(step.get(mask)?.lane(lane)?)? == 0 {
            return Ok(None);
        }
        let index = sign_extend(observed(step.get(indices)?.lane(lane)?)?, width_of(ty)?);
        let place = [outer, &[last.saturating_add(index)]].concat();
        if index < 0 && matches!(ty.element(), Type::Integer(_, Signedness::Unsigned)) {
            unspecified("an unsigned index of a gather or scatter has its top bit set")
        } else if !outer.is_empty() && !base.contains(&place) {
            // MLIR's own vectorizer indexes past the end of a row, to reach the next.
            unspecified("an index of a gather or scatter leaves its row")
        } else {
            Ok(Some(place))
        }
    };
    (0..lane_count(&base.block)).map(place).collect()
}

fn gather<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Gather = step.view()?;
    let (base, masking) = (Base::new(step, op.base(), step.result_type()?)?, Masking::around(step)?);
    let places = places(step, &base, op.offsets(), op.indices(), op.mask())?;
    let pass_thru = step.get(op.pass_thru())?.clone();
    base.read(step, &places, |lane| {
        masking.term(lane, pass_thru.lane(lane)?)?.map_or_else(|| masking.passed_through(lane), Ok)
    })
}

fn scatter<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Scatter = step.view()?;
    let base = Base::new(step, op.base(), step.type_of(op.value_to_store()))?;
    let places = places(step, &base, op.offsets(), op.indices(), op.mask())?;
    if !places.iter().flatten().all_unique() {
        return undefined("a scatter has the same index twice");
    }
    base.write(step, &places, op.value_to_store())
}
