//! `async`.

use mlir_hunt_ir::{Op, Type};

use crate::kinds::*;
use crate::{Dialect, Drift};

pub const DIALECT: Dialect = Dialect { namespace: "async", ops: &[OPS], drift: &[DRIFT] };

ops! {
    AddToGroup = "async.add_to_group", RuntimeAddToGroup = "async.runtime.add_to_group" as AnyAddToGroup {
        operands(operand: One, group: One)
    }
    Await = "async.await", AwaitAll = "async.await_all", RuntimeAwait = "async.runtime.await",
    RuntimeIsError = "async.runtime.is_error", RuntimeSetAvailable = "async.runtime.set_available",
    RuntimeSetError = "async.runtime.set_error" {
        operands(operand: One)
    }
    Call = "async.call" { operands(arguments: Variadic) properties(callee = "callee": FlatSymbol) }
    CoroBegin = "async.coro.begin" { operands(id: One) }
    CoroEnd = "async.coro.end", CoroSave = "async.coro.save", RuntimeResume = "async.runtime.resume" {
        operands(handle: One)
    }
    CoroFree = "async.coro.free" { operands(id: One, handle: One) }
    CoroId = "async.coro.id", RuntimeCreate = "async.runtime.create",
    RuntimeNumWorkerThreads = "async.runtime.num_worker_threads" {}
    CoroSuspend = "async.coro.suspend" { traits(Terminator) operands(state: One) }
    CreateGroup = "async.create_group" { traits(Pure) operands(size: One) }
    Execute = "async.execute" {
        traits(AutomaticAllocationScope)
        operands(dependencies: Variadic, body_operands: Variadic)
        regions(body)
    }
    Func = "async.func" {
        traits(IsolatedFromAbove, Symbol)
        properties(
            sym_name = "sym_name": Text, signature = "function_type": Signature,
            sym_visibility = "sym_visibility": Text
        )
        regions(body)
    }
    Return = "async.return", Yield = "async.yield" { traits(Pure, Terminator) operands(arguments: Variadic) }
    RuntimeAddRef = "async.runtime.add_ref", RuntimeDropRef = "async.runtime.drop_ref" as RuntimeRefCount {
        operands(operand: One)
        properties(count = "count": I64)
    }
    RuntimeAwaitAndResume = "async.runtime.await_and_resume" { operands(operand: One, handle: One) }
    RuntimeCreateGroup = "async.runtime.create_group" { operands(size: One) }
    RuntimeLoad = "async.runtime.load" { operands(storage: One) }
    RuntimeStore = "async.runtime.store" { operands(value: One, storage: One) }
}

pub fn token_type() -> Type {
    Type::opaque("!async.token")
}

pub fn group_type() -> Type {
    Type::opaque("!async.group")
}

pub fn value_type(payload: &Type) -> Type {
    Type::opaque(&format!("!async.value<{payload}>"))
}

/// Whether it is one of those that stand for a call of the runtime.
pub fn is_runtime_op(op: &Op) -> bool {
    op.name.starts_with("async.runtime.")
}

/// Whether it is a token, a value, a group or a part of a coroutine.
pub fn is_own_type(ty: &Type) -> bool {
    ty.is_of_dialect(DIALECT.namespace)
}

interfaces! {
    /// The creation of a group, before lowering or after it.
    AnyCreateGroup: CreateGroup, RuntimeCreateGroup { operands(size: One) }
}

impl CoroSuspend<'_> {
    pub fn suspend_dest(self) -> Option<usize> {
        self.successors.first().copied()
    }

    pub fn resume_dest(self) -> Option<usize> {
        self.successors.get(1).copied()
    }
}

const DRIFT: &[Drift] = &[Drift::Probe("%r = async.create_group %i : !async.group")];
