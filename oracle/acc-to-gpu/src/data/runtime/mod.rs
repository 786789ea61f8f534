//! Data clauses and queues become calls to the `mlirHuntAcc…` functions of the runtime. As in the interpreter, an entry
//! op only describes its clause, and the construct starts it.

mod clauses;
mod constructs;
mod functions;
mod program;
mod sections;

use std::collections::BTreeMap;

use mlir_hunt_ir::{FunctionType, Module, Op, Value};
use mlir_hunt_ops::acc::{Clauses, Group};
use mlir_hunt_ops::{acc, func, gpu, memref};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Rewrite, is_declaration};
use crate::builder::{Build, Builder};
use crate::source::{DefiningOps, Entry};
use crate::{Lowered, Unsupported};

struct RuntimeCalls<'m> {
    program: &'m Module,
    builder: Builder,
    defining_ops: DefiningOps<'m>,
    /// The results of the entry ops that some construct lists.
    listed: FxHashSet<Value>,
    /// For each of those, the runtime's handle.
    handles: FxHashMap<Value, Value>,
    /// Of the `acc.kernel_environment` around.
    queue: Option<Value>,
    is_in_main: bool,
    /// The runtime's functions that have been called so far.
    called: BTreeMap<String, FunctionType>,
}

/// Takes the output of [`make_kernels`](crate::make_kernels).
pub fn call_runtime(kernels: &Module) -> Result<Module, Unsupported> {
    let calls = RuntimeCalls {
        program: kernels,
        builder: Builder::new(kernels),
        defining_ops: DefiningOps::of(kernels),
        listed: kernels.ops().flat_map(|op| op.group(Group::Data)).copied().collect(),
        handles: FxHashMap::default(),
        queue: None,
        is_in_main: false,
        called: BTreeMap::new(),
    };
    calls.rewrite_program()
}

impl Build for RuntimeCalls<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Rewrite for RuntimeCalls<'_> {
    fn rewrite(&mut self, mut op: Op) -> Lowered {
        match &*op.name {
            func::Func::NAME => self.function(op),
            func::Return::NAME if self.is_in_main => {
                self.end_program()?;
                self.keep(op)
            }
            memref::Global::NAME => {
                // A copy clause writes back even what cannot have changed.
                if let Some(global) = memref::Global::edit(&mut op) {
                    global.constant(false);
                }
                self.keep(op)
            }
            gpu::Launch::NAME if let Some(queue) = self.queue => self.launch(op, queue),
            _ if !acc::DIALECT.owns(&op) => self.keep(op),
            acc::DataBounds::NAME | acc::Init::NAME | acc::Shutdown::NAME => Ok(()),
            _ if is_declaration(&op) => Ok(()),
            _ if acc::is_entry(&op) => self.describe_clause(Entry::of(&op)?),
            _ if acc::is_exit(&op) => self.end_clause(&op),
            _ => self.construct(op),
        }
    }
}
