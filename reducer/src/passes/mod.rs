//! The passes that work on any dialect, and the order of all passes. Each only lists the edits that might help, in the
//! order of their ops.

mod branches;
pub mod cases;
mod constants;
mod details;
mod erase;
mod fields;
mod forward;
mod hide;
mod hoist;
mod inline;
mod maps;
mod operands;
mod resources;
mod signatures;
mod slices;
pub mod slots;
pub mod types;

use std::sync::LazyLock;

use itertools::Itertools;

use crate::analysis::Analysis;
use crate::dialects::DIALECTS;
use crate::edit::Edit;

pub struct Pass {
    pub phase: Phase,
    /// Its place among the passes of its phase, those of all dialects included. A lower one runs sooner.
    pub rank: u16,
    /// Breaks a tie between ranks.
    pub name: &'static str,
    pub edits: fn(&Analysis) -> Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// These take one test each, and may make every later one much cheaper.
    First,
    /// Their edits are tried one at a time on a large module, until one is taken.
    Guess,
    /// Each chunk of these that is taken removes its share of the whole module.
    Bulk,
    /// Those that remove the most for each test come first.
    Main,
    /// Most of their edits do not verify or remove little, so they wait until the others are done.
    Polish,
    /// Those whose edits [`hide::hide_values`] tries again.
    Hide,
}

/// A table of passes, each row with a phase, a rank and a function.
macro_rules! passes {
    ($($phase:ident $rank:literal $edits:path;)*) => {
        &[$($crate::passes::Pass {
            phase: $crate::passes::Phase::$phase,
            rank: $rank,
            name: stringify!($edits),
            edits: $edits,
        }),*]
    };
}
pub(crate) use passes;

/// The hundreds of a rank in `Main` say what kind of pass it is, so that a dialect can place its own.
const GENERIC: &[Pass] = passes! {
    First 100 details::drop_locations;
    First 120 branches::erase_unreachable_blocks;
    First 150 resources::drop_unused_blobs;
    First 200 constants::splat_data;
    First 210 resources::splat_blobs;

    Guess 100 slices::rare_ops;

    Bulk 100 erase::symbols;
    Bulk 200 erase::any_ops;
    Bulk 300 erase::ops_for_arguments;

    // Whole symbols and constructs go.
    Main 100 constants::splat_data;
    Main 110 erase::symbols;
    Main 120 erase::outer_ops;
    // What only passes through goes.
    Main 200 erase::dead_ops;
    Main 210 slots::drop_slots;
    Main 220 signatures::drop_parameters_and_results;
    // Single ops go, and those that stay get simpler.
    Main 300 erase::any_ops;
    Main 310 erase::ops_for_arguments;
    // Control flow gets flat.
    Main 400 hoist::hoist_bodies;
    Main 410 branches::fold_branches;
    Main 415 branches::erase_unreachable_blocks;
    Main 420 branches::cut_back_edges;
    Main 430 branches::return_early;
    Main 440 branches::merge_blocks;
    Main 450 branches::drop_block_arguments;
    Main 460 inline::inline_calls;
    // Values take shorter ways.
    Main 500 forward::forward_operands;
    Main 510 forward::reuse_earlier_values;
    // Constants find their form and place.
    Main 600 hide::hide_values;
    Main 650 constants::simplify_constants;

    Polish 200 erase::ops_for_unknown_values;
    Polish 210 erase::users_of_odd_constants;
    Polish 220 branches::skip_ahead;
    Polish 230 cases::drop_cases;
    Polish 300 details::empty_regions;
    Polish 304 operands::drop_with_companions;
    Polish 306 operands::drop_with_some_companions;
    Polish 310 slots::guess_slots;
    Polish 320 details::drop_operands_and_results;
    Polish 330 hoist::unwrap_symbols;
    Polish 340 erase::guessed_terminators;
    Polish 400 details::drop_locations;
    Polish 410 details::drop_attributes;
    Polish 420 resources::drop_unused_blobs;
    Polish 430 resources::splat_blobs;
    Polish 460 maps::drop_results;
    Polish 465 maps::simplify_terms;
    Polish 470 maps::drop_inputs;
    Polish 475 maps::drop_layouts;
    Polish 480 fields::drop_fields;
    Polish 500 types::shrink_shapes;
    Polish 510 types::simplify_elements;

    Hide 200 hoist::hoist_bodies;
    Hide 300 slots::drop_slots;
    Hide 400 signatures::drop_parameters_and_results;
    Hide 500 branches::drop_block_arguments;
    Hide 600 erase::any_ops;
};

/// All passes, in their order.
pub static SCHEDULE: LazyLock<Vec<&Pass>> = LazyLock::new(|| {
    let all = GENERIC.iter().chain(DIALECTS.iter().flat_map(|dialect| dialect.passes));
    all.sorted_by_key(|pass| (pass.phase, pass.rank, pass.name)).collect()
});

impl Phase {
    pub fn passes(self) -> impl Iterator<Item = &'static Pass> {
        SCHEDULE.iter().copied().filter(move |pass| pass.phase == self)
    }
}
