//! The ops of `vector` that are interpreted.

use crate::kinds::*;
use crate::{Dialect, Drift, Flags, arith};

pub const DIALECT: Dialect = Dialect { namespace: "vector", ops: &[OPS], drift: &[DRIFT] };

keywords! {
    PrintPunctuation = "#vector.punctuation<" {
        NoPunctuation = "no_punctuation", Newline = "newline", Comma = "comma", Open = "open", Close = "close"
    }
    CombiningKind = "#vector.kind<" {
        Add = "add", Mul = "mul", Minui = "minui", Minsi = "minsi", Minnumf = "minnumf", Maxui = "maxui",
        Maxsi = "maxsi", Maxnumf = "maxnumf", And = "and", Or = "or", Xor = "xor", Maximumf = "maximumf",
        Minimumf = "minimumf"
    }
}

ops! {
    Broadcast = "vector.broadcast", Deinterleave = "vector.deinterleave", ShapeCast = "vector.shape_cast",
    ToElements = "vector.to_elements" {
        traits(Pure)
        operands(source: One)
    }
    CompressStore = "vector.compressstore", MaskedStore = "vector.maskedstore" {
        operands(base: One, indices: Variadic, mask: One, value_to_store: One)
    }
    TransferWrite = "vector.transfer_write" {
        operands(value_to_store: One, base: One, indices: Variadic, mask: Optional)
    }
    Scatter = "vector.scatter" {
        operands(base: One, offsets: Variadic, indices: One, mask: One, value_to_store: One)
    }
    Extract = "vector.extract" {
        traits(Pure)
        operands(source: One, dynamic_position: Variadic)
        properties(static_position = "static_position": I64Array)
    }
    FMA = "vector.fma" { traits(Elementwise, Pure) operands(lhs: One, rhs: One, acc: One) }
    FromElements = "vector.from_elements" { traits(Pure) operands(elements: Variadic) }
    Insert = "vector.insert" {
        traits(Pure)
        operands(value_to_store: One, dest: One, dynamic_position: Variadic)
        properties(static_position = "static_position": I64Array)
    }
    Interleave = "vector.interleave" { traits(Pure) operands(lhs: One, rhs: One) }
    Load = "vector.load" {
        operands(base: One, indices: Variadic)
        properties(nontemporal = "nontemporal": Bool, alignment = "alignment": I64)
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
    Shuffle = "vector.shuffle" { traits(Pure) operands(v1: One, v2: One) properties(mask = "mask": I64Array) }
    Step = "vector.step" { traits(Pure) }
    Store = "vector.store" {
        operands(value_to_store: One, base: One, indices: Variadic)
        properties(nontemporal = "nontemporal": Bool, alignment = "alignment": I64)
    }
    Yield = "vector.yield" { traits(Pure, Terminator) operands(arguments: Variadic) }
}

impl Print<'_> {
    /// True too of one that is not UTF-8, and so cannot be read as text.
    pub fn has_string_literal(self) -> bool {
        self.attribute("stringLiteral").is_some()
    }
}

const DRIFT: &[Drift] = &[Drift::Probe("%r = vector.broadcast %i : index to vector<2xindex>")];
