//! The meaning of each op: a module for each dialect that has the part `semantics`. See [`crate::dialect`].

use mlir_hunt_ir::Module;

use crate::dialect::{Dialect, DialectState};
use crate::outcome::{Ending, Fault};

macro_rules! register {
    ($($name:ident)*) => {
        $(mod $name;)*

        pub const DIALECTS: &[Dialect] = &[$($name::DIALECT),*];

        // A dialect without state has a field that nothing reads.
        #[allow(dead_code)]
        #[derive(Default)]
        pub struct WorldState<'m> {
            $($name: $name::State<'m>,)*
        }

        #[allow(dead_code)]
        #[derive(Default)]
        pub struct TaskState {
            $($name: <$name::State<'static> as DialectState>::PerTask,)*
        }

        /// What each dialect reports of a run, beside its result.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub struct Facts {
            $(pub $name: <$name::State<'static> as DialectState>::Facts,)*
        }

        impl WorldState<'_> {
            pub fn facts(&self, module: &Module, ending: &Result<Ending, Fault>) -> Facts {
                Facts { $($name: self.$name.facts(module, ending),)* }
            }
        }
    };
}

mlir_hunt_ops::dialects_with!(semantics => register);
