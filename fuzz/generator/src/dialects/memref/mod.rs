//! `memref`.

mod accesses;
mod buffers;
mod episodes;
mod ops;
mod views;

pub use self::accesses::{atomic, load};
pub use self::buffers::fixed_type;
pub use self::ops::{allocation, get_global};
pub use self::views::subview_of;
use crate::dialect::Dialect;
use crate::production::{Production, anywhere, on_host};

features! {
    MEMREF_BUFFERS = "memref-buffers", 7 in 8;
    MEMREF_STACK = "memref-stack", 4 in 8;
    MEMREF_GLOBALS = "memref-globals", 4 in 8;
    MEMREF_DYNAMIC_SHAPES = "memref-dynamic-shapes", 4 in 8;
    MEMREF_VIEWS = "memref-views", 4 in 8;
    MEMREF_COPY = "memref-copy", 4 in 8;
    MEMREF_ATOMICS = "memref-atomics", 4 in 8;
    MEMREF_FORWARDING = "memref-forwarding", 2 in 8;
    SHAPE_MEMORY = "shape-memory", 4 in 8;
    HOST_REALLOCATION = "host-reallocation", 2 in 8;
    HOST_MEMORY_SPACES = "host-memory-spaces", 2 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(MEMREF_BUFFERS, 4, buffers::allocate),
    anywhere(MEMREF_BUFFERS, 6, load),
    anywhere(MEMREF_BUFFERS, 9, accesses::store),
    anywhere(MEMREF_ATOMICS, 5, atomic),
    anywhere(MEMREF_COPY, 3, accesses::copy),
    anywhere(MEMREF_VIEWS, 4, views::subview),
    anywhere(MEMREF_VIEWS, 2, views::cast),
    anywhere(MEMREF_VIEWS, 3, views::reshape),
    anywhere(MEMREF_VIEWS, 1, views::dim),
    anywhere(MEMREF_FORWARDING, 5, accesses::store_then_load),
    on_host(SHAPE_MEMORY, 14, episodes::episode),
    on_host(SHAPE_MEMORY, 5, views::chain),
    on_host(HOST_REALLOCATION, 2, buffers::reallocate),
    on_host(HOST_MEMORY_SPACES, 4, views::through_other_space),
];

pub const DIALECT: Dialect = Dialect {
    features: FEATURES,
    productions: PRODUCTIONS,
    observe: |g| g.observe_buffers(),
    ..Dialect::EMPTY
};
