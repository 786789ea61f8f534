//! The one list of dialects.

use crate::Dialect;

/// Calls the macro `then` with the name of each dialect that has `part`.
///
/// A dialect's row names the parts that it has, in this order. Each part is a module of the dialect's name in one crate's
/// `src/dialects`:
///
/// | part | crate |
/// |---|---|
/// | `ops`, which all have | this one |
/// | `semantics` | `oracle/interpreter` |
/// | `productions` | `fuzz/generator` |
/// | `reductions` | `reducer` |
/// | `routes` | `oracle` |
/// | `runtime` | `oracle/runtime` |
#[macro_export]
macro_rules! dialects_with {
    ($part:ident => $then:ident) => {
        $crate::select_dialects! { $part => $then;
            acc: semantics productions reductions routes runtime;
            affine: semantics productions reductions routes;
            arith: semantics productions reductions;
            asynchronous: semantics productions reductions routes runtime;
            bufferization: semantics;
            builtin: semantics reductions;
            cf: semantics productions reductions;
            complex: semantics productions routes;
            func: semantics productions reductions;
            gpu: semantics productions reductions routes runtime;
            index: semantics productions reductions;
            linalg: semantics productions reductions;
            llvm: semantics reductions routes;
            math: semantics productions reductions;
            memref: semantics productions reductions routes;
            nvgpu: semantics productions routes;
            nvvm: ;
            omp: routes runtime;
            scf: semantics productions reductions;
            sparse_tensor: routes;
            spirv: semantics productions reductions routes;
            tensor: semantics productions reductions routes;
            tosa: productions routes;
            transform: productions reductions routes;
            ub: semantics;
            util: reductions;
            vector: semantics productions reductions;
            vm: reductions;
        }
    };
}

macro_rules! register {
    ($($name:ident)*) => {
        $(pub mod $name;)*

        pub const DIALECTS: &[Dialect] = &[$($name::DIALECT),*];
    };
}

dialects_with!(ops => register);
