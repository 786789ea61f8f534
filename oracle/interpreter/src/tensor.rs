//! Tensors, which are values: an op that changes one gives another.
//!
//! A [`Ledger`] accounts for the tensors of a run, since no op frees them. It also knows which are *stale*. Bufferization
//! may keep a tensor in the buffer that it was read from, and other passes may delay any computation on it. So when such a
//! buffer changes, every tensor that was made since it was read has no certain contents.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use mlir_hunt_ir::{Dim, Type, Value};

use crate::datum::{Datum, Scalar, width_of};
use crate::descriptor::element_count;
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, undefined, unspecified, unsupported};
use crate::step::Step;

/// The most elements of tensors alive at once. Each takes 16 bytes.
const MAX_ELEMENTS: u64 = 1 << 25;

#[derive(Debug, Default)]
pub struct Ledger {
    live_elements: Cell<u64>,
    made: Cell<u64>,
    /// How many ops have run that bufferization may do in place.
    pub updates: Cell<u64>,
    stale: RefCell<Vec<Range<u64>>>,
    /// Elements made since the machine last charged fuel for them.
    pub work: Cell<u64>,
}

#[derive(Debug)]
pub struct Tensor {
    sizes: Vec<i64>,
    elements: Vec<Scalar>,
    /// How many tensors were made before it.
    serial: u64,
    /// The serial of the explicit allocation of which it is an update, if it is one.
    pub allocation: Option<u64>,
    ledger: Rc<Ledger>,
}

impl Ledger {
    /// The serial of the next tensor.
    pub fn now(&self) -> u64 {
        self.made.get()
    }

    pub fn make_stale_since(&self, mut serial: u64) {
        let mut stale = self.stale.borrow_mut();
        while let Some(overlapping) = stale.pop_if(|last| last.end >= serial) {
            serial = serial.min(overlapping.start);
        }
        stale.push(serial..self.now());
    }

    fn is_stale(&self, serial: u64) -> bool {
        let stale = self.stale.borrow();
        stale.get(stale.partition_point(|range| range.end <= serial)).is_some_and(|it| it.contains(&serial))
    }
}

impl Tensor {
    pub fn sizes(&self) -> &[i64] {
        &self.sizes
    }

    /// In row-major order.
    pub fn elements(&self) -> &[Scalar] {
        &self.elements
    }

    pub fn elements_mut(&mut self) -> &mut [Scalar] {
        &mut self.elements
    }

    /// Where an element lies among [`Self::elements`]. Indices out of bounds are undefined.
    pub fn position(&self, indices: &[i64]) -> Checked<usize> {
        let within = |outer: i64, (&index, &size): (&i64, &i64)| {
            (0..size).contains(&index).then(|| outer.wrapping_mul(size).wrapping_add(index))
        };
        match indices.iter().zip(&self.sizes).try_fold(0, within) {
            Some(position) if indices.len() == self.sizes.len() => Ok(position as usize),
            _ => undefined("an index is out of bounds"),
        }
    }

    pub fn get(&self, indices: &[i64]) -> Checked<Scalar> {
        Ok(self.elements[self.position(indices)?])
    }

    pub fn set(&mut self, indices: &[i64], element: Scalar) -> Checked<()> {
        self.position(indices).map(|position| self.elements[position] = element)
    }

    /// Compiled code trusts a value's type, so the two must agree.
    pub fn check_type(&self, ty: &Type) -> Checked<()> {
        let agrees = |(dim, &size): (&Dim, &i64)| *dim == Dim::Dynamic || *dim == Dim::Fixed(size as u64);
        match dims_of(ty)? {
            Some(dims) if dims.len() != self.sizes.len() || !dims.iter().zip(&self.sizes).all(agrees) => {
                undefined("a tensor does not have the sizes that its type states")
            }
            _ => Ok(()),
        }
    }

    /// Keeps the elements in their order.
    pub fn reshape(&mut self, sizes: Vec<i64>) -> Checked<()> {
        if sizes.iter().any(|&size| size < 0) || element_count(&sizes) != self.elements.len() as u64 {
            return undefined("a tensor is reshaped to another number of elements");
        }
        self.sizes = sizes;
        Ok(())
    }
}

impl Drop for Tensor {
    fn drop(&mut self) {
        self.ledger.live_elements.update(|live| live - self.elements.len() as u64);
    }
}

impl From<Tensor> for Datum {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(Rc::new(tensor))
    }
}

/// The dimensions of a tensor type that has a meaning here. `None` if it is unranked.
pub fn dims_of(ty: &Type) -> Checked<Option<&[Dim]>> {
    match ty {
        Type::Tensor(shaped) if shaped.parameters.is_empty() && width_of(ty).is_ok() => {
            Ok(shaped.dims.as_deref())
        }
        _ => unsupported(format_args!("the type {ty}")),
    }
}

/// The sizes of a tensor type, with `dynamic` for those that it leaves open.
pub fn sizes_of(ty: &Type, dynamic: &[i64]) -> Checked<Vec<i64>> {
    let mut dynamic = dynamic.iter().copied();
    let size = |dim: &Dim| if let Dim::Fixed(size) = dim { Some(*size as i64) } else { dynamic.next() };
    dims_of(ty)?.and_then(|dims| dims.iter().map(size).collect()).or_unsupported()
}

impl Step<'_, '_> {
    /// Has `element` in every place.
    pub fn new_tensor(&self, sizes: Vec<i64>, element: Scalar) -> Checked<Tensor> {
        let (ledger, count) = (self.world.tensors.clone(), element_count(&sizes));
        if sizes.iter().any(|&size| size < 0) {
            return undefined("a tensor has a negative size");
        } else if count > MAX_ELEMENTS - ledger.live_elements.get() {
            return fault(FaultKind::Limit, format!("tensors have more than {MAX_ELEMENTS} elements"));
        }
        ledger.live_elements.update(|live| live + count);
        ledger.work.update(|work| work + count);
        let serial = ledger.made.replace(ledger.now() + 1);
        Ok(Tensor { sizes, elements: vec![element; count as usize], serial, allocation: None, ledger })
    }

    /// `element` gets each position in row-major order.
    pub fn tensor_from_fn(
        &self,
        sizes: Vec<i64>,
        mut element: impl FnMut(usize) -> Checked<Scalar>,
    ) -> Checked<Tensor> {
        let mut tensor = self.new_tensor(sizes, Ok(0))?;
        for (position, place) in tensor.elements.iter_mut().enumerate() {
            *place = element(position)?;
        }
        Ok(tensor)
    }

    pub fn copy_tensor(&self, original: &Tensor) -> Checked<Tensor> {
        let mut copy = self.new_tensor(original.sizes.clone(), Ok(0))?;
        copy.elements.copy_from_slice(&original.elements);
        copy.allocation = original.allocation;
        Ok(copy)
    }

    pub fn check_fresh(&self, tensor: &Tensor) -> Checked<()> {
        if self.world.tensors.is_stale(tensor.serial) {
            return unspecified("a tensor is used after a buffer that it may depend on was written or freed");
        }
        Ok(())
    }

    /// To read from.
    pub fn tensor(&self, value: Value) -> Checked<Rc<Tensor>> {
        match self.get(value)? {
            Datum::Tensor(tensor) => self.check_fresh(tensor).map(|()| tensor.clone()),
            &Datum::Scalar(Err(taint)) if let Ok(sizes) = sizes_of(self.type_of(value), &[]) => {
                self.new_tensor(sizes, Err(taint)).map(Rc::new)
            }
            other => other.observed().and_then(|_| None.or_unsupported()),
        }
    }

    /// A copy to change. It is the operand itself if nothing can use that again, so get the other operands first.
    pub fn tensor_to_update(&mut self, value: Value) -> Checked<Tensor> {
        let tensor = self.tensor(value)?;
        self.release(value);
        self.world.tensors.updates.update(|count| count + 1);
        match Rc::try_unwrap(tensor) {
            Ok(mut own) => {
                own.serial = own.ledger.made.replace(own.ledger.now() + 1);
                Ok(own)
            }
            Err(shared) => self.copy_tensor(&shared),
        }
    }

    /// Makes a tensor a value of type `ty`, which it must fit.
    pub fn typed_tensor(&self, tensor: impl Into<Rc<Tensor>>, ty: &Type) -> Checked<Datum> {
        let tensor = tensor.into();
        tensor.check_type(ty).map(|()| Datum::Tensor(tensor))
    }

    /// Computes each element from those of the operands at its place. A scalar operand stands for every element.
    pub fn map_tensors<const N: usize>(
        &self,
        operands: &[Value; N],
        compute: impl Fn([Scalar; N]) -> Checked<Scalar>,
    ) -> Checked<Datum> {
        let mut sizes = None;
        let mut sources: [&[Scalar]; N] = [&[]; N];
        for (source, &operand) in sources.iter_mut().zip(operands) {
            *source = match self.get(operand)? {
                Datum::Tensor(tensor) if *sizes.get_or_insert(&tensor.sizes) != &tensor.sizes => {
                    // Elementwise ops are pure, so a pass may have moved it here.
                    return unspecified("the operands of an elementwise op have different shapes");
                }
                Datum::Tensor(tensor) => self.check_fresh(tensor).map(|()| &tensor.elements[..])?,
                Datum::Scalar(scalar) => std::slice::from_ref(scalar),
                _ => return None.or_unsupported(),
            };
        }
        let element = |position: usize| compute(sources.map(|it| it[position.min(it.len() - 1)]));
        self.tensor_from_fn(sizes.or_unsupported()?.clone(), element).map(Datum::from)
    }
}
