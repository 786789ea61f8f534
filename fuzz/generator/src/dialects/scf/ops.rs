//! Single ops, for the core and for other dialects.

use mlir_hunt_ir::{Op, Region, Type, Value};
use mlir_hunt_ops::{Builder, scf};

use crate::Generator;
use crate::base::Loops;

pub fn for_op(
    [lower, upper, step]: [Value; 3],
    initial: &[Value],
    body: Region,
) -> Builder<scf::For<'static>> {
    scf::For::build().lower_bound(lower).upper_bound(upper).step(step).init_args(initial).body(body)
}

pub fn if_op(condition: Value, [then, otherwise]: [Region; 2]) -> Op {
    scf::If::build().condition(condition).then_region(then).else_region(otherwise).finish()
}

pub fn parallel_op([lower, upper, step]: &[Vec<Value>; 3], initial: &[Value], body: Region) -> Op {
    scf::Parallel::build()
        .lower_bound(lower)
        .upper_bound(upper)
        .step(step)
        .init_vals(initial)
        .body(body)
        .finish()
}

impl Generator<'_, '_> {
    /// A region of one block that yields what `build` returns, and has no scope of its own.
    pub fn yielding(&mut self, arguments: &[Value], build: impl FnOnce(&mut Self) -> Vec<Value>) -> Region {
        self.region(arguments, false, |g| {
            let yielded = build(g);
            g.effect(scf::Yield::NAME, &yielded);
        })
    }

    /// An `scf.if` around ops that `build` writes by hand. It returns a result for each of `otherwise`.
    pub fn guarded(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        build: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let then = self.yielding(&[], build);
        let rest =
            if otherwise.is_empty() { Region::default() } else { self.yielding(&[], |_| otherwise.to_vec()) };
        self.emit(if_op(condition, [then, rest]), &self.types_of(otherwise))
    }
}

impl Loops for Generator<'_, '_> {
    fn emit_loop(
        &mut self,
        bounds: [Value; 3],
        initial: &[Value],
        build: impl FnOnce(&mut Self, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let types = self.types_of(initial);
        let arguments = self.fresh(&[&[Type::Index], &types[..]].concat());
        let body = self.yielding(&arguments, |g| build(g, arguments[0], &arguments[1..]));
        self.emit(for_op(bounds, initial, body), &types)
    }
}
