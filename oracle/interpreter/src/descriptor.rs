//! Memref descriptors, which are strided views of an allocation, and the addresses of their elements.

use crate::outcome::{Checked, undefined};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemRef {
    pub allocation: usize,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
    /// Whether it was cut or reshaped from another, and so must not be freed.
    pub is_derived: bool,
    /// Whether the stride of a dimension of size 1 is one of several that would do.
    pub has_open_stride: bool,
    /// Whether compiled code may have it anywhere in a larger allocation.
    pub has_open_offset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub allocation: usize,
    pub cell: i64,
}

impl Address {
    /// So many elements further on in its allocation.
    pub fn plus(self, cells: i64) -> Self {
        Self { cell: self.cell.saturating_add(cells), ..self }
    }
}

pub fn row_major_strides(sizes: &[i64]) -> Vec<i64> {
    (1..=sizes.len()).map(|inner| sizes[inner..].iter().copied().fold(1, i64::wrapping_mul)).collect()
}

pub fn element_count(sizes: &[i64]) -> u64 {
    sizes.iter().map(|&size| size as u64).fold(1, u64::saturating_mul)
}

impl MemRef {
    pub fn new(allocation: usize, offset: i64, sizes: Vec<i64>, strides: Vec<i64>) -> Self {
        Self {
            allocation,
            offset,
            sizes,
            strides,
            is_derived: true,
            has_open_stride: false,
            has_open_offset: false,
        }
    }

    pub fn element_count(&self) -> u64 {
        element_count(&self.sizes)
    }

    fn unchecked_address(&self, indices: &[i64]) -> Address {
        let terms = indices.iter().zip(&self.strides).map(|(index, stride)| index.saturating_mul(*stride));
        Address { allocation: self.allocation, cell: terms.fold(self.offset, i64::saturating_add) }
    }

    pub fn address(&self, indices: &[i64]) -> Checked<Address> {
        let is_inside = indices.len() == self.sizes.len()
            && indices.iter().zip(&self.sizes).all(|(index, &size)| (0..size).contains(index));
        if is_inside { Ok(self.unchecked_address(indices)) } else { undefined("an index is out of bounds") }
    }

    /// Every element, in row-major order.
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        (0..self.element_count()).map(|position| self.address_at(position as usize))
    }

    /// Of the element at a position in row-major order.
    pub fn address_at(&self, position: usize) -> Address {
        let (mut cell, mut outer) = (self.offset, position as u64);
        for (&size, &stride) in self.sizes.iter().zip(&self.strides).rev() {
            cell = cell.saturating_add(((outer % size as u64) as i64).saturating_mul(stride));
            outer /= size as u64;
        }
        Address { allocation: self.allocation, cell }
    }
}

/// `first` plus each index times its stride, for all indices in row-major order.
pub fn strided_offsets(first: i64, sizes: &[i64], strides: &[i64]) -> Vec<i64> {
    let mut offsets = if sizes.contains(&0) { Vec::new() } else { vec![first] };
    for (&size, &stride) in sizes.iter().zip(strides).filter(|(size, _)| **size != 1) {
        let mut inner = Vec::with_capacity(offsets.len() * size as usize);
        offsets.iter().for_each(|outer| inner.extend((0..size).map(|index| outer + index * stride)));
        offsets = inner;
    }
    offsets
}

/// The indices of the element at `position` in row-major order.
pub fn delinearise(mut position: u64, sizes: &[i64]) -> Vec<i64> {
    let mut indices = vec![0; sizes.len()];
    for (index, &size) in indices.iter_mut().zip(sizes).rev() {
        *index = (position % size as u64) as i64;
        position /= size as u64;
    }
    indices
}
