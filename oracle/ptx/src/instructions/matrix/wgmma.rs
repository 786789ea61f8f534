//! `wgmma`, with both factors in shared memory. Each warp of a warpgroup computes its own sixteen rows.
//!
//! It completes at once, so a missing `wgmma.wait_group` is not seen. `ptxas` adds one itself where a result is used early.

use super::mma::accumulator_layout;
use super::{Element, Matrix, Shape, Warp, together};
use crate::block::WARP_SIZE;
use crate::instructions::{Action, Syntax, Table, action};
use crate::memory::{Space, swizzled};
use crate::parse::Operand;
use crate::thread::{Checked, fault};
use crate::types::mask;

pub const INSTRUCTIONS: Table = &[
    ("wgmma", multiply),
    ("wgmma", |syntax| {
        syntax.take(|name| ["fence", "commit_group", "wait_group"].contains(&name).then_some(()))?;
        syntax.aligned().and_then(|()| action(|_| Ok(())))
    }),
];

const WARPS_IN_A_GROUP: usize = 4;
const ROWS_OF_A_WARP: usize = 16;

/// Where a factor lies. Its offsets are in bytes.
struct Descriptor {
    start: u64,
    leading_offset: u64,
    stride_offset: u64,
    /// The bytes of a swizzled row. 16 stands for no swizzling.
    span: u64,
    is_k_major: bool,
}

impl Descriptor {
    fn decode(bits: u64, is_k_major: bool) -> Checked<Self> {
        let field = |shift: u32| (bits >> shift & mask(14)) << 4;
        if bits >> 49 & mask(3) != 0 {
            return Err(crate::Error::Unsupported("a matrix descriptor with a base offset".to_owned()).into());
        }
        let span = [16, 128, 64, 32][(bits >> 62) as usize];
        Ok(Self { start: field(0), leading_offset: field(16), stride_offset: field(32), span, is_k_major })
    }

    /// By the ISA's canonical layouts. `outer` is the row of A or the column of B.
    fn address(&self, outer: u64, k: u64, bytes: u64) -> u64 {
        let Self { start, leading_offset, stride_offset, span, is_k_major } = *self;
        let (row, along) = if is_k_major { (outer, k * bytes) } else { (k, outer * bytes) };
        let (next_rows, next_span) = if span == 16 && !is_k_major {
            (leading_offset, stride_offset)
        } else {
            (stride_offset, leading_offset)
        };
        swizzled(start + row % 8 * span + row / 8 * next_rows + along % span + along / span * next_span, span)
    }

    /// `index` gives the outer index and `k` of a row and a column.
    fn load(
        &self,
        warp: &mut Warp,
        (element, scale): (Element, f64),
        [rows, columns]: [usize; 2],
        index: impl Fn(usize, usize) -> [usize; 2],
    ) -> Checked<Matrix> {
        let bytes = element.width() as usize / 8;
        let number = |nth: usize| {
            let [outer, k] = index(nth / columns, nth % columns);
            let bits = warp.load(Space::Shared, self.address(outer as u64, k as u64, bytes as u64), bytes)?;
            Ok(scale * element.decode(bits))
        };
        Ok(Matrix { columns, numbers: (0..rows * columns).map(number).collect::<Checked<_>>()? })
    }
}

fn multiply(syntax: &mut Syntax) -> Option<Action> {
    syntax.aligned().filter(|()| syntax.flag("mma_async"))?;
    let (Shape { m, n, k }, saturates) = (syntax.take(Shape::named)?, syntax.flag("satfinite"));
    let [sum, left, right] = [(); 3].map(|()| syntax.take(Element::named).filter(|it| it.width() >= 8));
    let (d, elements) = (syntax.fragment(0, sum?)?, [left?, right?]);
    (m == WARPS_IN_A_GROUP * ROWS_OF_A_WARP && d.len() * WARP_SIZE == ROWS_OF_A_WARP * n && n % 8 == 0)
        .then_some(())?;
    let slot = |operand: &Operand| if let Operand::Slot(slot) = operand { Some(*slot) } else { None };
    // Two descriptors and whether to accumulate. Then may come two signs, and whether each factor is transposed.
    let operands: Vec<usize> = syntax.operands[1..].iter().map(slot).collect::<Option<_>>()?;
    matches!(operands.len(), 3 | 5 | 7).then_some(())?;
    together(move |warp| {
        let position = warp.lanes[0].position;
        let nth_warp = position.rank as usize / WARP_SIZE;
        let threads: u32 = position.launch.block.iter().product();
        if (nth_warp + 1).next_multiple_of(WARPS_IN_A_GROUP) * WARP_SIZE > threads as usize {
            return fault("`wgmma` runs in a warpgroup that lacks some of its warps");
        }
        let factor = |nth: usize| -> Checked<_> {
            let immediate = |position: usize| {
                operands.get(position + nth).map(|&it| warp.lanes[0].frame.slots[it] as i32)
            };
            let descriptor = Descriptor::decode(warp.uniform(operands[nth], 64)?, immediate(5) != Some(1))?;
            Ok((descriptor, (elements[nth], f64::from(immediate(3).unwrap_or(1)))))
        };
        let (a, b, first_row) = (factor(0)?, factor(1)?, nth_warp % WARPS_IN_A_GROUP * ROWS_OF_A_WARP);
        let a = a.0.load(warp, a.1, [ROWS_OF_A_WARP, k], |row, column| [first_row + row, column])?;
        let b = b.0.load(warp, b.1, [k, n], |row, column| [column, row])?;
        let layout = |lane, position| accumulator_layout(ROWS_OF_A_WARP / 8, lane, position);
        let mut sums = match warp.uniform(operands[2], 1)? {
            0 => Matrix::zeros(ROWS_OF_A_WARP, n),
            _ => warp.gather(&d, [ROWS_OF_A_WARP, n], &layout),
        };
        sums.add_product(&a, &b);
        warp.scatter(&sums, &d, &layout, saturates);
        Ok(())
    })
}
