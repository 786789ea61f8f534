//! The passes. Each only lists the edits that might help, in the order of their ops.

mod acc;
mod branches;
pub mod constants;
mod details;
mod erase;
mod excerpt;
mod forward;
mod groups;
mod hide;
mod hoist;
mod inline;
mod kernels;
pub mod launches;
mod observe;
mod signatures;
mod slices;
mod slots;
pub mod types;

use crate::edit::Edit;
use crate::survey::Survey;

pub type Pass = fn(&Survey) -> Vec<Edit>;

/// These take one test each, and may make every later one much cheaper.
pub const FIRST: &[Pass] = &[details::drop_locations, constants::splat_data];

/// Tried one at a time on a large module, until one is taken.
pub const GUESSES: Pass = slices::rare_ops;

/// Each chunk of these that is taken removes its share of the whole module.
pub const BULK: &[Pass] = &[erase::symbols, erase::any_ops, erase::ops_for_arguments];

/// Those that remove the most for each test come first.
pub const MAIN: &[Pass] = &[
    constants::splat_data,
    erase::symbols,
    erase::outer_ops,
    acc::drop_constructs,
    acc::drop_data_clauses,
    acc::drop_other_clauses,
    erase::dead_ops,
    slots::drop_slots,
    signatures::drop_parameters_and_results,
    launches::drop_attributions,
    launches::drop_kernel_parameters,
    erase::any_ops,
    erase::ops_for_arguments,
    launches::drop_tokens,
    launches::simplify_sizes,
    kernels::inline_kernels,
    kernels::run_on_host,
    acc::drop_axes,
    acc::serialise,
    hoist::hoist_bodies,
    branches::fold_branches,
    branches::cut_back_edges,
    branches::return_early,
    branches::merge_blocks,
    branches::drop_block_arguments,
    inline::inline_calls,
    forward::forward_operands,
    forward::reuse_earlier_values,
    groups::shrink_groups,
    observe::print_directly,
    hide::hide_values,
    kernels::sink_constants,
    constants::simplify_constants,
];

/// Most of their edits do not verify or remove little, so they wait until the others are done.
pub const POLISH: &[Pass] = &[
    excerpt::excerpt_arithmetic,
    erase::ops_for_unknown_values,
    erase::users_of_odd_constants,
    branches::skip_ahead,
    constants::splat_results,
    details::empty_regions,
    slots::guess_slots,
    details::drop_operands_and_results,
    hoist::unwrap_symbols,
    details::drop_locations,
    details::drop_attributes,
    launches::simplify_shuffles,
    types::shrink_shapes,
    types::simplify_elements,
];
