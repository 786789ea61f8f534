//! What the tensor memory accelerator knows of a tensor. Its bytes are opaque to kernels, so the encoding is our own.

use crate::Error;
use crate::memory::Space;
use crate::thread::{Checked, Machine, fault};

const MOST_RANK: usize = 5;
const MARK: u16 = 0x7A3A;

/// The innermost dimension comes first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorMap {
    pub address: u64,
    pub sizes: Vec<u64>,
    /// In bytes. The first is the size of an element.
    pub strides: Vec<u64>,
    pub tile: Vec<u64>,
    /// The bytes of a swizzled row. 16 stands for no swizzling.
    pub span: u64,
    pub fills_with_nan: bool,
}

impl TensorMap {
    pub const BYTES: usize = 128;

    pub fn element_bytes(&self) -> u64 {
        self.strides[0]
    }

    /// What `cuTensorMapEncodeTiled` demands.
    pub fn check(&self) -> Result<(), Error> {
        let rank = self.sizes.len();
        let is_valid = (1..=MOST_RANK).contains(&rank)
            && [self.strides.len(), self.tile.len()] == [rank; 2]
            && matches!(self.element_bytes(), 1 | 2 | 4 | 8)
            && matches!(self.span, 16 | 32 | 64 | 128)
            && self.sizes.iter().all(|size| (1..=u32::MAX.into()).contains(size))
            && self.tile.iter().all(|extent| (1..=256).contains(extent))
            && self.strides[1..].iter().all(|stride| stride.is_multiple_of(16) && stride >> 40 == 0)
            && (self.address | (self.tile[0] * self.element_bytes())).is_multiple_of(16)
            && (self.span == 16 || self.tile[0] * self.element_bytes() <= self.span);
        is_valid.then_some(()).ok_or_else(|| Error::Fault("a tensor map is invalid".to_owned()))
    }

    pub fn encode(&self) -> [u8; Self::BYTES] {
        let head = u64::from(MARK)
            | (self.sizes.len() as u64) << 16
            | u64::from(self.fills_with_nan) << 24
            | self.span << 32;
        let dimensions =
            (0..self.sizes.len()).flat_map(|it| [self.sizes[it] << 16 | self.tile[it], self.strides[it]]);
        let mut bytes = [0; Self::BYTES];
        for (place, word) in
            bytes.as_chunks_mut().0.iter_mut().zip([head, self.address].into_iter().chain(dimensions))
        {
            *place = word.to_le_bytes();
        }
        bytes
    }

    pub(crate) fn read(machine: &mut Machine, address: u64) -> Checked<Self> {
        let word = |nth: u64| machine.load(Space::Generic, address.wrapping_add(8 * nth), 8);
        let words: Vec<u64> = (0..2 + 2 * MOST_RANK as u64).map(word).collect::<Checked<_>>()?;
        if words[0] as u16 != MARK {
            return fault("a kernel takes other memory for a tensor map");
        }
        let dimensions = || words[2..].chunks(2).take((words[0] >> 16) as u8 as usize);
        let map = Self {
            address: words[1],
            sizes: dimensions().map(|it| it[0] >> 16).collect(),
            strides: dimensions().map(|it| it[1]).collect(),
            tile: dimensions().map(|it| it[0] & 0xFFFF).collect(),
            span: words[0] >> 32,
            fills_with_nan: words[0] >> 24 & 1 == 1,
        };
        Ok(map.check().and(Ok(map))?)
    }
}
