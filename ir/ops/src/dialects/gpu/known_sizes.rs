//! What ops promise of the sizes of their launch.

use mlir_hunt_ir::Op;

use super::LaunchArgument;

/// The attributes with which an id, a size or a kernel promises something of the sizes of its launch.
pub const SIZE_PROMISES: [&str; 4] =
    ["upper_bound", "known_block_size", "known_grid_size", "known_cluster_size"];

/// What a function states of the launches in which it runs.
#[derive(Clone, Copy, Debug)]
pub struct KnownSize<'a> {
    /// The attribute's, without a dialect's prefix.
    pub name: &'a str,
    pub of: LaunchArgument,
    pub sizes: &'a [i64],
}

/// They are properties of a `gpu.func`, and discardable attributes of any other function.
pub fn known_sizes(function: &Op) -> impl Iterator<Item = KnownSize<'_>> {
    function.all_attributes().filter_map(|(name, value)| {
        let name = name.strip_prefix("gpu.").unwrap_or(name);
        let of = match name {
            "known_grid_size" => LaunchArgument::GridSize,
            "known_block_size" => LaunchArgument::BlockSize,
            "known_cluster_size" => LaunchArgument::ClusterSize,
            _ => return None,
        };
        Some(KnownSize { name, of, sizes: value.as_integers()? })
    })
}
