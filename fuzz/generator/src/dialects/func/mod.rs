//! `func`. A function is written at its first call, where all that holds of its arguments is known.

mod calls;

use mlir_hunt_ir::{FunctionType, Op, Region, Type, Value};
use mlir_hunt_ops::func;

use crate::Generator;
use crate::base::EntryPoint;
use crate::buffer::Buffer;
use crate::dialect::{Boundary, Dialect, Passed, dialects};
use crate::production::{Production, anywhere, on_host};

features! {
    FUNC_CALLS = "func-calls", 4 in 8;
    SHAPE_CALLS = "shape-calls", 3 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(FUNC_CALLS, 4, call_new),
    anywhere(FUNC_CALLS, 3, call_again),
    on_host(SHAPE_CALLS, 6, calls::family),
];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

/// Functions without effects, which any place in their unit may call again.
pub type ProgramState = Vec<Reusable>;

const MAIN: &str = "main";

#[derive(Clone)]
pub struct Reusable {
    name: String,
    inputs: Vec<Type>,
    results: Vec<Type>,
    /// The repetitions that it was written for.
    repetitions: i64,
    unit: usize,
}

/// What a caller hands to a function.
pub struct Arguments {
    scalars: Vec<Value>,
    /// The buffers, and what other dialects add.
    others: Vec<Passed>,
}

impl Arguments {
    fn scalars_only(g: &mut Generator) -> Self {
        let types: Vec<Type> = (0..g.below(3)).map(|_| g.any_type()).collect();
        Self { scalars: g.values(&types), others: Vec::new() }
    }

    pub fn choose(g: &mut Generator) -> Self {
        let recent: Vec<Buffer> = g.scope.buffers.iter().rev().take(6).rev().cloned().collect();
        let buffers = (0..g.below(3)).filter_map(|_| g.pick_recent(recent.clone())).collect();
        let bind = |g: &mut Generator, buffer: &Buffer, value| {
            g.scope.buffers.push(Buffer { value, ..buffer.clone() })
        };
        let mut others = vec![Passed::new(buffers, |buffer| buffer.value, bind)];
        others.extend(dialects().filter_map(|dialect| (dialect.pass_arguments)(g)));
        Self { others, ..Self::scalars_only(g) }
    }

    pub fn values(&self) -> Vec<Value> {
        [self.scalars.clone(), Passed::values_of(&self.others)].concat()
    }

    /// Builds a function's body, in which the arguments are in scope under their parameters' names.
    pub fn body(&self, g: &mut Generator, build: impl FnOnce(&mut Generator)) -> Region {
        let parameters = g.fresh(&g.types_of(&self.values()));
        let (scalars, rest) = parameters.split_at(self.scalars.len());
        g.region(&parameters, true, |g| {
            g.isolated(|g| {
                g.define_all(scalars);
                Passed::bind_all(&self.others, g, rest);
                build(g);
            })
        })
    }
}

/// The type and the visibility of a function of any dialect.
pub fn signature_and_visibility(
    g: &mut Generator,
    name: &str,
    body: &Region,
    results: &[Type],
) -> (FunctionType, Option<&'static str>) {
    // The host cannot keep a public copy of what a kernel calls.
    let is_private = g.context.is_on_device || name != MAIN && !g.one_in(4);
    (
        FunctionType { inputs: g.types_of(&body.blocks[0].arguments), results: results.to_vec() },
        is_private.then_some("private"),
    )
}

pub fn function_op(g: &mut Generator, name: &str, body: Region, results: &[Type]) -> Op {
    let (signature, visibility) = signature_and_visibility(g, name, &body, results);
    func::Func::build().sym_name(name).signature(signature).sym_visibility(visibility).body(body).finish()
}

pub fn declare(g: &mut Generator, name: &str, body: Region, results: &[Type]) {
    let function = function_op(g, name, body, results);
    g.add_function(function);
}

pub fn call_op(name: &str, arguments: &[Value]) -> Op {
    func::Call::build().callee(name).arguments(arguments).finish()
}

impl EntryPoint for Generator<'_, '_> {
    fn add_main(&mut self, results: &[Type], build: impl FnOnce(&mut Self) -> Vec<Value>) {
        let body = self.region(&[], true, |g| {
            let returned = build(g);
            g.effect(func::Return::NAME, &returned);
        });
        declare(self, MAIN, body, results);
    }
}

pub fn call_new(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let (name, is_reusable) = (g.fresh_symbol("function"), g.one_in(3));
    let arguments = if is_reusable { Arguments::scalars_only(g) } else { Arguments::choose(g) };
    let (mut types, mut others) = (Vec::new(), Vec::new());
    let body = arguments.body(g, |g| {
        if is_reusable {
            g.hide_memory();
            (g.context.may_spawn, g.context.is_uniform) = (false, false);
        }
        g.cross(Boundary::Function { is_reusable });
        types = g.result_types();
        g.grow();
        others.extend(dialects().filter_map(|dialect| (dialect.pass_results)(g)));
        g.finish_scope();
        let mut returned = g.choose_results(&types);
        returned.extend(Passed::values_of(&others));
        g.effect(func::Return::NAME, &returned);
    });
    let all_types = [types.clone(), g.types_of(&Passed::values_of(&others))].concat();
    declare(g, &name, body, &all_types);
    let results = g.emit(call_op(&name, &arguments.values()), &all_types);
    let (scalars, rest) = results.split_at(types.len());
    Passed::bind_all(&others, g, rest);
    if is_reusable {
        g.state.func.push(Reusable {
            name,
            inputs: g.types_of(&arguments.values()),
            results: types,
            repetitions: g.context.repetitions,
            unit: g.context.unit,
        });
    }
    g.define_all(scalars)
}

fn call_again(g: &mut Generator) -> Option<()> {
    let reachable = g.state.func.iter().rev().filter(|function| function.unit == g.context.unit);
    let affordable = reachable
        .take(8)
        .filter(|function| g.context.repetitions <= 4 * function.repetitions)
        .cloned()
        .collect();
    // A reusable function calls no other, or the cost of a chain of them would multiply.
    let function = g
        .pick_recent(affordable)
        .filter(|_| !g.is_memory_hidden() && g.context.is_on_device || g.context.may_spawn || g.can_sink())?;
    let operands = g.values(&function.inputs);
    let results = g.emit(call_op(&function.name, &operands), &function.results);
    g.define_all(&results)
}
