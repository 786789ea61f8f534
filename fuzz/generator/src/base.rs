//! The base vocabulary: the few things that every program is made of, whichever features it has.
//!
//! The core decides when a constant, a digest or a print is needed, and a dialect that implements one of these traits
//! supplies the ops. The core reaches the dialects in no other way than this and their [hooks](crate::dialect).

use mlir_hunt_ir::{Attribute, Type, Value};

/// On scalars and on vectors of them.
pub trait Arithmetic {
    fn emit_constant(&mut self, attribute: Attribute, ty: &Type) -> Value;
    /// Converts between integer types of one shape, `index` among them.
    fn resize(&mut self, value: Value, to: &Type, is_signed: bool) -> Value;
    /// An integer, or a vector of them, that shows every bit of the value. All NaNs look alike.
    fn bits_of(&mut self, value: Value) -> Value;
    /// By any predicate.
    fn compare_somehow(&mut self, a: Value, b: Value) -> Value;
    fn add(&mut self, a: Value, b: Value) -> Value;
    fn multiply(&mut self, a: Value, b: Value) -> Value;
    fn unsigned_remainder(&mut self, value: Value, divisor: i64) -> Value;
    fn unsigned_shift_right(&mut self, value: Value, distance: i64) -> Value;
}

pub trait Vectors {
    fn broadcast(&mut self, scalar: Value, ty: &Type) -> Value;
    fn sum_of_lanes(&mut self, vector: Value) -> Value;
}

pub trait Output {
    /// Of an integer or a vector of them.
    fn emit_print(&mut self, value: Value);
}

/// Global variables that hold one scalar.
pub trait Globals {
    fn add_scalar_global(&mut self, name: &str, bits: u64, ty: &Type);
    fn load_global(&mut self, name: &str, ty: &Type) -> Value;
    fn add_atomically(&mut self, name: &str, term: Value);
}

pub trait Loops {
    /// A loop whose body has no scope of its own. `build` gets the counter and the carried values, and returns the next.
    fn emit_loop(
        &mut self,
        bounds: [Value; 3],
        initial: &[Value],
        build: impl FnOnce(&mut Self, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value>;
}

pub trait EntryPoint {
    /// `build` writes the body, and returns the results.
    fn add_main(&mut self, results: &[Type], build: impl FnOnce(&mut Self) -> Vec<Value>);
}
