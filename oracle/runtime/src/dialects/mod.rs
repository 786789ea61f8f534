//! The functions that each dialect's lowering calls.

use crate::Symbol;

macro_rules! register {
    ($($name:ident)*) => {
        $(pub mod $name;)*

        pub const SYMBOLS: &[&[Symbol]] = &[$($name::SYMBOLS),*];
    };
}

mlir_hunt_ops::dialects_with!(runtime => register);
