//! `linalg.pack` and `linalg.unpack`.

use itertools::Itertools;
use mlir_hunt_ops::linalg;

use crate::datum::{Datum, Taint};
use crate::descriptor::delinearise;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;

/// How the dimensions of a packed tensor lie in the plain one.
struct Tiling {
    /// For each outer dimension, the plain one that it steps through.
    outer: Vec<usize>,
    /// For each inner dimension, the plain one that it tiles.
    inner: Vec<usize>,
    /// For each plain dimension. One that is not tiled has 1.
    tile_sizes: Vec<i64>,
}

impl Tiling {
    fn new(rank: usize, permutation: Option<&[i64]>, tiled: Option<&[i64]>, tiles: &[i64]) -> Checked<Self> {
        let dims = |dims: &[i64]| dims.iter().map(|&dim| dim as usize).collect_vec();
        let outer = permutation.filter(|it| !it.is_empty()).map_or_else(|| (0..rank).collect(), dims);
        let inner = dims(tiled.or_unsupported()?);
        let is_valid = |dims: &[usize]| dims.iter().all_unique() && dims.iter().all(|&dim| dim < rank);
        if outer.len() != rank || inner.len() != tiles.len() || !is_valid(&outer) || !is_valid(&inner) {
            return None.or_unsupported();
        } else if tiles.iter().any(|&size| size <= 0) {
            return undefined("a tile's size is not positive");
        }
        let mut tile_sizes = vec![1; rank];
        inner.iter().zip(tiles).for_each(|(&dim, &size)| tile_sizes[dim] = size);
        Ok(Self { outer, inner, tile_sizes })
    }

    fn packed_sizes(&self, plain: &[i64]) -> Vec<i64> {
        let outer =
            self.outer.iter().map(|&dim| (plain[dim] as u64).div_ceil(self.tile_sizes[dim] as u64) as i64);
        outer.chain(self.inner.iter().map(|&dim| self.tile_sizes[dim])).collect()
    }

    fn packed_indices(&self, plain: &[i64]) -> Vec<i64> {
        let outer = self.outer.iter().map(|&dim| plain[dim] / self.tile_sizes[dim]);
        outer.chain(self.inner.iter().map(|&dim| plain[dim] % self.tile_sizes[dim])).collect()
    }
}

pub fn pack(step: &mut Step) -> Checked<Datum> {
    let op: linalg::Pack = step.view()?;
    let (source, tiles) =
        (step.tensor(op.source())?, step.mixed_indices(op.static_inner_tiles(), op.inner_tiles())?);
    let tiling = Tiling::new(source.sizes().len(), op.outer_dims_perm(), op.inner_dims_pos(), &tiles)?;
    let padding = op.padding_value().map(|value| step.get(value)?.lane(0)).transpose()?;
    if step.tensor(op.dest())?.sizes() != tiling.packed_sizes(source.sizes()) {
        return undefined("a packed tensor does not have the sizes that its tiles give");
    } else if padding.is_none()
        && source.sizes().iter().zip(&tiling.tile_sizes).any(|(size, tile)| size % tile != 0)
    {
        return undefined("a tile is incomplete, and there is no padding value");
    }
    step.world.consume_fuel(source.elements().len() as u64)?;
    let mut result = step.tensor_to_update(op.dest())?;
    result.elements_mut().fill(padding.unwrap_or(Err(Taint::UNINITIALISED)));
    for (position, &element) in source.elements().iter().enumerate() {
        result.set(&tiling.packed_indices(&delinearise(position as u64, source.sizes())), element)?;
    }
    Ok(result.into())
}

pub fn unpack(step: &mut Step) -> Checked<Datum> {
    let op: linalg::UnPack = step.view()?;
    let (source, tiles) =
        (step.tensor(op.source())?, step.mixed_indices(op.static_inner_tiles(), op.inner_tiles())?);
    let mut result = step.tensor_to_update(op.dest())?;
    let sizes = result.sizes().to_vec();
    let tiling = Tiling::new(sizes.len(), op.outer_dims_perm(), op.inner_dims_pos(), &tiles)?;
    let fits = |(nth, (&actual, needed)): (usize, (&i64, i64))| {
        actual == needed
            || actual > needed && tiling.outer.get(nth).is_some_and(|dim| tiling.inner.contains(dim))
    };
    if !source.sizes().iter().zip(tiling.packed_sizes(&sizes)).enumerate().all(fits) {
        return undefined("a packed tensor does not have the sizes that its tiles give");
    } else if source.sizes() != tiling.packed_sizes(&sizes) {
        // The description allows it, and the verifier does not where sizes are static.
        return unspecified("an unpacking drops whole tiles");
    }
    step.world.consume_fuel(result.elements().len() as u64)?;
    for (position, element) in result.elements_mut().iter_mut().enumerate() {
        *element = source.get(&tiling.packed_indices(&delinearise(position as u64, &sizes)))?;
    }
    Ok(result.into())
}
