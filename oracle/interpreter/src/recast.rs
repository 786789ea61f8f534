//! Memory that is seen with elements of another shape, as rows of a vector or as one vector of all its elements.
//!
//! Such a view gets an allocation of its own, which has no cells. Each load and store of it goes to the lanes of the
//! original, so lifetimes and races are checked there.

use std::rc::Rc;

use mlir_hunt_ir::Type;

use crate::datum::{Datum, shape_of, width_of};
use crate::descriptor::{Address, MemRef, row_major_strides};
use crate::memory::{AccessibleFrom, Memory, Storage};
use crate::outcome::{Checked, OrUnsupported, unspecified, unsupported};
use crate::race::Mode;
use crate::step::Step;

#[derive(Debug)]
pub struct Recast {
    /// The original's, and the type of its elements.
    allocation: usize,
    original: Type,
    element: Type,
}

fn lanes_of(element: &Type) -> Checked<usize> {
    Ok(shape_of(element)?.iter().product())
}

/// The size of the rows from which LLVM builds an element, unless they lie as close as scalars would.
fn padded_row(element: &Type) -> Checked<Option<usize>> {
    let is_byte_sized = matches!(width_of(element)?, 8 | 16 | 32 | 64);
    Ok(shape_of(element)?.pop().filter(|&row| row > 1 && !(is_byte_sized && row.is_power_of_two())))
}

impl Step<'_, '_> {
    /// `view` has the type `from`.
    pub fn recast(&mut self, view: &MemRef, from: &Type, to: &Type) -> Checked<MemRef> {
        let sizes = to.shaped().and_then(|shaped| shaped.fixed_sizes()).or_unsupported()?;
        let sizes: Vec<i64> = sizes.into_iter().map(|size| size as i64).collect();
        let (original, element) = (from.element().clone(), to.element().clone());
        if view.strides != row_major_strides(&view.sizes) || view.offset != 0 {
            return unsupported("a change of the element type of a view with a layout");
        } else if padded_row(&original)? != padded_row(&element)? {
            return unspecified("memory is seen as vectors whose rows a target may pad or pack");
        }
        // A cast of a cast begins where the first did.
        let (allocation, original) = match self.world.memory.recasts.get(&view.allocation) {
            Some(first) => (first.allocation, first.original.clone()),
            None => (view.allocation, original),
        };
        let kind = (Storage::Global, AccessibleFrom::Both);
        let own = self.world.memory.allocate(kind, vec![0], 1, |_| Datum::bits(0))?.allocation;
        self.world.memory.recasts.insert(own, Rc::new(Recast { allocation, original, element }));
        Ok(MemRef::new(own, 0, sizes.clone(), row_major_strides(&sizes)))
    }
}

impl Memory<'_> {
    /// The allocation that has the cells of this one.
    pub fn original_of(&self, allocation: usize) -> usize {
        self.recasts.get(&allocation).map_or(allocation, |recast| recast.allocation)
    }
}

impl Recast {
    /// The element of the original that holds a lane of the element at `address`, and its lane there.
    fn locate(&self, address: Address, lane: usize) -> Checked<(Address, usize)> {
        let (own, original) = (lanes_of(&self.element)? as i64, lanes_of(&self.original)? as i64);
        let lane = address.cell.saturating_mul(own).saturating_add(lane as i64);
        Ok((
            Address { allocation: self.allocation, cell: lane.div_euclid(original) },
            lane.rem_euclid(original) as usize,
        ))
    }

    pub fn load(&self, step: &mut Step, address: Address) -> Checked<Datum> {
        Datum::from_lanes(&self.element, |lane| {
            let (address, lane) = self.locate(address, lane)?;
            step.load(address)?.lane(lane)
        })
    }

    pub fn store(&self, step: &mut Step, address: Address, datum: &Datum) -> Checked<()> {
        for (lane, &scalar) in datum.lanes()?.iter().enumerate() {
            let (address, lane) = self.locate(address, lane)?;
            match step.access(address, Mode::Write)? {
                Datum::Vector(lanes) => *Rc::make_mut(lanes).get_mut(lane).or_unsupported()? = scalar,
                cell => *cell = Datum::Scalar(scalar),
            }
        }
        Ok(())
    }
}
