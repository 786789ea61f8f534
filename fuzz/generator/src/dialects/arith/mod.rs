//! `arith`.

mod chains;
mod float;
mod integer;
mod ops;

pub use self::float::number;
pub use self::integer::{COMMUTATIVE, division_operands, shift_by};
use crate::dialect::Dialect;
use crate::production::{Production, anywhere, on_host};

features! {
    ARITH_BASIC = "arith-basic", 8 in 8;
    ARITH_COMPARE_SELECT = "arith-compare-select", 4 in 8;
    ARITH_DIVISION = "arith-division", 4 in 8;
    ARITH_SHIFTS = "arith-shifts", 4 in 8;
    ARITH_FLAGS = "arith-flags", 4 in 8;
    ARITH_EXTENDED = "arith-extended", 4 in 8;
    ARITH_CASTS = "arith-casts", 4 in 8;
    ARITH_FLOAT = "arith-float", 4 in 8;
    ARITH_EXACT_DIVISION = "arith-exact-division", 8 in 8;
    SHAPE_INTEGER_CHAINS = "shape-integer-chains", 5 in 8;
    SHAPE_FLOAT_CHAINS = "shape-float-chains", 3 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(ARITH_BASIC, 10, integer::basic),
    anywhere(ARITH_COMPARE_SELECT, 5, integer::compare_and_select),
    anywhere(ARITH_DIVISION, 4, integer::division),
    anywhere(ARITH_SHIFTS, 3, integer::shift),
    anywhere(ARITH_FLAGS, 3, integer::flagged),
    anywhere(ARITH_EXTENDED, 2, integer::extended),
    anywhere(ARITH_CASTS, 4, integer::cast),
    anywhere(ARITH_FLOAT, 6, float::arithmetic),
    anywhere(ARITH_CASTS, 3, float::cast),
    on_host(SHAPE_INTEGER_CHAINS, 24, chains::of_integers),
    on_host(SHAPE_FLOAT_CHAINS, 16, chains::of_floats),
];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };
