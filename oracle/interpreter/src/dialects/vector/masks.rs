//! Making masks, and `vector.mask`. The op in its region runs as any other, and asks for the [`Masking`] around it.

use mlir_hunt_ops::{OpExt, vector};

use super::lanes::{build, signed_shape};
use crate::datum::{Datum, Scalar, Taint};
use crate::descriptor::delinearise;
use crate::dialect::Table;
use crate::handlers::leave;
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    (vector::CreateMask::NAME, create_mask),
    (vector::ConstantMask::NAME, constant_mask),
    (vector::Mask::NAME, mask),
    (vector::Yield::NAME, leave),
];

/// What the `vector.mask` around an op gives it. Without one, every lane is on.
pub struct Masking {
    pub mask: Datum,
    pub passthru: Option<Datum>,
}

impl Masking {
    pub fn around(step: &Step) -> Checked<Self> {
        Ok(match step.task.frames.last().and_then(|frame| frame.owner.view::<vector::Mask>()) {
            Some(op) => Self {
                mask: step.get(op.mask())?.clone(),
                passthru: op.passthru().map(|value| step.get(value).cloned()).transpose()?,
            },
            None => Self { mask: Datum::bits(1), passthru: None },
        })
    }

    /// `None` if the lane is off. An op without effects gives a tainted value for a tainted bit.
    pub fn term(&self, lane: usize, value: Scalar) -> Checked<Option<Scalar>> {
        Ok(match self.mask.lane(lane)? {
            Ok(0) => None,
            bit => Some(bit.and(value)),
        })
    }

    /// A lane of the result that is off. The documentation calls it unmodified, which says nothing of a new value.
    pub fn passed_through(&self, lane: usize) -> Checked<Scalar> {
        self.passthru.as_ref().map_or(Ok(Err(Taint::UNSPECIFIED)), |passthru| passthru.lane(lane))
    }
}

/// A 0-d mask has one bound, as if it had one dimension of size 1.
fn below_bounds<'m>(step: &Step<'_, 'm>, bounds: &[Scalar]) -> Next<'m> {
    let mut shape = signed_shape(step.result_type()?)?;
    shape.resize(shape.len().max(1), 1);
    build(step, |lane| {
        let mut indices = delinearise(lane as u64, &shape).into_iter().zip(bounds);
        Ok(indices.try_fold(1, |bit, (index, &bound)| Ok(bit & u64::from(index < bound? as i64))))
    })
}

fn create_mask<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    // By default the lowering assumes that vector indices fit 32 bits.
    let narrow = |bits: u64| i32::try_from(bits as i64).map(|_| bits).or(Err(Taint::UNSPECIFIED));
    let bounds = step.view::<vector::CreateMask>()?.bounds().iter();
    let bounds = bounds.map(|&bound| Ok(step.get(bound)?.lane(0)?.and_then(narrow)));
    below_bounds(step, &bounds.collect::<Checked<Vec<_>>>()?)
}

fn constant_mask<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let bounds = step.view::<vector::ConstantMask>()?.mask_dim_sizes().or_unsupported()?;
    below_bounds(step, &bounds.iter().map(|&bound| Ok(bound as u64)).collect::<Vec<_>>())
}

fn mask<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Mask = step.view()?;
    match (&op.mask_region().blocks.first().or_unsupported()?.ops[..], op.passthru()) {
        // Folding leaves a region with nothing but its terminator.
        ([terminator], Some(passthru)) => {
            let (mask, passthru) = (step.get(op.mask())?, step.get(passthru)?);
            let yielded = step.get(*terminator.operands.first().or_unsupported()?)?;
            build(step, |lane| match mask.lane(lane)? {
                Ok(0) => passthru.lane(lane),
                bit => Ok(bit.and(yielded.lane(lane)?)),
            })
        }
        ([masked, _], _) if !masked.isa::<vector::Maskable>() => {
            unsupported(format_args!("`{}` under a mask", masked.name))
        }
        ([_] | [_, _], _) => Flow::run(op.mask_region(), Vec::new(), Scope::Plain),
        _ => None.or_unsupported(),
    }
}
