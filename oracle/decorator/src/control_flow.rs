//! The edges between blocks.

use mlir_hunt_ir::{Op, Region};

#[derive(Clone, Copy)]
pub struct Edge<'r> {
    /// The position of the branch's block.
    pub from: usize,
    pub branch: &'r Op,
    /// Which of the branch's successors it leads to.
    pub successor: usize,
}

/// For each block.
pub fn incoming_edges(region: &Region) -> Vec<Vec<Edge<'_>>> {
    let mut incoming = vec![Vec::new(); region.blocks.len()];
    for (from, block) in region.blocks.iter().enumerate() {
        let Some(branch) = block.ops.last() else { continue };
        for (successor, &to) in branch.successors.iter().enumerate() {
            if let Some(edges) = incoming.get_mut(to) {
                edges.push(Edge { from, branch, successor });
            }
        }
    }
    incoming
}
