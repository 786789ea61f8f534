//! What a dialect brings: its features, its productions, its hooks and its state.
//!
//! Its module in `dialects` exports a [`Dialect`] named `DIALECT`. If it has state, it also exports any of these types:
//!
//! | type | lasts for | is found at | implements |
//! |---|---|---|---|
//! | `ProgramState` | the program | `g.state.<dialect>` | `Default` |
//! | `ScopeState` | a function's body | `g.scope.of.<dialect>` | [`Scoped`] |
//! | `ContextState` | a context, and those inside it | `g.context.of.<dialect>` | `Clone`, `Default` |
//!
//! Every hook runs in every program. So that stored seeds keep their programs, a hook must draw nothing and emit nothing
//! while none of its dialect's features is enabled.

use std::sync::LazyLock;

use mlir_hunt_ir::{Type, Value};

use crate::dialects::REGISTERED;
use crate::production::{Produce, Production};
use crate::{Feature, Generator, released};

pub struct Dialect {
    pub features: &'static [Feature],
    pub productions: &'static [Production],
    /// Where the first of a pair is allowed, the others are never enabled.
    pub excludes: &'static [(Feature, &'static [Feature])],
    /// A program that uses one of these has work for a device.
    pub device_work: &'static [Feature],
    /// What to try at the end of `@main` if it has none.
    pub fallback_device_work: &'static [(Feature, Produce)],
    /// A type for the palette, made from a scalar type that has just joined it.
    pub derived_type: fn(&mut Generator, &Type) -> Option<Type>,
    /// Whether it gives the device a library for an op that needs one here.
    pub provides_math_library: fn(&mut Generator) -> bool,
    /// Restricts the context, which has just crossed this boundary.
    pub enter: fn(&mut Generator, Boundary),
    /// What it adds to the arguments of a new function.
    pub pass_arguments: fn(&mut Generator) -> Option<Passed>,
    /// What it adds to the results of a new function.
    pub pass_results: fn(&mut Generator) -> Option<Passed>,
    /// At the end of a scope: waits for the work that the scope began, and brings its results to the host.
    pub finish_work: fn(&mut Generator),
    /// After that: turns what the scope owns into values, which then reach the output, and frees it.
    pub observe: fn(&mut Generator),
    /// The last thing in `@main`, after all output.
    pub end_main: fn(&mut Generator),
}

impl Dialect {
    pub const EMPTY: Self = Self {
        features: &[],
        productions: &[],
        excludes: &[],
        device_work: &[],
        fallback_device_work: &[],
        derived_type: |_, _| None,
        provides_math_library: |_| false,
        enter: |_, _| {},
        pass_arguments: |_| None,
        pass_results: |_| None,
        finish_work: |_| {},
        observe: |_| {},
        end_main: |_| {},
    };
}

/// In the order in which their hooks run.
pub fn dialects() -> impl Iterator<Item = &'static Dialect> {
    static SORTED: LazyLock<Vec<(&str, &Dialect)>> =
        LazyLock::new(|| released::sorted("[dialects]", REGISTERED.to_vec(), |(name, _)| name));
    SORTED.iter().map(|&(_, dialect)| dialect)
}

/// The start of code to which other rules apply.
#[derive(Clone, Copy)]
pub enum Boundary {
    /// A branch or a loop's body, which is a region or just a block.
    ControlFlow {
        is_region: bool,
    },
    ParallelIteration,
    /// A reusable one has no effects, and any place may call it again.
    Function {
        is_reusable: bool,
    },
    Device,
}

/// State that follows the nesting of scopes.
pub trait Scoped: Default {
    /// What it takes to go back to the outer scope.
    type Outer;

    fn enter(&mut self) -> Self::Outer;
    fn leave(&mut self, outer: Self::Outer);
}

impl Scoped for () {
    type Outer = ();

    fn enter(&mut self) {}
    fn leave(&mut self, (): ()) {}
}

/// A scope sees the items of those around it, and its own end with it.
impl<T> Scoped for Vec<T> {
    type Outer = usize;

    fn enter(&mut self) -> usize {
        self.len()
    }

    fn leave(&mut self, length: usize) {
        self.truncate(length);
    }
}

type Bind = dyn Fn(&mut Generator, &[Value]);

/// Values that go into a function or come out of it, with what is known of them.
pub struct Passed {
    pub values: Vec<Value>,
    bind: Box<Bind>,
}

impl Passed {
    /// `bind` puts an item in scope on the other side, where it has another value.
    pub fn new<T: 'static>(
        items: Vec<T>,
        value: fn(&T) -> Value,
        bind: fn(&mut Generator, &T, Value),
    ) -> Self {
        Self {
            values: items.iter().map(value).collect(),
            bind: Box::new(move |g, values| {
                items.iter().zip(values).for_each(|(item, &value)| bind(g, item, value))
            }),
        }
    }

    pub fn values_of(all: &[Self]) -> Vec<Value> {
        all.iter().flat_map(|passed| &passed.values).copied().collect()
    }

    /// `values` stand for [`Self::values_of`].
    pub fn bind_all(all: &[Self], g: &mut Generator, mut values: &[Value]) {
        for passed in all {
            let (own, rest) = values.split_at(passed.values.len());
            (passed.bind)(g, own);
            values = rest;
        }
    }
}
