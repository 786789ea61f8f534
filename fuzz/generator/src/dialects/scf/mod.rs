//! `scf`.

mod ops;
mod parallel;
mod sequential;
mod shapes;

pub use self::ops::{for_op, if_op, parallel_op};
pub use self::parallel::reduce_op;
pub use self::sequential::{cases_and_flag, counter_type, then_and_else};
use crate::dialect::Dialect;
use crate::production::{Production, anywhere, on_host};

features! {
    SCF_IF = "scf-if", 4 in 8;
    SCF_SWITCH = "scf-switch", 4 in 8;
    SCF_FOR = "scf-for", 4 in 8;
    SCF_INTEGER_BOUNDS = "scf-integer-bounds", 4 in 8;
    SCF_WHILE = "scf-while", 4 in 8;
    SCF_EXECUTE_REGION = "scf-execute-region", 4 in 8;
    PARALLEL_LOOPS = "parallel-loops", 5 in 8;
    PARALLEL_FORALL = "parallel-forall", 4 in 8;
    PARALLEL_SEVERAL_DIMENSIONS = "parallel-several-dimensions", 4 in 8;
    PARALLEL_NESTS = "parallel-nests", 4 in 8;
    PARALLEL_REDUCTIONS = "parallel-reductions", 4 in 8;
    PARALLEL_SIBLINGS = "parallel-siblings", 4 in 8;
    SCF_UNSIGNED_BOUNDS = "scf-unsigned-bounds", 8 in 8;
    SHAPE_LOOPS = "shape-loops", 4 in 8;
    SHAPE_BRANCHES = "shape-branches", 4 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(SCF_IF, 6, sequential::conditional),
    anywhere(SCF_IF, 2, sequential::adjacent_conditionals),
    anywhere(SCF_SWITCH, 2, sequential::switch),
    anywhere(SCF_FOR, 6, sequential::for_loop),
    anywhere(SCF_WHILE, 4, sequential::while_loop),
    anywhere(SCF_EXECUTE_REGION, 2, sequential::execute_region),
    anywhere(PARALLEL_LOOPS, 7, parallel::loops),
    on_host(SHAPE_LOOPS, 12, shapes::loops),
    on_host(SHAPE_BRANCHES, 10, shapes::branches),
];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };
