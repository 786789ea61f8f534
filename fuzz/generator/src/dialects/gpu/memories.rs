//! A kernel's own memory: of the workgroup, dynamic, and private.

use mlir_hunt_ir::{Dim, Shaped, Type, Value};
use mlir_hunt_ops::gpu::AddressSpace;
use mlir_hunt_ops::{Keyword, gpu, memref};

use super::bench::shared_type;
use super::{KERNEL_DYNAMIC_SHARED_MEMORY, KERNEL_PRIVATE_MEMORY, KERNEL_SHARED_MEMORY};
use crate::Generator;
use crate::builder::width_of;
use crate::dialects::memref::fixed_type;

const PRIVATE_ELEMENTS: i64 = 2;
/// Each array in dynamic memory gets room for elements of this many bytes.
const WIDEST_ELEMENT: i64 = 8;

/// The element types of a kernel's own memory.
pub struct Memories {
    workgroup: Vec<Type>,
    /// SPIR-V has no attributions, and takes a `memref.alloc` for workgroup memory.
    allocated: Vec<Type>,
    dynamic: Vec<Type>,
    private: Vec<Type>,
}

impl Memories {
    pub fn draw(g: &mut Generator) -> Self {
        let is_for_spirv = g.spirv_target().is_some();
        let mut elements = |feature, counts: &[usize], fits: fn(&Type) -> bool| {
            let count = if g.has(feature) { g.pick(counts) } else { 0 };
            g.used.extend((count > 0 && feature != KERNEL_SHARED_MEMORY).then_some(feature));
            (0..count)
                .map(|_| g.type_where(|ty| ty.shaped().is_none() && fits(ty)).unwrap_or(Type::I32))
                .collect()
        };
        let shared = elements(
            KERNEL_SHARED_MEMORY,
            &[1, 0, 1, 2],
            if is_for_spirv { |ty| *ty != Type::Index } else { |_| true },
        );
        let (workgroup, allocated) = if is_for_spirv { (Vec::new(), shared) } else { (shared, Vec::new()) };
        Self {
            workgroup,
            allocated,
            dynamic: elements(KERNEL_DYNAMIC_SHARED_MEMORY, &[0, 1, 2], |ty| {
                matches!(width_of(ty), 8 | 16 | 32 | 64)
            }),
            private: elements(KERNEL_PRIVATE_MEMORY, &[0, 0, 1], |_| true),
        }
    }

    pub fn attributions(&self, g: &mut Generator) -> Vec<Value> {
        let threads = g.state.gpu.shape.threads();
        let workgroup = self
            .workgroup
            .iter()
            .map(|element| fixed_type(&[threads], element, Some(AddressSpace::Workgroup.encode())));
        let private = self
            .private
            .iter()
            .map(|element| fixed_type(&[PRIVATE_ELEMENTS], element, Some(AddressSpace::Private.encode())));
        g.fresh(&workgroup.chain(private).collect::<Vec<_>>())
    }

    pub fn workgroup_count(&self) -> i64 {
        self.workgroup.len() as i64
    }

    pub fn dynamic_bytes(&self, threads: i64) -> i64 {
        self.dynamic.len() as i64 * threads * WIDEST_ELEMENT
    }

    /// Puts them all in scope, with every element set.
    pub fn open(&self, g: &mut Generator, attributions: &[Value]) {
        let (workgroup, private) = attributions.split_at(self.workgroup.len());
        let mut shared = workgroup.to_vec();
        for element in &self.allocated {
            shared.push(
                g.emit_one(memref::Alloc::build(), &shared_type(&[g.state.gpu.shape.threads()], element)),
            );
        }
        if !self.dynamic.is_empty() {
            let threads = g.state.gpu.shape.threads();
            let bytes = Shaped {
                parameters: vec![AddressSpace::Workgroup.encode()],
                ..Shaped::new([Dim::Dynamic], Type::int(8))
            };
            let bytes = g.convert(gpu::DynamicSharedMemory::NAME, &[], &Type::MemRef(bytes.into()));
            for (element, position) in self.dynamic.iter().zip(0..) {
                let start = g.literal(position * threads * WIDEST_ELEMENT, &Type::Index);
                let ty = fixed_type(&[threads], element, Some(AddressSpace::Workgroup.encode()));
                shared.push(g.emit_one(memref::View::build().source(bytes).byte_shift(start), &ty));
            }
        }
        shared.into_iter().for_each(|value| g.open_array(value, false));
        for &value in private {
            let buffer = g.describe(value, &[PRIVATE_ELEMENTS], true);
            g.initialise(&buffer);
            g.own(buffer, false);
        }
    }
}
