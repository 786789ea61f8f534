//! The near misses that make ops of their own.

mod accesses;
mod copies;

pub use self::copies::copy_observed;
use crate::Mutation;

pub const NEAR_MISSES: &[(usize, Mutation)] =
    &[(6, accesses::overwrite), (4, accesses::peek), (5, accesses::move_subscript)];

#[cfg(test)]
mod tests;
