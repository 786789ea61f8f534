//! `vector`, without the ops of scalable vectors.

use mlir_hunt_ir::{AffineMap, Attribute};

use crate::kinds::*;
use crate::{Dialect, Drift, Flags, arith};

pub const DIALECT: Dialect = Dialect { namespace: "vector", ops: &[OPS], drift: &[DRIFT] };

keywords! {
    PrintPunctuation = "#vector.punctuation<" {
        NoPunctuation = "no_punctuation", Newline = "newline", Comma = "comma", Open = "open", Close = "close"
    }
    IteratorType = "#vector.iterator_type<" { Parallel = "parallel", Reduction = "reduction" }
    CombiningKind = "#vector.kind<" {
        Add = "add", Mul = "mul", Minui = "minui", Minsi = "minsi", Minnumf = "minnumf", Maxui = "maxui",
        Maxsi = "maxsi", Maxnumf = "maxnumf", And = "and", Or = "or", Xor = "xor", Maximumf = "maximumf",
        Minimumf = "minimumf"
    }
}

ops! {
    BitCast = "vector.bitcast", Broadcast = "vector.broadcast", Deinterleave = "vector.deinterleave",
    ShapeCast = "vector.shape_cast", ToElements = "vector.to_elements" {
        traits(Pure)
        operands(source: One)
    }
    CompressStore = "vector.compressstore", MaskedStore = "vector.maskedstore" as StoreUnderMask {
        operands(base: One, indices: Variadic, mask: One, value_to_store: One)
    }
    ConstantMask = "vector.constant_mask" {
        traits(Pure)
        properties(mask_dim_sizes = "mask_dim_sizes": I64Array)
    }
    Contraction = "vector.contract" {
        traits(Pure)
        operands(lhs: One, rhs: One, acc: One)
        properties(
            indexing_maps = "indexing_maps": Array, iterator_types = "iterator_types": Array,
            kind = "kind": CombiningKind
        )
    }
    CreateMask = "vector.create_mask" { traits(Pure) operands(bounds: Variadic) }
    ExpandLoad = "vector.expandload", MaskedLoad = "vector.maskedload" as LoadUnderMask {
        operands(base: One, indices: Variadic, mask: One, pass_thru: One)
    }
    Extract = "vector.extract" {
        traits(Pure)
        operands(source: One, dynamic_position: Variadic)
        properties(static_position = "static_position": I64Array)
    }
    ExtractStridedSlice = "vector.extract_strided_slice" {
        traits(Pure)
        operands(source: One)
        properties(offsets = "offsets": Integers, sizes = "sizes": Integers, strides = "strides": Integers)
    }
    FMA = "vector.fma" { traits(Elementwise, Pure) operands(lhs: One, rhs: One, acc: One) }
    FromElements = "vector.from_elements" { traits(Pure) operands(elements: Variadic) }
    Gather = "vector.gather" {
        operands(base: One, offsets: Variadic, indices: One, mask: One, pass_thru: One)
    }
    Insert = "vector.insert" {
        traits(Pure)
        operands(value_to_store: One, dest: One, dynamic_position: Variadic)
        properties(static_position = "static_position": I64Array)
    }
    InsertStridedSlice = "vector.insert_strided_slice" {
        traits(Pure)
        operands(value_to_store: One, dest: One)
        properties(offsets = "offsets": Integers, strides = "strides": Integers)
    }
    Interleave = "vector.interleave" { traits(Pure) operands(lhs: One, rhs: One) }
    Load = "vector.load" {
        operands(base: One, indices: Variadic)
        properties(nontemporal = "nontemporal": Bool, alignment = "alignment": I64)
    }
    Mask = "vector.mask" { operands(mask: One, passthru: Optional) regions(mask_region) }
    MultiDimReduction = "vector.multi_reduction" {
        traits(Pure)
        operands(source: One, acc: One)
        properties(kind = "kind": CombiningKind, reduction_dims = "reduction_dims": I64Array)
    }
    OuterProduct = "vector.outerproduct" {
        traits(Pure)
        operands(lhs: One, rhs: One, acc: Optional)
        properties(kind = "kind": CombiningKind)
    }
    Print = "vector.print" {
        operands(source: Optional)
        properties(punctuation = "punctuation": PrintPunctuation, string_literal = "stringLiteral": Text)
    }
    Reduction = "vector.reduction" {
        traits(Pure)
        operands(vector: One, acc: Optional)
        properties(kind = "kind": CombiningKind, fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    Scan = "vector.scan" {
        traits(Pure)
        operands(source: One, initial_value: One)
        properties(
            kind = "kind": CombiningKind, reduction_dim = "reduction_dim": I64, inclusive = "inclusive": Bool
        )
    }
    Scatter = "vector.scatter" {
        operands(base: One, offsets: Variadic, indices: One, mask: One, value_to_store: One)
    }
    Shuffle = "vector.shuffle" { traits(Pure) operands(v1: One, v2: One) properties(mask = "mask": I64Array) }
    Step = "vector.step" { traits(Pure) }
    Store = "vector.store" {
        operands(value_to_store: One, base: One, indices: Variadic)
        properties(nontemporal = "nontemporal": Bool, alignment = "alignment": I64)
    }
    TransferRead = "vector.transfer_read" {
        operands(base: One, indices: Variadic, padding: One, mask: Optional)
        properties(permutation_map = "permutation_map": Map, in_bounds = "in_bounds": Bools)
    }
    TransferWrite = "vector.transfer_write" {
        operands(value_to_store: One, base: One, indices: Variadic, mask: Optional)
        properties(permutation_map = "permutation_map": Map, in_bounds = "in_bounds": Bools)
    }
    Transpose = "vector.transpose" {
        traits(Pure)
        operands(vector: One)
        properties(permutation = "permutation": I64Array)
    }
    TypeCast = "vector.type_cast" { traits(Pure) operands(memref: One) }
    Yield = "vector.yield" { traits(Pure, Terminator) operands(arguments: Variadic) }
}

interfaces! {
    /// An op that `vector.mask` can hold.
    Maskable: Contraction, Gather, MultiDimReduction, OuterProduct, Reduction, TransferRead, TransferWrite {
        operands(all: Variadic)
    }
}

impl<'a> Contraction<'a> {
    /// From the iterators to the indices of `lhs`, `rhs` and `acc`.
    pub fn maps(self) -> Option<[&'a AffineMap; 3]> {
        let maps: Option<Vec<_>> = self.indexing_maps()?.iter().map(Attribute::as_affine_map).collect();
        maps?.try_into().ok()
    }
}

impl Print<'_> {
    /// True too of one that is not UTF-8, and so cannot be read as text.
    pub fn has_string_literal(self) -> bool {
        self.attribute("stringLiteral").is_some()
    }
}

const DRIFT: &[Drift] = &[Drift::Probe("%r = vector.broadcast %i : index to vector<2xindex>")];
