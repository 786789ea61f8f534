//! A launch: its limits, its blocks, and the special registers that tell a thread where it is.

use crate::block::{Block, Scheduler, WARP_SIZE};
use crate::memory::WIDEST_ACCESS;
use crate::thread::UNDEFINED;
use crate::{Error, Function, Host, Kernel, Module};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// In blocks.
    pub grid: [u32; 3],
    /// In blocks.
    pub cluster: Option<[u32; 3]>,
    /// In threads.
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub launch: Launch,
    pub block: [u32; 3],
    /// Its rank in the block, in which x varies fastest.
    pub rank: u32,
}

/// Takes an axis.
type Read = fn(&Position, usize) -> u32;

#[derive(Clone, Copy)]
pub struct Special(Read, usize);

const SPECIAL_REGISTERS: &[(&str, Read)] = &[
    ("%tid", |position, axis| coordinates(position.rank.into(), position.launch.block)[axis]),
    ("%ntid", |position, axis| position.launch.block[axis]),
    ("%ctaid", |position, axis| position.block[axis]),
    ("%nctaid", |position, axis| position.launch.grid[axis]),
    ("%clusterid", |position, axis| position.block[axis] / position.cluster(axis)),
    ("%nclusterid", |position, axis| position.launch.grid[axis] / position.cluster(axis)),
    ("%cluster_ctaid", |position, axis| position.block[axis] % position.cluster(axis)),
    ("%cluster_nctaid", Position::cluster),
    ("%laneid", |position, _| position.rank % WARP_SIZE as u32),
    ("%dynamic_smem_size", |position, _| position.launch.dynamic_shared_bytes),
    ("WARP_SZ", |_, _| WARP_SIZE as u32),
];

impl Position {
    fn cluster(&self, axis: usize) -> u32 {
        self.launch.cluster.map_or(1, |cluster| cluster[axis])
    }
}

impl Special {
    pub fn named(name: &str) -> Option<Self> {
        let (name, axis) = name.split_once('.').unwrap_or((name, "x"));
        let (_, read) = SPECIAL_REGISTERS.iter().find(|(known, _)| *known == name)?;
        Some(Self(*read, ["x", "y", "z"].iter().position(|known| *known == axis)?))
    }

    pub fn read(self, position: &Position) -> u32 {
        self.0(position, self.1)
    }
}

fn volume(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().fold(1, |volume, size| volume.saturating_mul(size.into()))
}

fn coordinates(rank: u64, sizes: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = sizes.map(u64::from);
    [rank % x, rank / x % y, rank / x / y].map(|coordinate| coordinate as u32)
}

impl Launch {
    /// The limits that all current devices share.
    pub fn check(&self) -> Result<(), Error> {
        let fits = |sizes: [u32; 3], max: [u32; 3]| (0..3).all(|axis| (1..=max[axis]).contains(&sizes[axis]));
        let divides = |cluster: [u32; 3]| (0..3).all(|axis| self.grid[axis].is_multiple_of(cluster[axis]));
        if !fits(self.grid, [i32::MAX as u32, 65535, 65535]) {
            Err(Error::Fault("a kernel is launched with an invalid grid size".into()))
        } else if !fits(self.block, [1024, 1024, 64]) || volume(self.block) > 1024 {
            Err(Error::Fault("a kernel is launched with an invalid block size".into()))
        } else if self.cluster.is_some_and(|cluster| volume(cluster) > 8 || !divides(cluster)) {
            Err(Error::Fault("a kernel is launched with an invalid cluster size".into()))
        } else {
            Ok(())
        }
    }

    fn meets_directives_of(&self, kernel: &Function) -> bool {
        kernel.max_threads.is_none_or(|max| volume(self.block) <= max)
            && kernel.required_block.is_none_or(|block| block == self.block)
            && kernel.required_cluster.zip(self.cluster).is_none_or(|(required, given)| required == given)
    }
}

impl Module {
    /// Runs a kernel to its end. `arguments` has the bytes of each parameter. The seed 0 takes blocks and threads
    /// in order, 1 in reverse, and the rest at random.
    pub fn launch(
        &mut self,
        kernel: Kernel,
        launch: Launch,
        arguments: &[Vec<u8>],
        seed: u64,
        host: &mut dyn Host,
    ) -> Result<(), Error> {
        /// What one block can have on the largest device.
        const MAX_SHARED_BYTES: usize = 227 << 10;
        /// What `ptxas` allows.
        const MAX_STATIC_SHARED_BYTES: usize = 48 << 10;
        const MAX_BLOCKS: u64 = 1 << 24;
        let function = &self.functions[kernel.0];
        let launch = Launch { cluster: launch.cluster.or(function.required_cluster), ..launch };
        launch.check()?;
        let (shared_addresses, static_bytes) = self.lay_out_shared(kernel);

        let shared_bytes =
            (static_bytes + launch.dynamic_shared_bytes as usize).next_multiple_of(WIDEST_ACCESS);
        if !launch.meets_directives_of(function) {
            return Err(Error::Fault("a kernel is launched with sizes that its directives forbid".into()));
        } else if !self.parameter_sizes(kernel).eq(arguments.iter().map(Vec::len)) {
            return Err(Error::Fault(
                "a kernel is launched with arguments that do not match its parameters".into(),
            ));
        } else if static_bytes > MAX_STATIC_SHARED_BYTES {
            return Err(Error::Unsupported(format!(
                "more than {MAX_STATIC_SHARED_BYTES} bytes of static shared memory"
            )));
        } else if shared_bytes > MAX_SHARED_BYTES || volume(launch.grid) > MAX_BLOCKS {
            let limits =
                format!("more than {MAX_SHARED_BYTES} bytes of shared memory or {MAX_BLOCKS} blocks");
            return Err(Error::Unsupported(limits));
        }
        let mut scheduler = Scheduler::new(seed);
        for rank in scheduler.permutation(volume(launch.grid) as usize) {
            let block = Block {
                module: self,
                shared: vec![UNDEFINED as u8; shared_bytes],
                shared_addresses: &shared_addresses,
                host,
                scheduler: &mut scheduler,
                barriers: Default::default(),
            };
            let position = Position { launch, block: coordinates(rank as u64, launch.grid), rank: 0 };
            block.run(kernel, position, volume(launch.block) as u32, arguments).map_err(|error| *error)?;
        }
        Ok(())
    }

    /// The address of each variable, and where the dynamic memory begins. As `ptxas` does, it puts those with the
    /// strictest alignment first, and among them the smallest.
    fn lay_out_shared(&self, kernel: Kernel) -> (Vec<u64>, usize) {
        let mut variables: Vec<_> = self.shared.iter().enumerate().collect();
        variables.retain(|(_, variable)| variable.kernel.is_none_or(|owner| owner == kernel.0));
        variables.sort_by_key(|(_, variable)| (variable.size.is_none(), !variable.alignment, variable.size));
        let (mut addresses, mut end) = (vec![0; self.shared.len()], 0usize);
        for (position, variable) in variables {
            let start = end.next_multiple_of(variable.alignment);
            (addresses[position], end) = (start as u64, start + variable.size.unwrap_or(0));
        }
        (addresses, end)
    }
}
