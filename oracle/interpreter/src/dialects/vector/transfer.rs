//! `vector.transfer_read` and `vector.transfer_write`.
//!
//! The permutation map says along which dimension of the base each of the vector's runs, unless it is a broadcast. A mask
//! has the shape of the accessed slice: the dimensions in the base's order, without the broadcasts.

use itertools::{Itertools, izip};
use mlir_hunt_ir::{AffineExpr, AffineMap, Value};
use mlir_hunt_ops::vector;

use super::access::{Base, Place};
use super::lanes::{Projection, lane_count};
use super::masks::Masking;
use crate::datum::{Datum, observed};
use crate::descriptor::delinearise;
use crate::dialect::Table;
use crate::dialects::gpu::collectives::{Group, once};
use crate::dialects::gpu::lockstep;
use crate::outcome::{Checked, OrUnsupported, unspecified};
use crate::step::Step;
use crate::task::Next;

pub const OPS: Table = &[(vector::TransferRead::NAME, read), (vector::TransferWrite::NAME, write)];

struct Transfer {
    base: Base,
    /// For each dimension of the vector, the base's.
    dims: Vec<Option<usize>>,
    in_bounds: Vec<bool>,
    to_mask: Projection,
    masking: Masking,
}

impl Transfer {
    fn new(step: &Step, base: Base, map: Option<&AffineMap>, in_bounds: Option<Vec<bool>>) -> Checked<Self> {
        let dim = |expr: &AffineExpr| match *expr {
            AffineExpr::Dim(dim) if dim < base.sizes.len() => Some(Some(dim)),
            AffineExpr::Constant(0) => Some(None),
            _ => None,
        };
        let dims: Option<Vec<_>> = map.or_unsupported()?.results.iter().map(dim).collect();
        let dims = dims.filter(|dims| dims.len() == base.block.len()).or_unsupported()?;
        let in_bounds = in_bounds.filter(|flags| flags.len() == dims.len()).or_unsupported()?;
        let order =
            (0..dims.len()).filter(|&dim| dims[dim].is_some()).sorted_by_key(|&dim| dims[dim]).collect_vec();
        let slice = order.iter().map(|&dim| base.block[dim]).collect_vec();
        let to_mask = Projection::new(&base.block, &slice, order.into_iter().map(Some))?;
        Ok(Self { base, dims, in_bounds, to_mask, masking: Masking::around(step)? })
    }

    /// `in_bounds` speaks only of the lanes that are on: the vectorizer sets it wherever a mask keeps an access inside.
    fn places(&self, step: &Step, corner: &[Value], mask: Option<Value>) -> Checked<Vec<Place>> {
        let (corner, sizes) = (step.indices(corner)?, &self.base.sizes);
        let mask = mask.map_or(Ok(Datum::bits(1)), |mask| step.get(mask).cloned())?;
        (corner.len() == sizes.len()).then_some(()).or_unsupported()?;
        let place = |nth: usize| {
            let bit = self.to_mask.of(nth);
            if observed(self.masking.mask.lane(bit)?)? == 0 || observed(mask.lane(bit)?)? == 0 {
                return Ok(None);
            }
            let (mut indices, mut is_past_end) = (corner.clone(), false);
            for (offset, &dim, &in_bounds) in
                izip!(delinearise(nth as u64, &self.base.block), &self.dims, &self.in_bounds)
            {
                let Some(dim) = dim else { continue };
                indices[dim] = indices[dim].saturating_add(offset);
                if !in_bounds && indices[dim] < 0 {
                    return unspecified("a transfer begins before the start of a dimension");
                }
                // `force-32bit-vector-indices` is on by default.
                if !in_bounds && i32::try_from(indices[dim]).is_err() {
                    return unspecified(
                        "a transfer that may be out of bounds has an index of more than 32 bits",
                    );
                }
                is_past_end |= !in_bounds && indices[dim] >= sizes[dim];
            }
            Ok((!is_past_end).then_some(indices))
        };
        let places: Vec<Place> = (0..lane_count(&self.base.block)).map(place).try_collect()?;
        // The documentation forbids it, but unrolling a masked transfer makes one for each row that is off.
        let is_outside =
            |dim: usize| !self.dims.contains(&Some(dim)) && !(0..sizes[dim]).contains(&corner[dim]);
        if places.iter().all(Option::is_none) && (0..sizes.len()).any(is_outside) {
            return unspecified(
                "a transfer of no elements is out of bounds in a dimension that its vector lacks",
            );
        }
        Ok(places)
    }
}

fn read<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::TransferRead = step.view()?;
    let base = Base::new(step, op.base(), step.result_type()?)?;
    let transfer = Transfer::new(step, base, op.permutation_map(), op.in_bounds())?;
    let (places, padding) =
        (transfer.places(step, op.indices(), op.mask())?, step.get(op.padding())?.clone());
    let Transfer { base, to_mask, masking, .. } = transfer;
    base.read(step, &places, |lane| match &masking.passthru {
        Some(passthru) if masking.mask.lane(to_mask.of(lane))? == Ok(0) => passthru.lane(lane),
        _ => padding.lane(lane % padding.lanes()?.len().max(1)),
    })
}

fn write<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    match lockstep::is_shared_write(step, step.view::<vector::TransferWrite>()?.value_to_store()) {
        true => once(step, Group::Subgroup, write_alone),
        false => write_alone(step),
    }
}

fn write_alone<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::TransferWrite = step.view()?;
    let base = Base::new(step, op.base(), step.type_of(op.value_to_store()))?;
    let transfer = Transfer::new(step, base, op.permutation_map(), op.in_bounds())?;
    transfer.base.write(step, &transfer.places(step, op.indices(), op.mask())?, op.value_to_store())
}
