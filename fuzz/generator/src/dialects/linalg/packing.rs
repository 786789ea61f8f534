//! `linalg.pack`, and an `unpack` that undoes it or nearly so.

use mlir_hunt_ops::linalg;

use super::select;
use crate::Generator;
use crate::dialects::tensor::{Tensor, fixed_dims};

#[derive(Clone)]
struct Layout {
    outer_order: Vec<usize>,
    /// Dimensions, each with the size of its tiles.
    tiles: Vec<(usize, i64)>,
}

impl Layout {
    fn packed(&self, sizes: &[i64]) -> Vec<i64> {
        let mut outer = sizes.to_vec();
        self.tiles.iter().for_each(|&(dim, tile)| outer[dim] = (sizes[dim] + tile - 1) / tile);
        select(&outer, &self.outer_order).into_iter().chain(self.tiles.iter().map(|it| it.1)).collect()
    }

    /// The greatest sizes that give these packed ones.
    fn unpacked(&self, packed: &[i64]) -> Vec<i64> {
        let mut sizes = vec![0; self.outer_order.len()];
        self.outer_order.iter().zip(packed).for_each(|(&dim, &size)| sizes[dim] = size);
        self.tiles.iter().for_each(|&(dim, tile)| sizes[dim] *= tile);
        sizes
    }

    fn lists(&self) -> [Vec<i64>; 3] {
        let (dims, tiles) = self.tiles.iter().map(|&(dim, tile)| (dim as i64, tile)).unzip();
        [self.outer_order.iter().map(|&dim| dim as i64).collect(), dims, tiles]
    }
}

/// Its tiles are static, so their dimensions must be too.
fn destination(g: &mut Generator, like: &Tensor, sizes: &[i64]) -> Tensor {
    let init = g.unread_init(sizes, &like.element);
    g.cast_to(&init, fixed_dims(sizes))
}

pub fn pack(g: &mut Generator) -> Option<()> {
    let source = g.tensor_that(|it| (1..=3).contains(&it.sizes.len()) && it.element_count() > 0)?;
    let (rank, count) = (source.sizes.len(), g.within(1..=2) as usize);
    let tiles = g.some_order(rank).into_iter().take(count).map(|dim| (dim, g.within(1..=3))).collect();
    let layout = Layout { outer_order: g.some_order(rank), tiles };
    let is_padded = layout.tiles.iter().any(|&(dim, tile)| source.sizes[dim] % tile != 0) || g.one_in(4);
    let padding = is_padded.then(|| g.scalar_element(&source.element));
    let (dest, [order, dims, tiles]) =
        (destination(g, &source, &layout.packed(&source.sizes)), layout.lists());
    let op =
        linalg::Pack::build().source(source.value).dest(dest.value).padding_value(padding.map(|it| it.0));
    let op = op.outer_dims_perm(order).inner_dims_pos(dims).static_inner_tiles(tiles);
    let packed = g.emit_into(op, &dest, source.magnitude.max(padding.map_or(0, |it| it.1)));
    if g.one_in(3) { g.define_tensor(packed) } else { unpack(g, &packed, layout, &source.sizes) }
}

fn unpack(g: &mut Generator, packed: &Tensor, mut layout: Layout, original: &[i64]) -> Option<()> {
    let is_inverse = !g.one_in(3);
    if !is_inverse {
        layout.outer_order = g.some_order(original.len());
    }
    let sizes = if is_inverse { original.to_vec() } else { layout.unpacked(&packed.sizes) };
    let (dest, [order, dims, tiles]) = (destination(g, packed, &sizes), layout.lists());
    let op = linalg::UnPack::build().source(packed.value).dest(dest.value);
    let op = op.outer_dims_perm(order).inner_dims_pos(dims).static_inner_tiles(tiles);
    let result = g.emit_into(op, &dest, packed.magnitude);
    g.define_tensor(result)
}
