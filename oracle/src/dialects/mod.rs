//! What each dialect brings to the oracle: its routes, the conditions that those name, and what is known of its faults.

use mlir_hunt_compiler::{Driver, Failure, OpNames};
use mlir_hunt_ir::{Module, Op};

use crate::debatable::OpenContract;
use crate::route::CodedCondition;

pub struct Dialect {
    /// What `--dialect` says of it, if it can be hunted in.
    pub hunt: Option<Hunt>,
    /// The names and files of the routes of that hunt.
    pub routes: &'static [(&'static str, &'static str)],
    /// The same for sequences of stages that routes include.
    pub fragments: &'static [(&'static str, &'static str)],
    pub conditions: &'static [CodedCondition],
    /// What the names of its features begin with, besides its own name.
    pub feature_prefixes: &'static [&'static str],
    /// Whether an op can be translated to LLVM IR as it is.
    pub is_executable: fn(&str) -> bool,
    /// Whether the routes convert a type or a memory space that is written so, in a program with or without ops of the dialect.
    pub is_converted: fn(&str, bool) -> bool,
    /// Whether its lowerings change what some programs mean, so that a compiled run cannot stand in for the interpreter.
    pub needs_interpreter: bool,
    /// Whether its ops are instructions for a pass, and no part of the program.
    pub is_script: bool,
    /// An op for which the program has no one meaning though it can be interpreted, and why.
    pub ambiguity: fn(&Module) -> Option<(&Op, String)>,
    /// Ops of later versions that the interpreter lacks, and what writes a program without them.
    pub later_ops: Option<LaterOps>,
    /// Steps of ours that stand among passes, and change the module that the compiler holds.
    pub own_steps: &'static [(&'static str, OwnStep)],
    pub open_contracts: &'static [OpenContract],
}

pub type OwnStep = fn(&mut Driver) -> Result<OpNames, Failure>;

#[derive(Clone, Copy)]
pub struct LaterOps {
    pub is_one: fn(&str) -> bool,
    pub needs_rewrite: fn(&Module) -> bool,
    pub rewrite: fn(&Module) -> Result<Module, String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hunt {
    pub about: &'static str,
    /// Whether a campaign that names no dialect has it.
    pub is_default: bool,
}

impl Dialect {
    const EMPTY: Self = Self {
        hunt: None,
        routes: &[],
        fragments: &[],
        conditions: &[],
        feature_prefixes: &[],
        is_executable: |_| false,
        is_converted: |_, _| false,
        needs_interpreter: false,
        is_script: false,
        ambiguity: |_| None,
        later_ops: None,
        own_steps: &[],
        open_contracts: &[],
    };

    pub fn all() -> impl Iterator<Item = &'static Self> {
        REGISTERED.iter().map(|(_, dialect)| dialect)
    }

    pub fn is_of_script(op_name: &str) -> bool {
        op_name.split('.').next().and_then(Self::named).is_some_and(|dialect| dialect.is_script)
    }

    pub fn ambiguity_of(program: &Module) -> Option<(&Op, String)> {
        Self::all().find_map(|dialect| (dialect.ambiguity)(program))
    }

    pub fn own_step(name: &str) -> Option<OwnStep> {
        Self::all().flat_map(|dialect| dialect.own_steps).find(|(own, _)| *own == name).map(|&(_, step)| step)
    }

    pub fn named(namespace: &str) -> Option<&'static Self> {
        REGISTERED.iter().find(|(name, _)| *name == namespace).map(|(_, dialect)| dialect)
    }
}

/// The files of these names in `oracle/routes`.
macro_rules! route_files {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/routes/", $name, ".toml")))),+]
    };
}

macro_rules! register {
    ($($name:ident)*) => {
        $(pub mod $name;)*

        /// Each with its namespace.
        pub const REGISTERED: &[(&str, Dialect)] = &[$((mlir_hunt_ops::$name::DIALECT.namespace, $name::DIALECT)),*];
    };
}

mlir_hunt_ops::dialects_with!(routes => register);
