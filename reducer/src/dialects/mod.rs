//! The dialects that have reductions. Each module exports its [`Dialect`] as `DIALECT`.

use crate::dialect::Dialect;

macro_rules! register {
    ($($name:ident)*) => {
        $(mod $name;)*

        pub static DIALECTS: &[Dialect] = &[$($name::DIALECT),*];
    };
}

mlir_hunt_ops::dialects_with!(reductions => register);
