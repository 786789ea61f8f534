//! `builtin`.

use mlir_hunt_ops::builtin::UnrealizedConversionCast;

use crate::dialect::Dialect;

pub const DIALECT: Dialect = Dialect {
    namespace: "builtin",
    is_fallback: true,
    unknown_value: Some(|| UnrealizedConversionCast::build().finish()),
    ..Dialect::DEFAULT
};
