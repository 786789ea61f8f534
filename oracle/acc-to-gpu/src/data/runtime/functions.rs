//! The runtime's interface.

use mlir_hunt_ir::{Attribute, FunctionType, Op, Type, Value};
use mlir_hunt_ops::{func, llvm};

use super::RuntimeCalls;
use crate::builder::Build;

/// The numbers by which the runtime knows the two queues that have none.
pub const DEFAULT_QUEUE: i64 = -1;
pub const SYNCHRONOUS: i64 = -2;

/// Its symbol is its name after `mlirHuntAcc`. All arguments are indices.
#[derive(Clone, Copy, Debug)]
pub enum Function {
    /// From the place of a section to a handle.
    Describe,
    // These start a clause. They take its handle, a queue, and whether it uses the structured count.
    CopyIn,
    Create,
    CreateZero,
    LookUp,
    NoCreate,
    Present,
    Snapshot,
    // These take the handle of a clause that has been started.
    Buffer,
    Finalize,
    Release,
    UpdateDevice,
    UpdateHost,
    // These take queues.
    Launched,
    SetDefaultQueue,
    Stream,
    Wait,
    WaitAll,
    /// For the end of the program.
    Shutdown,
}

impl RuntimeCalls<'_> {
    pub fn call(&mut self, function: Function, arguments: &[Value]) {
        self.push_call(function, arguments, &[]);
    }

    pub fn call_for(&mut self, ty: Type, function: Function, arguments: &[Value]) -> Value {
        let result = self.new_value(ty);
        self.push_call(function, arguments, &[result]);
        result
    }

    fn push_call(&mut self, function: Function, arguments: &[Value], results: &[Value]) {
        let name = format!("mlirHuntAcc{function:?}");
        self.push(func::Call::build().callee(&*name).arguments(arguments).results(results));
        let results = results.iter().map(|&result| self.type_of(result)).collect();
        self.called.insert(name, FunctionType { inputs: vec![Type::Index; arguments.len()], results });
    }
}

pub fn declaration(name: &str, signature: &FunctionType) -> Op {
    let mut function =
        func::Func::build().sym_name(name).sym_visibility("private").signature(signature.clone()).finish();
    if signature.results.iter().any(|ty| matches!(ty, Type::MemRef(_))) {
        function.attributes.set(llvm::EMIT_C_INTERFACE, Attribute::Unit);
    }
    function
}
