//! Routines that lowered code expects from MLIR's runner libraries.

use crate::{Symbol, symbols};

pub const SYMBOLS: &[Symbol] = symbols! {
    "memrefCopy" => memref_copy,
    "rtclock" => seconds,
    "_mlir_ciface_nanoTime" => nanoseconds,
    "printFlops" => print_flops,
    "__truncsfbf2" => f32_to_bf16,
    "__truncdfbf2" => f64_to_bf16,
};

#[repr(C)]
pub struct UnrankedMemRef {
    pub rank: usize,
    /// The allocated and the aligned pointer, the offset, the sizes and the strides.
    pub descriptor: *const i64,
}

#[derive(Clone, Copy)]
pub struct Descriptor<'a> {
    pub data: *mut u8,
    pub offset: i64,
    pub sizes: &'a [i64],
    pub strides: &'a [i64],
}

impl UnrankedMemRef {
    /// # Safety
    ///
    /// The memref must be live.
    pub unsafe fn descriptor(&self) -> Descriptor<'_> {
        // SAFETY: a descriptor has three words, and two more for each dimension.
        let words = unsafe { std::slice::from_raw_parts(self.descriptor, 3 + 2 * self.rank) };
        let (sizes, strides) = words[3..].split_at(self.rank);
        Descriptor { data: words[1] as *mut u8, offset: words[2], sizes, strides }
    }
}

impl Descriptor<'_> {
    /// The address of the element at `position` in row-major order.
    pub fn element(&self, mut position: i64, element_size: i64) -> *mut u8 {
        let mut offset = self.offset;
        for (size, stride) in self.sizes.iter().zip(self.strides).rev() {
            offset += position % size * stride;
            position /= size;
        }
        self.data.wrapping_offset((offset * element_size) as isize)
    }
}

unsafe extern "C" fn memref_copy(element_size: i64, source: &UnrankedMemRef, target: &UnrankedMemRef) {
    // SAFETY: lowered code passes two live memrefs of one shape.
    unsafe {
        let (source, target) = (source.descriptor(), target.descriptor());
        for position in 0..source.sizes.iter().product() {
            source
                .element(position, element_size)
                .copy_to(target.element(position, element_size), element_size as usize);
        }
    }
}

/// The clock stands still, so that a run replays.
extern "C" fn seconds() -> f64 {
    0.0
}

extern "C" fn nanoseconds() -> i64 {
    0
}

/// Upstream's writes to stderr, which is no part of a result.
extern "C" fn print_flops(_: f64) {}

/// The calling convention returns a bf16 in the low bits of a float register.
extern "C" fn f32_to_bf16(number: f32) -> f32 {
    let bits = number.to_bits();
    f32::from_bits(if number.is_nan() { 0x7FC0 } else { (bits + 0x7FFF + (bits >> 16 & 1)) >> 16 })
}

/// Rounding to odd first keeps the second rounding right.
extern "C" fn f64_to_bf16(number: f64) -> f32 {
    let nearest = number as f32;
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > number.abs());
    f32_to_bf16(f32::from_bits(toward_zero | u32::from(f64::from(nearest) != number)))
}
