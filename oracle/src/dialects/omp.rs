//! `omp`, which is translated as it is, and runs on the checking runtime.

use mlir_hunt_ir::{Module, Op, Region, Type};
use mlir_hunt_ops::{OpExt, arith, scf};

use super::Dialect;
use crate::Kind;
use crate::route::{CodedCondition, Faults};
use crate::suppression::Blamed;

pub const DIALECT: Dialect =
    Dialect { conditions: CONDITIONS, is_executable: |name| name.starts_with("omp."), ..Dialect::EMPTY };

const CONDITIONS: &[CodedCondition] = &[CodedCondition::new(
    "omp-unknown-reduction",
    "a reduction is not one op that the conversion to OpenMP recognises",
    |program, _| {
        !program.ops().filter(|op| op.isa::<scf::Reduce>()).flat_map(|op| &op.regions).all(is_recognised)
    },
)
.explaining_only(Faults::Refusals)];

/// A comparison with a select is recognised too, and so is never refused.
fn is_recognised(region: &Region) -> bool {
    const COMBINERS: [&str; 7] = [
        arith::AddF::NAME,
        arith::AddI::NAME,
        arith::AndI::NAME,
        arith::MulF::NAME,
        arith::MulI::NAME,
        arith::OrI::NAME,
        arith::XOrI::NAME,
    ];
    let (sides, ops) = (region.entry_arguments(), region.blocks.first().map(|block| &block.ops[..]));
    matches!(ops, Some([combiner, end]) if COMBINERS.contains(&&*combiner.name)
        && sides.iter().all(|side| combiner.operands.contains(side))
        && end.operands == combiner.results)
}

pub fn refused_reduction_of_index(it: &Blamed, input: &Module) -> Option<String> {
    let reduces_index =
        |op: &Op| op.isa::<scf::Reduce>() && op.operands.iter().any(|&it| *input.type_of(it) == Type::Index);
    (it.finding.kind == Kind::Rejected
        && it.pass().name == "convert-scf-to-openmp"
        && input.ops().any(reduces_index))
    .then(|| "it takes no reduction of `index`".to_owned())
}
