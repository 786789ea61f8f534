//! The sizes of a launch.

use mlir_hunt_ops::spirv::Target;

use super::{KERNEL_CLUSTERS, KERNEL_GRIDS, KERNEL_ODD_BLOCKS};
use crate::Generator;

/// The lanes of a subgroup on NVIDIA's devices.
pub const WARP_SIZE: i64 = 32;
/// The interpreter runs every one of them, after every pass.
const MOST_THREADS: i64 = 144;

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [i64; 3],
    pub cluster: Option<[i64; 3]>,
    pub block: [i64; 3],
    pub subgroup: i64,
    /// Whether the target says how the block is cut into subgroups.
    pub has_subgroups: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self { grid: [1; 3], cluster: None, block: [4, 1, 1], subgroup: WARP_SIZE, has_subgroups: true }
    }
}

impl Shape {
    pub fn draw(g: &mut Generator) -> Self {
        let block = match (g.tries(KERNEL_ODD_BLOCKS, 2), g.tries(KERNEL_GRIDS, 3)) {
            (false, false) => [g.pick(&[2, 1, 4, 8, 32, 32, 64, 64, 96]), 1, 1],
            (true, false) => [g.pick(&[3, 5, 13, 31, 33, 37, 48, 65, 70]), 1, 1],
            (false, true) => {
                g.pick(&[[2, 2, 1], [1, 2, 2], [4, 2, 4], [8, 4, 2], [16, 4, 1], [1, 32, 2], [2, 1, 16]])
            }
            (true, true) => g.pick(&[[3, 2, 1], [1, 1, 3], [3, 5, 1], [5, 3, 3], [7, 1, 5], [11, 6, 1]]),
        };
        let mut shape = Self { block, ..Self::default() };
        let mut cluster = g.tries(KERNEL_CLUSTERS, 2).then_some([1; 3]);
        for _ in 0..g.below(4) {
            let (axis, factor) = (if g.tries(KERNEL_GRIDS, 2) { g.below(3) } else { 0 }, g.pick(&[2, 2, 3]));
            if shape.threads_in_all() * factor <= MOST_THREADS {
                shape.grid[axis] *= factor;
                let cluster = cluster
                    .as_mut()
                    .filter(|cluster| cluster.iter().product::<i64>() * factor <= 8 && g.one_in(2));
                cluster.into_iter().for_each(|cluster| cluster[axis] *= factor);
            }
        }
        Self { cluster, ..shape }
    }

    pub fn on(self, target: Option<Target>) -> Self {
        let Some(Target { subgroup_size: subgroup }) = target else { return self };
        Self {
            subgroup,
            has_subgroups: self.block[0] == self.threads() && self.threads() % subgroup == 0,
            ..self
        }
    }

    /// In one block.
    pub fn threads(&self) -> i64 {
        self.block.iter().product()
    }

    pub fn threads_in_all(&self) -> i64 {
        self.threads() * self.grid.iter().product::<i64>()
    }

    /// The lanes of the last subgroup, which is the only one that may lack some.
    pub fn fewest_lanes(&self) -> i64 {
        (self.threads() - 1) % self.subgroup + 1
    }
}
