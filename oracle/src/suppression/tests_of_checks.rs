//! The test of each suppression that only leaves out one check.

use crate::Case;
use crate::expected::Expected;

pub fn counts_by_policy(case: &Case, _: &Expected) -> bool {
    case.pipeline.passes.iter().any(|pass| case.route.may_leak(pass))
}

pub fn leaves_objects_pending(case: &Case, expected: &Expected) -> bool {
    expected.leaves_objects_pending
        && case.pipeline.passes.iter().any(|pass| case.route.counts_references(pass))
}

pub fn leaves_streams_open(case: &Case, expected: &Expected) -> bool {
    expected.leaves_streams_open && case.execution.is_some()
}

pub fn blocks_in_task(case: &Case, expected: &Expected) -> bool {
    expected.blocks_in_task && case.execution.is_some()
}
