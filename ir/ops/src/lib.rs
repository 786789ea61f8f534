//! The list of dialects, and a typed view of each of their ops.
//!
//! An op's name, traits, operands, attributes and regions are declared here once, as MLIR 22 has them, and so is how
//! other [versions](Drift) differ. Everything else reads and builds ops through the views. Nothing here says what an op
//! means.
//!
//! ```
//! use mlir_hunt_ir::{Module, Type};
//! use mlir_hunt_ops::{OpExt, Trait, arith};
//!
//! let mut module = Module::default();
//! let [a, b] = [(); 2].map(|()| module.new_value(Type::I32));
//! let op = arith::CmpI::build().predicate(arith::CmpIPredicate::Slt).lhs(a).rhs(b).finish();
//!
//! let compare: arith::CmpI = op.view().unwrap();
//! assert_eq!((compare.predicate(), compare.rhs()), (Some(arith::CmpIPredicate::Slt), b));
//! assert!(op.has(Trait::Pure) && !op.isa::<arith::CmpF>());
//! ```

#[macro_use]
mod declare;
#[macro_use]
mod keywords;

mod builder;
mod compare;
mod conventions;
mod definition;
mod dialects;
mod drift;
pub mod kinds;

mod select;
mod symbols;
mod view;

pub use crate::builder::Builder;
pub use crate::compare::first_difference;
pub use crate::conventions::{function_body, placeholder, states_alignment};
pub use crate::definition::{Arity, Definition, Dialect, Property, Trait, definition};
pub use crate::dialects::*;
pub use crate::drift::{Drift, NumberedEnum, Rewrite};
pub use crate::keywords::{Flags, Keyword};
pub use crate::symbols::{rename_symbol, set_symbol_name};
pub use crate::view::{OpExt, View};
