//! `memref`.

use crate::kinds::*;
use crate::{Dialect, Drift, arith};
use crate::{NumberedEnum, affine};

pub const DIALECT: Dialect = Dialect { namespace: "memref", ops: &[OPS], drift: &[DRIFT] };

ops! {
    Alloc = "memref.alloc", Alloca = "memref.alloca" as Allocation {
        operands(dynamic_sizes: Variadic, symbol_operands: Variadic)
        properties(alignment = "alignment": I64)
    }
    AllocaScope = "memref.alloca_scope" { traits(AutomaticAllocationScope) regions(body) }
    AllocaScopeReturn = "memref.alloca_scope.return" { traits(Pure, Terminator) operands(yielded: Variadic) }
    AssumeAlignment = "memref.assume_alignment" {
        traits(Pure)
        operands(memref: One)
        properties(alignment = "alignment": I32)
    }
    AtomicRMW = "memref.atomic_rmw" {
        operands(value: One, memref: One, indices: Variadic)
        properties(kind = "kind": arith::AtomicRMWKind)
    }
    AtomicYield = "memref.atomic_yield" { traits(Pure, Terminator) operands(result: One) }
    Cast = "memref.cast", ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index",
    ExtractStridedMetadata = "memref.extract_strided_metadata", MemorySpaceCast = "memref.memory_space_cast" {
        traits(Pure)
        operands(source: One)
    }
    CollapseShape = "memref.collapse_shape" {
        traits(Pure)
        operands(src: One)
        properties(reassociation = "reassociation": Array)
    }
    Copy = "memref.copy" { operands(source: One, target: One) }
    Dealloc = "memref.dealloc" { operands(memref: One) }
    Dim = "memref.dim" { operands(source: One, index: One) }
    ExpandShape = "memref.expand_shape" {
        traits(Pure)
        operands(src: One, output_shape: Variadic)
        properties(
            reassociation = "reassociation": Array, static_output_shape = "static_output_shape": I64Array
        )
    }
    GenericAtomicRMW = "memref.generic_atomic_rmw" {
        operands(memref: One, indices: Variadic)
        regions(atomic_body)
    }
    GetGlobal = "memref.get_global" { traits(Pure) properties(name = "name": FlatSymbol) }
    Global = "memref.global" {
        traits(Symbol)
        properties(
            sym_name = "sym_name": Text, sym_visibility = "sym_visibility": Text, ty = "type": AnyType,
            initial_value = "initial_value": Any, constant = "constant": Unit, alignment = "alignment": I64
        )
    }
    Load = "memref.load" {
        operands(memref: One, indices: Variadic)
        properties(nontemporal = "nontemporal": Bool, alignment = "alignment": I64)
    }
    Prefetch = "memref.prefetch" { operands(memref: One, indices: Variadic) }
    Rank = "memref.rank" { traits(Pure) operands(memref: One) }
    Realloc = "memref.realloc" {
        operands(source: One, dynamic_result_size: Optional)
        properties(alignment = "alignment": I64)
    }
    ReinterpretCast = "memref.reinterpret_cast", SubView = "memref.subview" as Strided {
        traits(Pure)
        operands(source: One, offsets: Variadic, sizes: Variadic, strides: Variadic)
        properties(
            static_offsets = "static_offsets": I64Array, static_sizes = "static_sizes": I64Array,
            static_strides = "static_strides": I64Array
        )
    }
    Reshape = "memref.reshape" { traits(Pure) operands(source: One, shape: One) }
    Store = "memref.store" {
        operands(value: One, memref: One, indices: Variadic)
        properties(nontemporal = "nontemporal": Bool, alignment = "alignment": I64)
    }
    Transpose = "memref.transpose" {
        traits(Pure)
        operands(input: One)
        properties(permutation = "permutation": Map)
    }
    View = "memref.view" { traits(Pure) operands(source: One, byte_shift: One, sizes: Variadic) }
}

impl Global<'_> {
    pub fn set_initial_value(global: &mut mlir_hunt_ir::Op, contents: mlir_hunt_ir::Attribute) {
        global.properties.set("initial_value", contents);
    }
}

/// Whether its result is its operand's memory, seen otherwise.
pub fn is_view(op: &mlir_hunt_ir::Op) -> bool {
    const VIEWS: [&str; 8] = [
        View::NAME,
        SubView::NAME,
        Cast::NAME,
        ReinterpretCast::NAME,
        MemorySpaceCast::NAME,
        CollapseShape::NAME,
        ExpandShape::NAME,
        Transpose::NAME,
    ];
    VIEWS.contains(&&*op.name)
}

const DRIFT: &[Drift] = &[
    Drift::Probe("%r = memref.alloc(%i) : memref<?xi8>"),
    Drift::Sample(
        "func.func @memory(%n: index, %x: i32) {
          %heap = memref.alloc(%n)[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
          %stack = memref.alloca(%n)[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
          memref.store %x, %heap[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
          %y = memref.load %stack[%n] : memref<?xi32, affine_map<(d0)[s0] -> (d0 + s0)>>
          return
        }",
    ),
    Drift::Promise { op: Load::NAME, property: "invariant" },
    Drift::Numbered(NumberedEnum {
        samples: || {
            arith::samples::<arith::AtomicRMWKind>(|case, ty| {
                format!("memref.atomic_rmw {case} %x, %m[] : ({ty}, memref<{ty}>) -> {ty}")
            })
        },
        users: &[(AtomicRMW::NAME, "kind"), (affine::Parallel::NAME, "reductions")],
    }),
];
