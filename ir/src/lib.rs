//! MLIR's generic form in safe Rust.
//!
//! A [`Module`] owns a tree of [`Op`]s and a table with the type of every [`Value`]. Builtin types and
//! attributes are structured. A dialect's own stay as balanced text, which whoever needs them decodes, so any
//! dialect passes through unchanged. Nothing here verifies an op: only MLIR knows the rules.
//!
//! ```
//! use mlir_hunt_ir::Module;
//!
//! let module: Module = r#"%0 = "arith.constant"() <{value = 7 : i32}> : () -> i32"#.parse()?;
//! let constant = &module.body()[0];
//! assert_eq!(constant.attribute("value").and_then(|value| value.as_integer()), Some(7));
//! # Ok::<(), mlir_hunt_ir::ParseError>(())
//! ```

mod affine;
mod attribute;
mod blob;
mod compact;

mod edges;
mod edit;
mod float;
mod leaves;
mod module;
mod op;
mod parse;
mod print;
mod resources;
mod retype;
mod small_float;
mod types;

pub use crate::blob::Blob;
pub use affine::{AffineExpr, AffineMap, AffineOperator, IntegerSet};
pub use attribute::{Attribute, Dictionary};
pub use float::FloatKind;
pub use leaves::{Leaf, SymbolFinder, SymbolPath, TextRewrite};
pub use module::{Module, Position};
pub use op::{Block, Op, Region, SEGMENT_SIZES, Value};
pub use parse::{MAX_NESTING, ParseError};
pub use retype::Retyping;
pub use small_float::SmallFloat;
pub use types::{Dim, FunctionType, Shaped, Signedness, Type};

/// How `static_sizes` and its kin mark an entry that an operand supplies.
pub const DYNAMIC: i64 = i64::MIN;
