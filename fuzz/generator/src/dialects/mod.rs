//! Collects what each dialect [brings](crate::dialect).

use crate::dialect::{Dialect, Scoped};

/// The types of a dialect's state.
pub trait Stateful {
    type Program;
    type Scope;
    type Context;
}

// For a dialect that exports no type of that name.
type ProgramState = ();
type ScopeState = ();
type ContextState = ();

macro_rules! register {
    ($($name:ident)*) => {
        $(mod $name;)*

        pub const REGISTERED: &[(&str, &Dialect)] = &[$((stringify!($name), &$name::DIALECT)),*];

        #[allow(non_camel_case_types)]
        mod marker {
            $(pub struct $name;)*
        }

        $(const _: () = {
            // The dialect's own types shadow the defaults.
            #[allow(unused_imports)]
            use $name::*;

            impl Stateful for marker::$name {
                type Program = ProgramState;
                type Scope = ScopeState;
                type Context = ContextState;
            }
        };)*

        #[derive(Default)]
        #[allow(dead_code)]
        pub struct ProgramStates {
            $($name: <marker::$name as Stateful>::Program,)*
        }

        #[derive(Default)]
        pub struct ScopeStates {
            $($name: <marker::$name as Stateful>::Scope,)*
        }

        #[derive(Clone, Default)]
        #[allow(dead_code)]
        pub struct ContextStates {
            $($name: <marker::$name as Stateful>::Context,)*
        }

        impl ScopeStates {
            /// Returns what leaves the scope again.
            pub fn enter(&mut self) -> impl FnOnce(&mut Self) + use<> {
                $(let $name = self.$name.enter();)*
                move |states| {
                    $(states.$name.leave($name);)*
                }
            }
        }
    };
}

mlir_hunt_ops::dialects_with!(productions => register);
