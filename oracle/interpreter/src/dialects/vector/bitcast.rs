//! `vector.bitcast`, on a little-endian target: the first lane has the lowest bits.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::vector;

use super::lanes::build;
use crate::datum::{Scalar, Taint, truncate, width_of};
use crate::outcome::Checked;
use crate::step::Step;
use crate::task::Next;

pub fn bitcast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let source = step.view::<vector::BitCast>()?.source();
    let (element, source) = (step.type_of(source).element(), step.get(source)?);
    let (from, to) = (width_of(element)? as usize, width_of(step.result_type()?)? as usize);
    let is_nan = |bits| matches!(element, Type::Float(kind) if kind.decode(bits).is_nan());
    build(step, |lane| {
        let (start, end) = (lane * to, (lane + 1) * to);
        let shifted = |part: usize| -> Checked<Scalar> {
            let bits = source
                .lane(part)?
                .and_then(|bits| if is_nan(bits) { Err(Taint::UNSPECIFIED) } else { Ok(bits) });
            let low = part * from;
            Ok(bits.map(|bits| if low < start { bits >> (start - low) } else { bits << (low - start) }))
        };
        let parts = (start / from..end.div_ceil(from)).map(shifted).collect::<Checked<Vec<_>>>()?;
        let joined = parts.iter().try_fold(0, |joined, &part| Ok(joined | part?));
        // Narrow types are emulated by packing a value beside undefined ones, and that must not count as spoiling it.
        let is_mixed = joined.is_err() && parts.iter().any(|part| *part != joined);
        Ok(if is_mixed {
            Err(Taint::UNSPECIFIED)
        } else {
            joined.map(|bits| truncate(bits.into(), to as u32))
        })
    })
}
