//! What a dialect brings to the reducer.

use mlir_hunt_ir::{Attribute, FunctionType, Module, Op, Region, Type, Value};

use crate::analysis::Analysis;
use crate::dialects::DIALECTS;
use crate::edit::StandIn;
use crate::interfaces::fields::Access;
use crate::passes::Pass;
use crate::passes::slots::Slots;

/// A dialect states only where it differs from [`Self::DEFAULT`]. A hook that takes an op is asked about the ops of its
/// own namespace, declared or not. For the other hooks, the first dialect that answers is taken.
pub struct Dialect {
    pub namespace: &'static str,
    pub passes: &'static [Pass],

    // The ops that edits make.
    /// Its constant, its unknown value and its jump serve in the regions of a dialect that has none.
    pub is_fallback: bool,
    /// The names of its constants, which edits make and remove as they need.
    pub constants: &'static [&'static str],
    /// A constant, still without its result.
    pub constant: Option<fn(Attribute) -> Op>,
    /// The same for its own types, which have no attribute.
    pub zero: Option<fn() -> Op>,
    /// An op that yields a value of any type from nothing, still without its result.
    pub unknown_value: Option<fn() -> Op>,
    /// Defines a scalar as these bits, where folding cannot see them.
    pub hidden_constant: Option<Hide>,
    /// The same for an integer, of which an analysis of ranges still knows all but the last bit.
    pub bounded_constant: Option<Hide>,
    /// The name of the op that goes to one block, and hands it all its operands.
    pub jump: Option<&'static str>,
    /// The name of the op that leaves its functions.
    pub function_return: Option<&'static str>,
    /// Its own type of functions.
    pub function_type: Option<FunctionTypeSyntax>,
    /// An op that runs `body`, which was that of `function`, in place of `call`. It is still without its results.
    pub inlined_call: fn(function: &Op, call: &Op, body: Region) -> Option<Op>,

    // How the values of an op go together.
    /// By an op's name, the ways in which values pass through its regions. Those of any other op are guessed.
    pub slots: &'static [(&'static str, Slots)],
    /// The first arguments of a loop's body, which no operand initialises.
    pub induction_variables: fn(&Op) -> &[Value],
    /// The values that hold what the op's region yields for `result`, where that only wraps it.
    pub unwrapped: fn(&Analysis, &Op, result: Value) -> Vec<Value>,
    /// Whether the op is complete without this operand.
    pub is_optional: fn(&Module, &Op, operand: Value) -> bool,
    /// Whether it is of no use to try the op without one of its operands or results.
    pub keeps_operands: fn(&Op) -> bool,
    /// Whether the parameters of this function are left to the dialect's own passes.
    pub keeps_signature: fn(&Op) -> bool,
    /// The field or element that the op reads, writes or points to.
    pub field_access: fn(&Module, &Op) -> Option<Access>,
    /// The regions of its undeclared ops may use values from outside.
    pub has_open_regions: bool,

    // What an op does.
    /// Whether it is likely to matter even if nothing uses its results.
    pub has_effect: fn(&Op) -> bool,
    /// What it writes to memory.
    pub stored_value: fn(&Op) -> Option<Value>,
    /// Its ops that take and give only numbers can run anywhere.
    pub is_arithmetic: bool,

    // What counts as simpler.
    /// How many block arguments the op cannot do without.
    pub fixed_arguments: fn(&Op) -> usize,
    /// The count of what the dialect's passes can simplify in the op, beyond its operands, results and attributes.
    pub complexity: fn(&Op, is_one: &dyn Fn(Value) -> bool) -> usize,
}

pub type Hide = fn(&mut Module, bits: u64, result: Value) -> Option<StandIn>;

#[derive(Clone, Copy)]
pub struct FunctionTypeSyntax {
    pub read: fn(&Type) -> Option<FunctionType>,
    pub write: fn(&FunctionType) -> Type,
}

impl Dialect {
    pub const DEFAULT: Self = Self {
        namespace: "",
        passes: &[],
        is_fallback: false,
        constants: &[],
        constant: None,
        zero: None,
        unknown_value: None,
        hidden_constant: None,
        bounded_constant: None,
        jump: None,
        function_return: None,
        function_type: None,
        inlined_call: |_, _, _| None,
        slots: &[],
        induction_variables: |_| &[],
        unwrapped: |_, _, _| Vec::new(),
        is_optional: |_, _, _| false,
        keeps_operands: |_| false,
        keeps_signature: |_| false,
        field_access: |_, _| None,
        has_open_regions: false,
        has_effect: |_| false,
        stored_value: |_| None,
        is_arithmetic: false,
        fixed_arguments: |_| 0,
        complexity: |_, _| 0,
    };

    /// The default, for an op of a dialect that is not registered.
    pub fn of(op: &Op) -> &'static Self {
        let namespace = op.dialect();
        DIALECTS.iter().find(|dialect| dialect.namespace == namespace).unwrap_or(&Self::DEFAULT)
    }

    /// What the first dialect that has it brings.
    pub fn first<T>(hook: impl Fn(&'static Self) -> Option<T>) -> Option<T> {
        DIALECTS.iter().find_map(hook)
    }

    /// What this dialect brings, or else a fallback.
    pub fn own_or_fallback<T>(&self, hook: fn(&Self) -> Option<T>) -> T {
        let fallback = || Self::first(|dialect| hook(dialect).filter(|_| dialect.is_fallback));
        hook(self).or_else(fallback).expect("some dialect is the fallback")
    }
}
