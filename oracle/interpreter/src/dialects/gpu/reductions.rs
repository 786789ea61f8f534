//! Reductions over a block or a subgroup.

use mlir_hunt_ops::gpu::{self, AllReduceOperation};

use super::collectives::{Arrivals, Results, values};
use crate::combiner::Combiner;
use crate::datum::{Datum, Taint};
use crate::dialects::scf::reduction::{reduce_by_combiner, reduce_by_region};
use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;

pub fn all_reduce(step: &mut Step, arrivals: &Arrivals) -> Results {
    let op: gpu::AllReduce = step.view()?;
    let (Some(terms), ty) = (values(arrivals, op.value()), step.result_type()?) else { return Ok(None) };
    let total = match op.operation().map(combiner_of) {
        Some(combiner) => reduce_by_combiner(combiner, ty, &terms)?,
        None => reduce_by_region(step, op.body(), ty, &terms)?,
    };
    Ok(Some(vec![vec![total]; terms.len()]))
}

/// A cluster that lacks lanes, because the block ends, has no stated result.
pub fn subgroup_reduce(step: &mut Step, arrivals: &Arrivals) -> Results {
    let op: gpu::SubgroupReduce = step.view()?;
    let (Some(terms), ty) = (values(arrivals, op.value()), step.result_type()?) else { return Ok(None) };

    let (combiner, stride) =
        (op.operation().map(combiner_of).or_unsupported()?, op.cluster_stride().unwrap_or(1) as usize);
    let Some(size) = op.cluster_size().map(|size| size as usize) else {
        return Ok(Some(vec![vec![reduce_by_combiner(combiner, ty, &terms)?]; terms.len()]));
    };
    if size == 0 || stride == 0 {
        return None.or_unsupported();
    }
    let reduce_cluster = |lane: usize| {
        let first = lane - lane % size.saturating_mul(stride) + lane % stride;
        let cluster: Vec<Datum> = terms[first..].iter().step_by(stride).take(size).cloned().collect();
        let total = if cluster.len() == size {
            reduce_by_combiner(combiner, ty, &cluster)
        } else {
            Datum::tainted(ty, Taint::UNSPECIFIED)
        };
        total.map(|total| vec![total])
    };
    (0..terms.len()).map(reduce_cluster).collect::<Checked<_>>().map(Some)
}

fn combiner_of(kind: AllReduceOperation) -> Combiner {
    match kind {
        AllReduceOperation::Add => Combiner::Add,
        AllReduceOperation::Mul => Combiner::Mul,
        AllReduceOperation::And => Combiner::And,
        AllReduceOperation::Or => Combiner::Or,
        AllReduceOperation::Xor => Combiner::Xor,
        AllReduceOperation::Maxsi => Combiner::MaxSigned,
        AllReduceOperation::Maxui => Combiner::MaxUnsigned,
        AllReduceOperation::Minsi => Combiner::MinSigned,
        AllReduceOperation::Minui => Combiner::MinUnsigned,
        AllReduceOperation::Maximumf => Combiner::Maximum,
        AllReduceOperation::Maxnumf => Combiner::MaxNumber,
        AllReduceOperation::Minimumf => Combiner::Minimum,
        AllReduceOperation::Minnumf => Combiner::MinNumber,
    }
}
