//! The tensor cores' instructions. All lanes of a warp wait for each other, and then the work is done once.
//!
//! A sum of products is taken exactly and rounded once. The ISA leaves its rounding open, so only exact data has one result.

pub mod mma;
pub mod wgmma;
pub mod wmma;

use std::sync::Arc;

use super::control::wait;
use super::{Action, Syntax, action};
use crate::block::{Block, WARP_SIZE};
use crate::memory::Space;
use crate::number::{Format, NEAREST};
use crate::thread::{Checked, State, Thread};
use crate::types::mask;

pub type WarpAction = Arc<dyn Fn(&mut Warp) -> Checked<()> + Send + Sync>;

/// A whole warp, at one instruction.
pub struct Warp<'a, 'b> {
    pub block: &'a mut Block<'b>,
    pub lanes: &'a mut [Thread],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Float(Format),
    Tf32,
    Integer { width: u32, is_signed: bool },
}

#[derive(Clone, Copy)]
struct Shape {
    m: usize,
    n: usize,
    k: usize,
}

/// The registers in which each lane has its part of a matrix.
#[derive(Clone)]
struct Fragment {
    slots: Vec<usize>,
    element: Element,
}

/// In row-major order.
struct Matrix {
    columns: usize,
    numbers: Vec<f64>,
}

/// From a lane and a position in its fragment, to a row and a column.
type Layout<'l> = &'l dyn Fn(usize, usize) -> [usize; 2];

fn together(act: impl Fn(&mut Warp) -> Checked<()> + Send + Sync + 'static) -> Option<Action> {
    let act: WarpAction = Arc::new(act);
    action(move |machine| wait(machine, State::Aligned(act.clone())))
}

impl Element {
    const F16: Self = Self::Float(Format::F16);

    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "f16" => Self::F16,
            "bf16" => Self::Float(Format::BF16),
            "f32" => Self::Float(Format::F32),
            "f64" => Self::Float(Format::F64),
            "tf32" => Self::Tf32,
            "s4" | "s8" | "s32" | "u4" | "u8" => {
                Self::Integer { width: name[1..].parse().ok()?, is_signed: name.starts_with('s') }
            }
            _ => return None,
        })
    }

    fn width(self) -> u32 {
        match self {
            Self::Float(format) => format.sign_bit().ilog2() + 1,
            Self::Tf32 => 32,
            Self::Integer { width, .. } => width,
        }
    }

    fn in_a_register(self) -> usize {
        (32 / self.width()).max(1) as usize
    }

    /// `bits` has no others above the element's.
    fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Float(format) => format.decode(bits),
            Self::Tf32 => Format::F32.decode(bits & !mask(13)),
            Self::Integer { width, is_signed: true } => {
                ((bits << (64 - width)) as i64 >> (64 - width)) as f64
            }
            Self::Integer { .. } => bits as f64,
        }
    }

    /// Of an accumulator.
    fn encode(self, number: f64, saturates: bool) -> u64 {
        match self {
            Self::Float(format) => format.round(number, NEAREST),
            _ if saturates => (number as i32 as u32).into(),
            _ => (number as i64 as u32).into(),
        }
    }
}

impl Shape {
    fn named(name: &str) -> Option<Self> {
        let (m, rest) = name.strip_prefix('m')?.split_once('n')?;
        let (n, k) = rest.split_once('k')?;
        let size = |digits: &str| digits.parse().ok().filter(|size| (4..=256).contains(size));
        Some(Self { m: size(m)?, n: size(n)?, k: size(k)? })
    }
}

impl Fragment {
    fn len(&self) -> usize {
        self.slots.len() * self.element.in_a_register()
    }

    /// The slot of an element, and its lowest bit there.
    fn place(&self, position: usize) -> (usize, u32) {
        let count = self.element.in_a_register();
        (self.slots[position / count], (position % count) as u32 * self.element.width())
    }

    fn get(&self, thread: &Thread, position: usize) -> u64 {
        let (slot, shift) = self.place(position);
        thread.frame.slots[slot] >> shift & mask(self.element.width())
    }

    fn set(&self, thread: &mut Thread, position: usize, bits: u64) {
        let (slot, shift) = self.place(position);
        let register = &mut thread.frame.slots[slot];
        *register = *register & !(mask(self.element.width()) << shift) | bits << shift;
    }

    /// Each lane with each position.
    fn positions(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let length = self.len();
        (0..WARP_SIZE).flat_map(move |lane| (0..length).map(move |position| (lane, position)))
    }
}

impl Matrix {
    fn zeros(rows: usize, columns: usize) -> Self {
        Self { columns, numbers: vec![0.0; rows * columns] }
    }

    fn add_product(&mut self, a: &Self, b: &Self) {
        for (sums, factors) in self.numbers.chunks_mut(self.columns).zip(a.numbers.chunks(a.columns)) {
            for (factor, row) in factors.iter().zip(b.numbers.chunks(b.columns)) {
                sums.iter_mut().zip(row).for_each(|(sum, other)| *sum += factor * other);
            }
        }
    }
}

impl Warp<'_, '_> {
    /// Does the work of the instruction, if all lanes have come to one. Returns whether they may go on.
    pub fn complete(&mut self) -> Checked<bool> {
        let State::Aligned(act) = &self.lanes[0].state else { return Ok(false) };
        let is_there = |lane: &Thread| matches!(&lane.state, State::Aligned(own) if Arc::ptr_eq(own, act));
        if self.lanes.len() < WARP_SIZE || !self.lanes.iter().all(is_there) {
            return Ok(false);
        }
        let (act, position) = (act.clone(), (self.lanes[0].frame.function, self.lanes[0].frame.next));
        act(self)
            .map_err(|why| crate::thread::with_context_lines(*why, &self.block.module.functions, position))?;
        self.lanes.iter_mut().for_each(|lane| lane.state = State::Running);
        Ok(true)
    }

    /// An operand that all lanes must agree on.
    fn uniform(&self, slot: usize, width: u32) -> Checked<u64> {
        let of = |lane: &Thread| lane.frame.slots[slot] & mask(width);
        if self.lanes.iter().any(|lane| of(lane) != of(&self.lanes[0])) {
            return crate::thread::fault("the lanes of a warp differ in the place of a matrix");
        }
        Ok(of(&self.lanes[0]))
    }

    fn load(&mut self, space: Space, address: u64, size: usize) -> Checked<u64> {
        self.block.machine(&mut self.lanes[0]).load(space, address, size)
    }

    fn gather(&self, fragment: &Fragment, [rows, columns]: [usize; 2], layout: Layout) -> Matrix {
        let mut matrix = Matrix::zeros(rows, columns);
        for (lane, position) in fragment.positions() {
            let [row, column] = layout(lane, position);
            matrix.numbers[row * columns + column] =
                fragment.element.decode(fragment.get(&self.lanes[lane], position));
        }
        matrix
    }

    fn scatter(&mut self, matrix: &Matrix, fragment: &Fragment, layout: Layout, saturates: bool) {
        for (lane, position) in fragment.positions() {
            let [row, column] = layout(lane, position);
            let bits = fragment.element.encode(matrix.numbers[row * matrix.columns + column], saturates);
            fragment.set(&mut self.lanes[lane], position, bits);
        }
    }
}

impl Syntax<'_> {
    fn aligned(&mut self) -> Option<()> {
        (self.flag("sync") && self.flag("aligned")).then_some(())
    }

    fn fragment(&self, position: usize, element: Element) -> Option<Fragment> {
        Some(Fragment { slots: self.vector(position)?, element })
    }
}
