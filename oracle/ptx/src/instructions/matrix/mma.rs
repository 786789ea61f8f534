//! `mma` and `ldmatrix`, whose fragments have a layout that the ISA states.
//!
//! A matrix is cut into tiles of eight rows. Four neighbouring lanes hold one row of a tile, with one register each.

use super::{Element, Shape, together};
use crate::block::WARP_SIZE;
use crate::instructions::movement::Access;
use crate::instructions::{Action, Syntax, Table};
use crate::memory::Space;
use crate::thread::fault;

pub const INSTRUCTIONS: Table = &[("mma", multiply), ("ldmatrix", load_tiles)];

/// Of a row of a tile in shared memory.
const ROW_BYTES: u64 = 16;

/// Two neighbouring columns at a time, of the upper tile and then of the lower.
pub(super) fn accumulator_layout(row_tiles: usize, lane: usize, position: usize) -> [usize; 2] {
    let tile = position / 2;
    [tile % row_tiles * 8 + lane / 4, tile / row_tiles * 8 + lane % 4 * 2 + position % 2]
}

/// The tiles of A go down first. B has the layout of one column of tiles, transposed.
fn factor_layout(element: Element, row_tiles: usize, lane: usize, position: usize) -> [usize; 2] {
    let count = element.in_a_register();
    let tile = position / count;
    [tile % row_tiles * 8 + lane / 4, (tile / row_tiles * 4 + lane % 4) * count + position % count]
}

fn multiply(syntax: &mut Syntax) -> Option<Action> {
    syntax.aligned().filter(|()| syntax.modifiers.windows(2).any(|pair| pair == ["row", "col"]))?;
    syntax.ignore(&["row", "col", "rn"]);
    let (Shape { m, n, k }, saturates) = (syntax.take(Shape::named)?, syntax.flag("satfinite"));
    let mut fragment = |position| syntax.take(Element::named).and_then(|it| syntax.fragment(position, it));
    let [d, a, b, c] = [fragment(0)?, fragment(1)?, fragment(2)?, fragment(3)?];
    // That leaves out m8n8k4 of f16, which does four products at once.
    let is_held_once = [&a, &b, &c, &d].map(|it| it.len() * WARP_SIZE) == [m * k, k * n, m * n, m * n];
    (is_held_once && matches!((m, n), (8 | 16, 8))).then_some(())?;
    together(move |warp| {
        let of_sums = |lane, position| accumulator_layout(m / 8, lane, position);
        let of_b = |lane, position| {
            let [column, row] = factor_layout(b.element, 1, lane, position);
            [row, column]
        };
        let left = warp.gather(&a, [m, k], &|lane, position| factor_layout(a.element, m / 8, lane, position));
        let mut sums = warp.gather(&c, [m, n], &of_sums);
        sums.add_product(&left, &warp.gather(&b, [k, n], &of_b));
        warp.scatter(&sums, &d, &of_sums, saturates);
        Ok(())
    })
}

/// Eight lanes give the addresses of each tile's rows.
fn load_tiles(syntax: &mut Syntax) -> Option<Action> {
    syntax.aligned().filter(|()| syntax.flag("m8n8"))?;
    let (count, transposes) = (syntax.choice(&[("x1", 1), ("x2", 2), ("x4", 4)])?, syntax.flag("trans"));
    let access = Access::at(syntax, 1).filter(|it| it.ty.width == 16)?;
    let fragment = syntax.fragment(0, Element::F16).filter(|it| it.slots.len() == count)?;
    together(move |warp| {
        let rows = Vec::from_iter(warp.lanes[..8 * count].iter().map(|lane| access.resolve(lane)));
        if rows.iter().any(|&(space, address)| space != Space::Shared || !address.is_multiple_of(ROW_BYTES)) {
            return fault("a row of `ldmatrix` is misaligned, or is not in shared memory");
        }
        for (lane, position) in fragment.positions() {
            let (across, along) = (lane / 4, lane % 4 * 2 + position % 2);
            let (row, column) = if transposes { (along, across) } else { (across, along) };
            let bits =
                warp.load(Space::Shared, rows[position / 2 * 8 + row].1.wrapping_add(2 * column as u64), 2)?;
            fragment.set(&mut warp.lanes[lane], position, bits);
        }
        Ok(())
    })
}
