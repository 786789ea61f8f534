//! What the core needs to know of an op of any dialect.
//!
//! A declared op answers by its traits and its [dialect's hooks](crate::dialect::Dialect). Any other answers by its
//! structure, and by the attributes that MLIR's interfaces name alike in all dialects. Its name says nothing.

pub mod branches;
pub mod constants;
pub mod fields;
pub mod functions;
pub mod lists;
pub mod maps;
pub mod regions;
pub mod symbols;
pub mod ties;
